// What the page itself has to say: a banner while there is no connection, and questions that cover the game.

import { byId } from "./dom.js";

export function showBanner(text) {
  const banner = byId("banner");
  if (banner.textContent !== text) banner.textContent = text; // or a screen reader repeats it at every retry
  document.body.classList.toggle("waiting", Boolean(text));
}

// Resolves to the text if there is a `field`, and otherwise to whether the player accepted.
export async function ask(text, { accept, decline = "", field = null }) {
  const panel = byId("question");
  const form = panel.querySelector("form");
  const [input, yes, no] = form.elements;
  const cover = (covered) => {
    panel.hidden = !covered;
    document.querySelector("main").inert = covered;
  };
  byId("sheet").close();
  showBanner("");
  byId("question-text").textContent = text;
  Object.assign(input, { hidden: !field, disabled: !field, value: "", ...field });
  input.setAttribute("aria-label", input.placeholder);
  yes.textContent = accept;
  Object.assign(no, { hidden: !decline, textContent: decline });
  cover(true);
  (field ? input : decline ? no : yes).focus();
  const answer = await new Promise((resolve) => {
    no.onclick = () => resolve(false);
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(field ? input.value : true);
    };
  });
  cover(false);
  return answer;
}
