// Chooses the terminal's font, and works out how many cells then fit. It needs no xterm.js, so the game can be
// asked for its first frame while that is still loading.

import { make } from "./dom.js";

export const FONTS = "Menlo, Consolas, 'DejaVu Sans Mono', 'Droid Sans Mono', monospace";

// The game's layouts, the best first, each with the smallest font that it is worth.
const LAYOUTS = [
  { cols: 110, rows: 31, fontSize: 14 },
  { cols: 70, rows: 21, fontSize: 12 },
  { cols: 40, rows: 25, fontSize: 12 },
  { cols: 40, rows: 10, fontSize: 9 },
];
const LOWEST_ROW_PX = 15; // so that three rows, as in a list, are high enough for a thumb

const ruler = make("canvas").getContext("2d");

// Measures and rounds as xterm.js does, which has the last word.
function gridAt(fontSize, { clientWidth, clientHeight }) {
  ruler.font = `${fontSize}px ${FONTS}`;
  const { width, fontBoundingBoxAscent: above = fontSize, fontBoundingBoxDescent: below = 0 } = ruler.measureText("W");
  const height = Math.ceil((above + below) * devicePixelRatio);
  const row = Math.max(height, fontSize >= 12 ? Math.ceil(LOWEST_ROW_PX * devicePixelRatio) : 0);
  return {
    fontSize,
    lineHeight: (row + 0.5) / height,
    cols: Math.floor((clientWidth * devicePixelRatio) / Math.floor(width * devicePixelRatio)),
    rows: Math.floor((clientHeight * devicePixelRatio) / row),
  };
}

// With `keptSize`, the font changes only if it must, as while a keyboard takes half of the screen.
export function gridFor(element, keptSize) {
  const largest = keptSize ?? (innerWidth >= 1600 ? 19 : innerWidth >= 1000 ? 17 : 15);
  let grid;
  for (const layout of keptSize ? LAYOUTS.slice(-1) : LAYOUTS) {
    for (let fontSize = largest; fontSize >= layout.fontSize; fontSize--) {
      grid = gridAt(fontSize, element);
      if (grid.cols >= layout.cols && grid.rows >= layout.rows) return grid;
    }
  }
  return grid;
}
