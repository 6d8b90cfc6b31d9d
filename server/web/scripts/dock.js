// Everything around the terminal: the chat, the field, the buttons and the sheet. It shows what it is sent.

import { Back } from "./back.js";
import { Buttons } from "./buttons.js";
import { byId, followEnd, make } from "./dom.js";
import { Field } from "./field.js";
import { words } from "./look.js";

// Each is offered only where the browser has it, which for both is over HTTPS.
function sharing(url) {
  const share = () => navigator.share({ url }).catch(() => {}); // the player has cancelled
  const copy = (button) => navigator.clipboard.writeText(url).then(() => (button.textContent = words.copied));
  return [
    navigator.share && { name: "share", label: words.share, style: "main", run: share },
    navigator.clipboard && { name: "copy", label: words.copy, run: copy },
  ].filter((button) => url && button);
}

export class Dock {
  #controls = { moves: [], extras: [], values: [], sheet: [], depth: 0 };
  #sheet = byId("sheet");
  #chat = byId("chat");
  #back = new Back(() => this.#goBack());
  #groups;
  #field;
  #on;

  constructor(handlers) {
    this.#on = handlers;
    const press = (id) => this.#press(id);
    const groups = { moves: "moves", extras: "extras", values: "values", sheet: "actions" };
    this.#groups = Object.entries(groups).map(([name, id]) => [name, new Buttons(byId(id), press)]);
    this.#field = new Field({
      send: (line) => handlers.send("line", line),
      keysSent: handlers.keysSent,
      escape: () => this.#goBack(),
      opened: ({ opener, wanted }) => {
        if (opener && !wanted) handlers.send("press", opener);
        this.#countDepth();
      },
      closed: (hadFocus) => {
        if (hadFocus) handlers.focusGame();
        queueMicrotask(() => this.#countDepth());
      },
    });
    followEnd(this.#chat);
    byId("talk").addEventListener("click", () => this.#field.open());
    byId("menu").addEventListener("click", () => this.#openSheet());
    byId("close-sheet").addEventListener("click", () => this.#sheet.close());
    this.#sheet.addEventListener("click", ({ target }) => target === this.#sheet && this.#sheet.close());
    this.#sheet.addEventListener("close", () => {
      this.#countDepth();
      if (!document.activeElement.matches(":focus-visible")) this.refocus();
    });
    // After a click, the keys go on reaching the game. A button that kept the focus would take the next Enter.
    byId("dock").addEventListener("mousedown", (event) => {
      if (event.target.closest("button")) event.preventDefault();
    });
  }

  get isTyping() {
    return this.#field.isOpen;
  }

  // Only what has changed is sent.
  show(changes) {
    const controls = Object.assign(this.#controls, changes);
    const hadFocus = document.activeElement !== document.body;
    document.body.dataset.place = controls.place;
    const shown = { ...controls, extras: [...controls.extras, ...sharing(controls.link)] };
    for (const [name, group] of this.#groups) group.show(shown[name]);
    this.#field.show(controls.field);
    if (hadFocus && document.activeElement === document.body) this.refocus();
    this.#countDepth();
  }

  showChat({ kept, lines }) {
    const chat = this.#chat;
    while (chat.childElementCount > kept) chat.firstElementChild.remove();
    for (const { by, text, colour } of lines) {
      const name = make("bdi", { className: "name", textContent: by });
      name.style.color = colour;
      chat.appendChild(make("p")).append(name, " ", make("bdi", { textContent: text }));
    }
  }

  answered(answer) {
    this.#field.answered(answer);
  }

  disconnected() {
    this.#field.disconnected();
  }

  closeChat() {
    this.#field.close();
  }

  refocus() {
    if (this.#field.isOpen) this.#field.open();
    else this.#on.focusGame();
  }

  #press(id) {
    if (this.#sheet.open) {
      this.#sheet.close();
      this.refocus();
    }
    this.#field.close();
    this.#on.send("press", id);
  }

  #openSheet() {
    this.#field.close();
    this.#sheet.showModal();
    this.#countDepth();
  }

  #goBack() {
    if (this.#sheet.open) this.#sheet.close();
    else if (this.#field.isChatting) this.#field.close();
    else if (this.#controls.back) this.#on.send("press", this.#controls.back);
  }

  #countDepth() {
    this.#back.depth = this.#controls.depth + (this.#sheet.open || this.#field.isChatting);
  }
}
