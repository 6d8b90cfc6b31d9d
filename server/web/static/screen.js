// The game's screen: xterm.js, sized to the window.

import { ESCAPE_KEY, TouchKeyboard, sendTouches } from "./touch.js";
import { CanvasAddon, FitAddon, Terminal, Unicode11Addon } from "./xterm.js";

const FONTS = "Menlo, Consolas, 'DejaVu Sans Mono', 'Droid Sans Mono', monospace";
const SMALLEST_FONT = 9;
const FEWEST = { cols: 40, rows: 10 }; // the game's smallest layout
const CURSOR_MODE = 25;
const ESCAPE = "\x1b";

// xterm.js sizes its canvas by this where it can, and Chromium gets it wrong when it emulates a phone. Safari
// has never had it, and at a phone's resolution it makes no visible difference.
if (matchMedia("(pointer: coarse)").matches) delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;

function preferredFont() {
  return innerWidth >= 1600 ? 19 : innerWidth >= 1000 ? 17 : 15;
}

// Reloading, pasting and copying stay the browser's.
function isForBrowser(event, terminal) {
  const shortcuts = terminal.hasSelection() ? ["r", "v", "c"] : ["r", "v"];
  return event.key === "F5" || (event.ctrlKey && !event.altKey && shortcuts.includes(event.key));
}

export class View {
  #terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: FONTS,
    scrollback: 0,
    cursorInactiveStyle: "bar",
    theme: { background: getComputedStyle(document.body).getPropertyValue("--page") },
  });
  #fit = new FitAddon();
  #keyboard;

  constructor({ send, ring, words }) {
    const terminal = this.#terminal;
    const element = document.getElementById("terminal");
    const type = (text) => send("stdin", text);
    const title = document.title;
    element.hidden = false;
    for (const addon of [this.#fit, new CanvasAddon(), new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    terminal.open(element);
    terminal.textarea.inputMode = "none";
    terminal.textarea.ariaLabel = words.picture;
    terminal.attachCustomKeyEventHandler((event) => !isForBrowser(event, terminal));
    terminal.onData(type);
    terminal.onBell(ring);
    terminal.onTitleChange((text) => (document.title = text || title));
    terminal.onResize(() => send("resize", this.size));

    // A tablet may have real keys too, which reach the game only while the terminal has the focus.
    const refocus = () => document.activeElement === document.body && terminal.focus();
    this.#keyboard = new TouchKeyboard(document.getElementById("typing"), type, refocus);
    this.#followCursor();
    sendTouches(element, terminal, type, () => this.#keyboard.raise());

    const back = document.getElementById("back");
    back.hidden = !navigator.maxTouchPoints;
    back.addEventListener("click", () => type(ESCAPE_KEY));
    // A button that kept the focus would take the next Enter or Space.
    document.querySelector("nav").addEventListener("click", () => this.focus());

    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  get size() {
    return { width: this.#terminal.cols, height: this.#terminal.rows };
  }

  // Written, not called, so that it takes its turn behind the output that is still queued.
  reset() {
    this.#terminal.write(`${ESCAPE}c${ESCAPE}[?${CURSOR_MODE}l`);
  }

  write(bytes) {
    this.#terminal.write(bytes);
  }

  focus() {
    if (!this.#keyboard.isUp) this.#terminal.focus();
  }

  // Takes the game's last words off the screen. It prints them after it has left the alternate screen.
  async farewell() {
    await new Promise((written) => this.#terminal.write("", written));
    const { normal } = this.#terminal.buffer;
    const lines = Array.from({ length: normal.length }, (_, row) => normal.getLine(row));
    const text = lines.map((line) => (line.isWrapped ? "" : "\n") + line.translateToString(true)).join("");
    this.reset();
    return text.trim();
  }

  // The game shows the cursor exactly while a text field has the focus.
  #followCursor() {
    const terminal = this.#terminal;
    let visible = false;
    for (const final of ["h", "l"]) {
      terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(CURSOR_MODE)) visible = final === "h";
        return false; // xterm.js still acts on it
      });
    }
    terminal.onWriteParsed(() => this.#keyboard.want(visible && terminal.buffer.active.type === "alternate"));
  }

  #resize() {
    for (let size = preferredFont(); size >= SMALLEST_FONT; size--) {
      this.#terminal.options.fontSize = size;
      const { cols, rows } = this.#fit.proposeDimensions();
      if (cols >= FEWEST.cols && rows >= FEWEST.rows) break;
    }
    this.#fit.fit();
  }
}
