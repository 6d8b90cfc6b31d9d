// The panel that covers the game while there is no connection, and says why.

export class Notice {
  #panel;

  constructor(panel) {
    this.#panel = panel;
  }

  show(text) {
    const line = this.#panel.querySelector("[role=alert]");
    if (line.textContent !== text) line.textContent = text; // or a screen reader repeats it at every retry
    for (const control of this.#panel.querySelectorAll("input, button")) control.hidden = true;
    this.#panel.hidden = false;
  }

  hide() {
    this.#panel.hidden = true;
  }

  // Resolves to the password if one is asked for, and otherwise to whether the player accepted.
  ask(text, { accept, decline = "", password = false }) {
    this.show(text);
    const form = this.#panel.querySelector("form");
    const [field, yes, no] = form.elements;
    Object.assign(field, { hidden: !password, required: password, value: "" });
    Object.assign(yes, { hidden: false, textContent: accept });
    Object.assign(no, { hidden: !decline, textContent: decline });
    (password ? field : decline ? no : yes).focus();
    return new Promise((resolve) => {
      no.onclick = () => resolve(false);
      form.onsubmit = (event) => {
        event.preventDefault();
        resolve(password ? field.value : true);
      };
    });
  }
}
