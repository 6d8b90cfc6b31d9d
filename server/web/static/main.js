// Joins the parts of the page, and keeps its address on the table that the player is at.

import { Alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { Notice } from "./notice.js";

const HEALTH_MS = 3000;
const TOO_MANY_REQUESTS = 429;

const words = JSON.parse(document.body.dataset.words);
const query = new URLSearchParams(location.search);
// Secrets come after the "#", which no browser sends to a server, a proxy or a link preview.
const fragment = new URLSearchParams(location.hash.slice(1));
const plain = query.get("mode") === "plain";

// What the next connection asks for. The history entry carries the name and the password over a reload.
const hello = {
  language: document.documentElement.lang,
  plain,
  table: document.body.dataset.table || null,
  name: query.get("name") ?? history.state?.name,
  password: history.state?.password,
  invite: fragment.get("invite"),
  code: fragment.get("code"),
};

function address(inPlainMode) {
  const path = hello.table ? `/t/${encodeURIComponent(hello.table)}` : "/";
  return path + (inPlainMode ? "?mode=plain" : "");
}

function remember(url) {
  history.replaceState({ name: hello.name, password: hello.password }, "", url);
}

function fitViewport() {
  const { height, offsetTop, scale } = visualViewport;
  if (scale > 1.01) return; // zoomed in with two fingers, which should magnify and not rearrange
  document.body.style.setProperty("--height", `${height}px`);
  document.body.style.setProperty("--top", `${offsetTop}px`);
}

function connect() {
  notice.show(words.connecting);
  hello.resumes = null;
  connection.open();
}

function arrived({ table, name, connection: id }) {
  Object.assign(hello, { table, name, resumes: id, invite: null, code: null });
  remember(address(plain));
  notice.hide();
  view.focus();
}

function linked({ table, name }) {
  Object.assign(hello, { table, name, device: null });
  remember(address(plain));
}

function retry(cause) {
  notice.show(`${cause}\n${words.retrying}`);
  connection.retry();
}

async function ended({ text, next, table = hello.table }) {
  const farewell = await view.farewell();
  if (next === "retry") return retry(text);
  if (next === "password") {
    hello.password = await notice.ask(text, { accept: words.enter, password: true });
  } else {
    Object.assign(hello, { table, code: null, device: null });
    remember(address(plain) + (hello.invite ? location.hash : ""));
    await notice.ask(text || farewell, { accept: next === "elsewhere" ? words.here : words.again });
    if (next === "reload") return location.reload();
    if (next === "lobby") hello.table = null;
  }
  connect();
}

async function causeOfLoss(wasOpen) {
  if (!navigator.onLine) return words.offline;
  if (wasOpen) return words.lost;
  const answer = await fetch("/health", { signal: AbortSignal.timeout?.(HEALTH_MS) }).catch(() => null);
  if (answer?.status === TOO_MANY_REQUESTS) return answer.text().catch(() => words.down);
  return answer?.ok ? words.blocked : words.down;
}

async function lost({ wasOpen, tooLong }) {
  if (tooLong) return ended({ text: words.too_long, next: "again" });
  retry(await causeOfLoss(wasOpen));
}

const notice = new Notice(document.getElementById("notice"));
const alerts = new Alerts(document.getElementById("sound"), words);
const connection = new Connection({
  hello: () => ({ ...hello, ...view.size }),
  opened: () => view.reset(),
  output: (bytes) => view.write(bytes),
  linked,
  place: arrived,
  bye: ended,
  lost,
});

fitViewport();
visualViewport.addEventListener("resize", fitViewport);
visualViewport.addEventListener("scroll", fitViewport);
addEventListener("hashchange", () => location.reload());

const modeLink = document.getElementById("mode");
if (plain) modeLink.textContent = words.screen;
modeLink.href = address(!plain);
modeLink.addEventListener("click", (event) => {
  event.preventDefault();
  remember(address(!plain) + location.hash);
  location.reload();
});

const { View } = await import(plain ? "./plain.js" : "./screen.js");
const view = new View({ send: (...message) => connection.send(...message), ring: () => alerts.ring(), words });

// Anybody can send such a link, so it does nothing until the player agrees.
if (fragment.has("device") && (await notice.ask(words.link, { accept: words.yes, decline: words.no }))) {
  hello.device = fragment.get("device");
}
connect();
