// What a touch screen needs beyond xterm.js: taps and swipes as mouse reports, and its keyboard.

const TAP_SLACK_PX = 12;
const [LEFT_BUTTON, WHEEL_UP, WHEEL_DOWN] = [0, 64, 65];
const DELETE = "\x7f";
export const ESCAPE_KEY = "\x1b[27u"; // which, unlike a lone Esc, cannot be taken for the start of another key

// Left to xterm.js, a swipe would do nothing, and a tap would take the focus from the keyboard's field.
export function sendTouches(element, terminal, type, onTap) {
  const screen = element.querySelector(".xterm-screen");
  let touch = null;

  function report(button, { x, y }, final = "M") {
    if (terminal.modes.mouseTrackingMode === "none") return;
    const { left, top, width, height } = screen.getBoundingClientRect();
    const cell = (share, count) => Math.min(count, Math.max(1, Math.ceil(share * count)));
    const [column, row] = [cell((x - left) / width, terminal.cols), cell((y - top) / height, terminal.rows)];
    type(`\x1b[<${button};${column};${row}${final}`);
  }

  element.addEventListener("touchstart", ({ touches }) => {
    const { clientX: x, clientY: y } = touches[0];
    touch = touches.length === 1 ? { x, y, scrolledTo: y, moved: false } : null;
  });
  element.addEventListener("touchmove", ({ touches: [{ clientX: x, clientY: y }] }) => {
    if (!touch) return;
    touch.moved ||= Math.hypot(x - touch.x, y - touch.y) > TAP_SLACK_PX;
    const notch = (2 * screen.clientHeight) / terminal.rows; // Textual scrolls two rows for each
    while (Math.abs(y - touch.scrolledTo) >= notch) {
      const direction = Math.sign(y - touch.scrolledTo);
      touch.scrolledTo += direction * notch;
      report(direction > 0 ? WHEEL_UP : WHEEL_DOWN, touch);
    }
  });
  element.addEventListener("touchend", (event) => {
    if (!touch || touch.moved) return;
    event.preventDefault();
    report(LEFT_BUTTON, touch, "M");
    report(LEFT_BUTTON, touch, "m");
    onTap();
  });
}

// A phone's keyboard corrects and rewrites whole words, so it types into a real, invisible field, and each
// change of that field is repeated in the game's.
export class TouchKeyboard {
  #label;
  #field;
  #type;
  #onDown;
  #sent = [];

  constructor(label, type, onDown) {
    this.#label = label;
    this.#field = label.querySelector("input");
    this.#type = type;
    this.#onDown = onDown;
    this.#field.addEventListener("input", () => this.#sendChange());
    this.#field.addEventListener("keydown", (event) => this.#sendKey(event));
  }

  get isUp() {
    return document.activeElement === this.#field;
  }

  want(wanted) {
    wanted &&= matchMedia("(pointer: coarse)").matches;
    if (this.#label.hidden !== wanted) return;
    this.#label.hidden = !wanted;
    this.#clear();
    if (wanted) return this.raise();
    this.#field.blur();
    this.#onDown();
  }

  // An iPhone raises its keyboard only during a touch, so each tap on the screen asks again.
  raise() {
    if (!this.#label.hidden) this.#field.focus({ preventScroll: true });
  }

  #sendChange() {
    if (this.#label.hidden) return;
    const text = [...this.#field.value];
    let same = 0;
    while (same < text.length && text[same] === this.#sent[same]) same++;
    const added = text.slice(same).join("");
    // As a paste, which the game never takes for its keys, even if its field has just closed.
    this.#type(DELETE.repeat(this.#sent.length - same) + (added && `\x1b[200~${added}\x1b[201~`));
    this.#sent = text;
  }

  #sendKey({ key }) {
    if (key === "Backspace" && !this.#field.value) this.#type(DELETE); // text that the game had filled in
    if (key === "Escape") this.#type(ESCAPE_KEY);
    if (key === "Enter") {
      this.#type("\r");
      this.#clear();
    }
  }

  #clear() {
    this.#field.value = "";
    this.#sent = [];
  }
}
