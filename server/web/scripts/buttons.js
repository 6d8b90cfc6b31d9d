// A group of the game's buttons. tui/page/messages.py says what each has.

import { make } from "./dom.js";
import { letSettle } from "./taps.js";

export class Buttons {
  #group;
  #press;

  constructor(group, press) {
    this.#group = group;
    this.#press = press;
  }

  // A button that stays is the same element, so it keeps the focus, and a tap that has begun on it.
  show(buttons) {
    const group = this.#group;
    const before = [...group.children];
    const after = buttons.map((button) => {
      const element = before.find(({ name }) => name === button.name) ?? make("button", { type: "button" });
      return this.#fill(element, button);
    });
    for (const element of before) if (!after.includes(element)) element.remove();
    after.forEach((element, index) => {
      if (group.children[index] !== element) group.insertBefore(element, group.children[index]);
      const moved = before[index] !== element || before.length !== after.length;
      if (moved && before.length && element.classList.contains("main")) letSettle(element);
    });
  }

  #fill(element, { name, id, label, key, style = "", repeats, run }) {
    Object.assign(element, { name, disabled: !(id || run), className: style });
    element.classList.toggle("repeats", Boolean(repeats));
    element.onclick = () => (run ? run(element) : this.#press(id));
    if (element.textContent !== label) element.textContent = label;
    if (key) element.dataset.key = key;
    return element;
  }
}
