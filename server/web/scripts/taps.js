// Drops the taps and clicks that the player cannot have meant. It is judged here, where no network adds delay.

const DOUBLE_TAP_MS = 600;
const SETTLE_MS = 400;
const SLIP_PX = 20;

const settledAt = new WeakMap();

// For a button that has just taken another's place, at which a thumb may already be on its way.
export function letSettle(button) {
  settledAt.set(button, performance.now() + SETTLE_MS);
  button.animate({ opacity: [0.45, 0.7] }, SETTLE_MS);
}

// A second tap on the same spot would hit whatever the first has put there. It counts only between
// buttons that are made for it, such as arrows.
export function guardTaps() {
  let last = null;

  function isSecondTap({ clientX: x, clientY: y, timeStamp }, button) {
    const before = last;
    const repeats = button?.classList.contains("repeats");
    last = { x, y, timeStamp, repeats, box: button?.getBoundingClientRect() };
    if (!before || timeStamp - before.timeStamp > DOUBLE_TAP_MS || (repeats && before.repeats)) return false;
    const { box } = before;
    const inBox = box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    return inBox || Math.hypot(x - before.x, y - before.y) <= SLIP_PX;
  }

  function judge(event) {
    const button = event.target.closest("button, a");
    const byPointer = event.detail > 0;
    if ((byPointer && isSecondTap(event, button)) || event.timeStamp < settledAt.get(button)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  addEventListener("click", judge, { capture: true });
}
