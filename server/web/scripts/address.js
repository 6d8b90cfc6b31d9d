// Reads the link that the page was opened with, and keeps its address on the table that the player is at.

import { lasting } from "./dom.js";

const query = new URLSearchParams(location.search);
// Secrets come after the "#", which no browser sends to a server, a proxy or a link preview.
const fragment = new URLSearchParams(location.hash.slice(1));

// Chat apps often take the punctuation after a link for part of it.
const trimmed = (text) => text?.replace(/[^\p{L}\p{M}\p{N}_-]+$/u, "") || null;
const secret = (name, within = fragment) => within.get(name)?.match(/^[a-z\d-]+/i)?.[0] ?? null;

export const isPlain = (trimmed(query.get("mode")) ?? lasting.get("mode")) === "plain";
export const deviceCode = secret("device");

// What the next connection asks for. The history entry carries some of it over a reload.
export const wanted = {
  table: document.body.dataset.table || null,
  name: trimmed(query.get("name")) ?? history.state?.name,
  password: history.state?.password,
  watch: history.state?.watch ?? false,
  invite: secret("invite"),
  code: secret("code") ?? secret("code", query),
};
// Chat apps first open links in a browser of their own, so a new invitation is only checked until the player enters.
wanted.knocks = Boolean(wanted.invite) && wanted.invite !== lasting.get("invitation");

// A secret that has not been used stays in the address, so that "open in browser" takes it along.
export function addressOf(mode) {
  const path = wanted.table ? `/t/${encodeURIComponent(wanted.table)}` : "/";
  const unused = ["invite", "code"].filter((name) => wanted[name]).map((name) => `${name}=${wanted[name]}`);
  return path + (mode ? `?mode=${mode}` : "") + (unused.length ? `#${unused.join("&")}` : "");
}

export function rememberPlace(mode = isPlain && "plain") {
  const { name, password, watch } = wanted;
  history.replaceState({ depth: history.state?.depth, name, password, watch }, "", addressOf(mode));
}

export function switchMode() {
  const mode = isPlain ? "screen" : "plain";
  lasting.set("mode", mode);
  rememberPlace(mode);
  location.reload();
}
