// How the page calls its player: a sound, a vibration and a notification. It also keeps the screen awake.

import { byId, lasting } from "./dom.js";
import { words } from "./look.js";

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.13;
const VIBRATION_MS = [90, 60, 90];

export class Alerts {
  #audio = null;
  #sound = lasting.get("muted") !== true;
  #worker = null; // a promise of its registration, while notifications are on
  #awake = false;
  #wakeLock = null;

  constructor() {
    byId("sound").addEventListener("click", () => this.#switchSound());
    byId("notify").addEventListener("click", () => this.#switchNotifications());
    byId("notify").hidden = !(window.Notification && navigator.serviceWorker);
    this.#setNotifications(lasting.get("notify") && window.Notification?.permission === "granted");
    // A page may start its audio only during a gesture, and an iPhone stops it again when it is locked.
    for (const gesture of ["touchend", "click", "keydown"]) {
      addEventListener(gesture, () => this.#sound && this.#startAudio(), { capture: true });
    }
    document.addEventListener("visibilitychange", () => {
      this.#holdScreen();
      if (!document.hidden) this.#withdraw();
    });
  }

  set awake(awake) {
    if (awake === this.#awake) return;
    this.#awake = awake;
    this.#holdScreen();
  }

  ring() {
    if (this.#sound) this.#chime();
    if (document.hidden) this.#notify();
  }

  #switchSound() {
    this.#sound = !this.#sound;
    lasting.set("muted", !this.#sound);
    this.#showSwitches();
    if (!this.#sound) return;
    this.#startAudio();
    this.#chime();
  }

  async #switchNotifications() {
    const on = !this.#worker && (await Notification.requestPermission()) === "granted";
    lasting.set("notify", on);
    this.#setNotifications(on);
  }

  #setNotifications(on) {
    this.#worker = on ? navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready) : null;
    this.#showSwitches();
  }

  #showSwitches() {
    byId("sound").setAttribute("aria-pressed", this.#sound);
    byId("notify").setAttribute("aria-pressed", Boolean(this.#worker));
  }

  // A locked screen shows it to anybody, so it says nothing about the game.
  async #notify() {
    const options = { body: words.your_turn, tag: "turn", renotify: true, data: location.href };
    (await this.#worker)?.showNotification("Mia", options);
  }

  async #withdraw() {
    for (const shown of (await (await this.#worker)?.getNotifications()) ?? []) shown.close();
  }

  // The browser lets go of the lock whenever the page is hidden, and refuses one on a low battery.
  #holdScreen() {
    this.#wakeLock?.then((lock) => lock?.release());
    const isNeeded = this.#awake && !document.hidden;
    this.#wakeLock = isNeeded ? navigator.wakeLock?.request("screen").catch(() => null) : null;
  }

  #startAudio() {
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // which the silent switch lets through
    this.#audio ??= window.AudioContext && new AudioContext();
    this.#audio?.resume().catch(() => {}); // there is no loudspeaker
  }

  #chime() {
    const audio = this.#audio;
    if (!audio) return;
    navigator.vibrate?.(VIBRATION_MS);
    if (audio.state !== "running") return; // or the notes would sound at the next tap
    NOTES_HZ.forEach((frequency, index) => {
      const start = audio.currentTime + index * NOTE_SECONDS;
      const note = new OscillatorNode(audio, { frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.2, start);
      volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + 2 * NOTE_SECONDS);
    });
  }
}
