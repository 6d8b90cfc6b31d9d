// The game's screen: xterm.js, sized to the room that the dock leaves.

import { byId, hasTouch, make } from "./dom.js";
import { FONTS, gridFor } from "./grid.js";
import { pageColour, words } from "./look.js";
import { reportPointer } from "./pointer.js";

const CTRL_C = "\x03"; // would disconnect
const HIDE_CURSOR = "\x1b[?25l";

// xterm.js sizes its canvas by this where it can, and Chromium gets it wrong when it emulates a phone. Safari
// has never had it, and at a phone's resolution it makes no visible difference.
if (hasTouch()) delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;

// xterm.js reads each glyph back from a canvas, and some privacy settings answer that with noise.
export function canvasIsScrambled() {
  const context = make("canvas", { width: 4, height: 4 }).getContext("2d", { willReadFrequently: true });
  context.fillStyle = "rgb(128 128 128)";
  context.fillRect(0, 0, 4, 4);
  return context.getImageData(0, 0, 4, 4).data.some((level, at) => at % 4 < 3 && Math.abs(level - 128) > 16);
}

// Copying, pasting, reloading and moving the focus stay the browser's, in any keyboard layout.
function isForBrowser({ key, ctrlKey, altKey, metaKey }) {
  return key === "Tab" || /^F\d/.test(key) || metaKey || (ctrlKey && !altKey);
}

export class ScreenView {
  loaded; // a promise. Until it is kept, only `size`, `reset` and `focus` may be used
  #element = byId("terminal");
  #terminal = null;
  #fit;
  #grid;
  #restingSize; // of the font, when no keyboard is up

  constructor(handlers) {
    this.#element.hidden = false;
    this.#grid = gridFor(this.#element);
    this.#restingSize = this.#grid.fontSize;
    this.loaded = import("./xterm.js").then((library) => this.#open(library, handlers));
  }

  get size() {
    const { cols, rows } = this.#terminal ?? this.#grid;
    return { width: cols, height: rows };
  }

  #open({ CanvasAddon, FitAddon, Terminal, Unicode11Addon }, { send, ring, isTyping, onClick }) {
    const element = this.#element;
    const type = (text) => send("stdin", text);
    const title = document.title;
    const terminal = new Terminal({
      ...this.#grid,
      allowProposedApi: true,
      fontFamily: FONTS,
      scrollback: 0,
      cursorInactiveStyle: "none",
      altClickMovesCursor: false,
      theme: this.#theme,
    });
    this.#terminal = terminal;
    this.#fit = new FitAddon();
    for (const addon of [this.#fit, new CanvasAddon(), new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    terminal.open(element);
    terminal.textarea.inputMode = "none";
    terminal.textarea.dataset.label = "picture";
    terminal.textarea.setAttribute("aria-label", words.picture);
    terminal.attachCustomKeyEventHandler((event) => !isForBrowser(event));
    terminal.onData((keys) => type(keys.replaceAll(CTRL_C, "")));
    terminal.onBell(ring);
    terminal.onTitleChange((text) => (document.title = text || title));
    terminal.onResize(() => send("resize", this.size));
    element.addEventListener("click", onClick);
    element.addEventListener("mousedown", (event) => event.preventDefault()); // or the field loses its keyboard
    reportPointer(element, terminal, type);
    new ResizeObserver(() => this.#resize(isTyping())).observe(element);
  }

  // Written, not called, so that it takes its turn behind the output that is still queued.
  reset() {
    this.#terminal?.write(`\x1bc${HIDE_CURSOR}`);
  }

  write(bytes) {
    this.#terminal.write(bytes);
  }

  focus() {
    this.#terminal?.focus();
  }

  restyle() {
    if (this.#terminal.options.theme.background !== pageColour()) this.#terminal.options.theme = this.#theme;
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

  get #theme() {
    return { background: pageColour(), selectionBackground: "#80808080" };
  }

  #resize(isTyping) {
    const { fontSize, lineHeight } = gridFor(this.#element, isTyping && hasTouch() ? this.#restingSize : null);
    if (!isTyping) this.#restingSize = fontSize;
    this.#terminal.options = { fontSize, lineHeight };
    this.#fit.fit();
  }
}
