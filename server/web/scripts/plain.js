// Plain mode as real text: a log that screen readers announce, and the field for commands.

import { byId, followEnd, make } from "./dom.js";
import { words } from "./look.js";

const LINES_KEPT = 500;
const LINE_LENGTH = 400;
const BELL = "\x07";

export class PlainView {
  loaded = Promise.resolve();
  size = {};
  #log = byId("log");
  #decoder = new TextDecoder();
  #unfinished = "";
  #ring;

  constructor({ ring }) {
    this.#ring = ring;
    this.#log.hidden = false;
    followEnd(this.#log);
  }

  // What the game sends for its screens. In plain mode it never changes.
  get controls() {
    const field = { id: "plain", kind: "command", label: words.command, submit: words.send, limit: LINE_LENGTH };
    return { place: "plain", field: { ...field, wanted: true, text: "" } };
  }

  reset() {
    this.#decoder = new TextDecoder();
    this.#unfinished = "";
  }

  write(bytes) {
    const log = this.#log;
    const text = this.#decoder.decode(bytes, { stream: true });
    if (text.includes(BELL)) this.#ring();
    const lines = (this.#unfinished + text.replaceAll(BELL, "")).split("\n");
    this.#unfinished = lines.pop();
    log.append(...lines.map((textContent) => make("p", { textContent })));
    while (log.childElementCount > LINES_KEPT) log.firstElementChild.remove();
  }

  focus() {}

  restyle() {}

  async farewell() {
    return this.#log.lastElementChild?.textContent ?? "";
  }
}
