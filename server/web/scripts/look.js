// The page's own words and colours. They follow the player's preferences, and are remembered for the next visit.

import { lasting } from "./dom.js";

export const browsersLanguage = document.documentElement.lang;
const browsersWords = JSON.parse(document.body.dataset.words);
export const words = { ...browsersWords };

export const pageColour = () => getComputedStyle(document.body).getPropertyValue("--page");

export function setLook(look) {
  lasting.set("look", look);
  Object.assign(words, browsersWords, look.words);
  document.documentElement.lang = look.language ?? browsersLanguage;
  document.documentElement.dataset.theme = look.theme;
  document.querySelector("meta[name=theme-color]").content = pageColour();
  for (const each of document.querySelectorAll("[data-word]")) each.textContent = words[each.dataset.word];
  document.getElementById("chat").dataset.quiet = words.quiet;
  for (const each of document.querySelectorAll("[data-label]")) {
    each.setAttribute("aria-label", words[each.dataset.label]);
  }
}

export const restoreLook = () => setLook(lasting.get("look") ?? { theme: "dark" });
