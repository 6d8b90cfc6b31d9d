// The browser's Back. There is one history entry for each thing that it can close, such as a dialog or a table.

import { rememberPlace } from "./address.js";

const CLOSE_MS = 1500; // for the game to close what Back has asked it to

export class Back {
  #depth = 0;
  #moving = false; // the page itself is going back
  #waiting = null;

  constructor(onBack) {
    addEventListener("popstate", ({ state }) => {
      if (!state) return; // a new "#", for which the page reloads
      const byPlayer = !this.#moving;
      this.#moving = false;
      rememberPlace();
      if (!byPlayer || (state.depth ?? 0) >= this.#depth) return this.#match();
      clearTimeout(this.#waiting);
      this.#waiting = setTimeout(() => this.#match(), CLOSE_MS);
      onBack();
    });
  }

  set depth(depth) {
    if (depth === this.#depth && this.#waiting) return;
    this.#depth = depth;
    this.#match();
  }

  #match() {
    clearTimeout(this.#waiting);
    this.#waiting = null;
    if (this.#moving) return;
    let depth = history.state?.depth ?? 0;
    this.#moving = depth > this.#depth;
    if (this.#moving) history.go(this.#depth - depth);
    while (depth < this.#depth) history.pushState({ ...history.state, depth: ++depth }, "");
  }
}
