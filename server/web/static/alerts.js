// The sound and vibration for my turn, and their switch.

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.13;
const VIBRATION_MS = [90, 60, 90];

export class Alerts {
  #audio = null;
  #on = true;

  constructor(button, words) {
    // A browser that blocks cookies throws here. The server then says what is wrong.
    try {
      this.#on = localStorage.getItem("sound") !== "off";
    } catch {}
    const label = () => (button.textContent = this.#on ? words.sound_on : words.sound_off);
    label();
    button.addEventListener("click", () => {
      this.#on = !this.#on;
      label();
      this.ring();
      localStorage.setItem("sound", this.#on ? "on" : "off");
    });
    // Browsers let a page start its audio only while the user is doing something.
    for (const gesture of ["touchend", "click", "keydown"]) {
      addEventListener(gesture, () => (this.#audio ??= new AudioContext()), { capture: true });
    }
  }

  ring() {
    if (!this.#on || !this.#audio) return;
    navigator.vibrate?.(VIBRATION_MS);
    this.#audio.resume();
    NOTES_HZ.forEach((frequency, index) => {
      const start = this.#audio.currentTime + index * NOTE_SECONDS;
      const note = new OscillatorNode(this.#audio, { frequency });
      const volume = new GainNode(this.#audio);
      volume.gain.setValueAtTime(0.2, start);
      volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
      note.connect(volume).connect(this.#audio.destination);
      note.start(start);
      note.stop(start + 2 * NOTE_SECONDS);
    });
  }
}
