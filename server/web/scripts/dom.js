// Small helpers for all parts of the page.

export const byId = (id) => document.getElementById(id);
export const hasTouch = () => matchMedia("(pointer: coarse)").matches;

// Text is only ever set as `textContent`, so a player's words are never read as HTML.
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A browser that blocks cookies throws at any use of its storage. The server then says what is wrong.
function storage(area) {
  return {
    get(key) {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}

export const lasting = storage("localStorage");
export const inThisTab = storage("sessionStorage");

// Keeps a log at its end, also when a keyboard changes its size, unless the reader has scrolled up.
export function followEnd(log) {
  let following = true;
  let height = log.clientHeight;
  const follow = () => following && (log.scrollTop = log.scrollHeight);
  log.addEventListener("scroll", () => {
    if (log.clientHeight === height) following = log.scrollHeight - log.scrollTop - height < 30;
  });
  new ResizeObserver(() => {
    height = log.clientHeight;
    follow();
  }).observe(log);
  new MutationObserver(follow).observe(log, { childList: true });
}
