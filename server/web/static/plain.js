// Plain mode as real text: a log that screen readers announce, and a field for commands.

const LINES_KEPT = 500;

export class View {
  size = {};
  #log = document.getElementById("log");
  #field = document.querySelector("#plain input");
  #decoder = new TextDecoder();
  #unfinished = "";

  constructor({ send }) {
    document.getElementById("plain").hidden = false;
    this.#field.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (send("stdin", `${this.#field.value}\n`)) this.#field.value = "";
      this.#field.focus();
    });
  }

  reset() {
    this.#decoder = new TextDecoder();
    this.#unfinished = "";
  }

  write(bytes) {
    const log = this.#log;
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    const lines = (this.#unfinished + this.#decoder.decode(bytes, { stream: true })).split("\n");
    this.#unfinished = lines.pop();
    log.append(...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
    while (log.childElementCount > LINES_KEPT) log.firstElementChild.remove();
    if (following) log.scrollTop = log.scrollHeight;
  }

  focus() {
    this.#field.focus();
  }

  async farewell() {
    return this.#log.lastElementChild?.textContent ?? "";
  }
}
