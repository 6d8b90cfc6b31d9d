// The one text field, for the chat and for whatever the game asks. The game gets only the finished line.
//
// Keys can open the game's field before this one has the focus. Until the game has had the last of those
// keys, this field only shows what the game has collected.

import { byId, inThisTab } from "./dom.js";

export class Field {
  #form = byId("line");
  #input = this.#form.querySelector("input");
  #on;
  #field = null;
  #isOpen = false;
  #wasWanted = false; // by the game, when it last said
  #closedAfter = -1; // so many keys. Only a later one can open the chat again
  #draft = ""; // without what the game has collected
  #unanswered = []; // lines that were sent, and come back if they are refused or the link is cut

  constructor(handlers) {
    this.#on = handlers;
    this.#input.addEventListener("focus", () => this.#take());
    this.#input.addEventListener("input", () => this.#keep(this.#input.value));
    this.#input.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape" && !isComposing) this.#on.escape();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    byId("close-line").addEventListener("click", () => this.close());
    // The focus stays in the field, or a phone would drop its keyboard after each line.
    byId("send").addEventListener("mousedown", (event) => event.preventDefault());
  }

  get isChatting() {
    return this.#isOpen && this.#field?.kind === "chat";
  }

  get isOpen() {
    return this.#isOpen;
  }

  show(field) {
    if (field?.id !== this.#field?.id) this.#change(field);
    this.#field = field;
    if (!field) return;
    Object.assign(this.#input, { placeholder: field.label, maxLength: field.limit });
    this.#input.setAttribute("aria-label", field.label);
    byId("send").textContent = field.submit;
    const isNews = field.kind !== "chat" || field.keys > this.#closedAfter;
    if (field.wanted && isNews && !this.#isOpen) {
      this.#input.value = this.#draft + field.text;
      this.#form.dataset.open = "";
      if (field.keys === this.#on.keysSent()) this.open();
    } else if (this.#wasWanted && !field.wanted) {
      this.#shut();
    }
    this.#wasWanted = field.wanted;
  }

  // An iPhone raises its keyboard only for a focus that comes straight from a tap.
  open() {
    this.#form.dataset.open = "";
    this.#input.focus({ preventScroll: true });
    this.#take();
  }

  close() {
    if (!this.isChatting) return;
    this.#on.send({ field: this.#field.id, text: "" });
    this.#closedAfter = this.#on.keysSent();
    this.#shut();
  }

  answered({ accepted }) {
    const { field, text } = this.#unanswered.shift() ?? {};
    if (accepted || !text || field !== this.#field?.id) return;
    this.#input.value = [text, this.#input.value].filter(Boolean).join(" ");
    this.#keep(this.#input.value);
  }

  // A new app knows nothing of this field, which is no reason to close it.
  disconnected() {
    this.#wasWanted = false;
    this.#closedAfter = -1;
    this.#unanswered.reverse();
    while (this.#unanswered.length) this.answered({ accepted: false });
  }

  #change(field) {
    this.#field = field;
    this.#wasWanted = false;
    this.#draft = field?.kind === "chat" ? (inThisTab.get("draft") ?? "") : "";
    this.#shut();
    this.#form.hidden = !field;
    this.#form.className = field?.kind ?? "";
    const isProse = field?.kind === "chat";
    Object.assign(this.#input, { type: field?.kind === "password" ? "password" : "text", spellcheck: isProse });
    this.#input.setAttribute("autocapitalize", isProse ? "sentences" : "off");
    this.#input.setAttribute("autocorrect", isProse ? "on" : "off");
  }

  #take() {
    if (this.#isOpen) return;
    this.#isOpen = true;
    this.#form.dataset.open = "";
    this.#keep(this.#input.value);
    this.#on.opened(this.#field);
  }

  #shut() {
    const hadFocus = this.#form.contains(document.activeElement);
    this.#isOpen = false;
    this.#input.value = this.#draft;
    delete this.#form.dataset.open;
    this.#on.closed(hadFocus);
  }

  #keep(text) {
    this.#draft = text;
    if (this.#field?.kind === "chat") inThisTab.set("draft", text);
  }

  #submit() {
    const { id, kind } = this.#field;
    const line = { field: id, text: this.#input.value };
    if (kind === "chat" && !line.text.trim()) return this.close();
    if (!this.#on.send(line) || kind === "answer") return;
    if (kind === "chat") this.#unanswered.push(line);
    this.#input.value = "";
    this.#keep("");
  }
}
