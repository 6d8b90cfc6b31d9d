// The game's screen: xterm.js, sized to the room that the dock leaves.

import { byId, hasTouch, make } from "./dom.js";
import { pageColour, words } from "./look.js";
import { reportPointer } from "./pointer.js";

const FONTS = "Menlo, Consolas, 'DejaVu Sans Mono', 'Droid Sans Mono', monospace";
const HIDE_CURSOR = "\x1b[?25l";
// The game's layouts, the best first, each with the smallest font that it is worth.
const LAYOUTS = [
  { cols: 110, rows: 31, font: 14 },
  { cols: 70, rows: 21, font: 12 },
  { cols: 40, rows: 25, font: 12 },
];
const SMALLEST_LAYOUT = { cols: 40, rows: 10, font: 9 };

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

// The game has no use for these in a browser. Ctrl+C would disconnect, and Tab would trap the focus.
function isForBrowser({ key, ctrlKey, altKey, metaKey }) {
  return key === "Tab" || /^F\d/.test(key) || metaKey || (ctrlKey && !altKey);
}

export class ScreenView {
  #terminal;
  #fit;
  #font = 15;
  #isTyping;

  constructor({ CanvasAddon, FitAddon, Terminal, Unicode11Addon }, { send, ring, isTyping, onFocus }) {
    const element = byId("terminal");
    const type = (text) => send("stdin", text);
    const title = document.title;
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: FONTS,
      scrollback: 0,
      cursorInactiveStyle: "none",
      altClickMovesCursor: false,
      theme: this.#theme,
    });
    this.#terminal = terminal;
    this.#fit = new FitAddon();
    this.#isTyping = isTyping;
    element.hidden = false;
    for (const addon of [this.#fit, new CanvasAddon(), new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    terminal.open(element);
    terminal.textarea.inputMode = "none";
    terminal.textarea.dataset.label = "picture";
    terminal.textarea.setAttribute("aria-label", words.picture);
    terminal.attachCustomKeyEventHandler((event) => !isForBrowser(event));
    terminal.onData(type);
    terminal.onBell(ring);
    terminal.onTitleChange((text) => (document.title = text || title));
    terminal.onResize(() => send("resize", this.size));
    element.addEventListener("click", onFocus);
    element.addEventListener("mousedown", (event) => event.preventDefault()); // or the field loses its keyboard
    reportPointer(element, terminal, type);
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  get size() {
    return { width: this.#terminal.cols, height: this.#terminal.rows };
  }

  // Written, not called, so that it takes its turn behind the output that is still queued.
  reset() {
    this.#terminal.write(`\x1bc${HIDE_CURSOR}`);
  }

  write(bytes) {
    this.#terminal.write(bytes);
  }

  focus() {
    this.#terminal.focus();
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

  // The font stays while a keyboard is up, if it can.
  #resize() {
    const largest = innerWidth >= 1600 ? 19 : innerWidth >= 1000 ? 17 : 15;
    if (!this.#isTyping()) {
      this.#font = LAYOUTS.reduce((font, layout) => font ?? this.#fontFor(layout, largest), null) ?? 13;
    }
    this.#fontFor(SMALLEST_LAYOUT, this.#font);
    this.#fit.fit();
  }

  // Sets the largest font in which `layout` fits, and returns it.
  #fontFor(layout, largest) {
    const { clientWidth } = byId("terminal");
    const widest = Math.ceil(clientWidth / layout.cols / 0.55); // none of the fonts is narrower
    for (let fontSize = Math.min(largest, widest); fontSize >= layout.font; fontSize--) {
      // Three rows, as in a list, are then 44 pixels or more.
      this.#terminal.options = { fontSize, lineHeight: fontSize === 12 ? 1.08 : 1 };
      const { cols, rows } = this.#fit.proposeDimensions();
      if (cols >= layout.cols && rows >= layout.rows) return fontSize;
    }
    return null;
  }
}
