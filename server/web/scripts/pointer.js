// Tells the game of clicks, taps, swipes and the wheel, as a terminal would. xterm.js is not asked to, because
// it would then let nobody select text, and it ignores a swipe.

const [LEFT_BUTTON, WHEEL_UP, WHEEL_DOWN] = [0, 64, 65];
const ROWS_PER_NOTCH = 2; // as Textual scrolls

export function reportPointer(element, terminal, type) {
  const screen = element.querySelector(".xterm-screen");
  let touchedAt = 0;
  let unscrolled = 0;

  function report(button, { clientX, clientY }, final = "M") {
    const { left, top, width, height } = screen.getBoundingClientRect();
    const cell = (share, count) => Math.min(count, Math.max(1, Math.ceil(share * count)));
    const column = cell((clientX - left) / width, terminal.cols);
    return `\x1b[<${button};${column};${cell((clientY - top) / height, terminal.rows)}${final}`;
  }

  function scroll(pixels, where) {
    const notch = (ROWS_PER_NOTCH * screen.clientHeight) / terminal.rows;
    unscrolled += pixels;
    const notches = Math.trunc(unscrolled / notch);
    unscrolled -= notches * notch;
    if (notches) type(report(notches > 0 ? WHEEL_DOWN : WHEEL_UP, where).repeat(Math.abs(notches)));
  }

  element.addEventListener("click", (event) => {
    if (!terminal.hasSelection()) type(report(LEFT_BUTTON, event) + report(LEFT_BUTTON, event, "m"));
  });
  element.addEventListener("touchstart", ({ touches }) => (touchedAt = touches[0].clientY), { passive: true });
  element.addEventListener(
    "touchmove",
    ({ touches }) => {
      if (touches.length === 1) scroll(touchedAt - touches[0].clientY, touches[0]);
      touchedAt = touches[0].clientY;
    },
    { passive: true },
  );
  element.addEventListener(
    "wheel",
    (event) => {
      event.stopPropagation(); // xterm.js would turn it into arrow keys, which pick values
      if (!event.ctrlKey) scroll(event.deltaY, event);
    },
    { capture: true, passive: true },
  );
}
