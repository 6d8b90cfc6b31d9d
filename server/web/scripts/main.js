// Joins the parts of the page. server/web/assets.py serves it and all that it imports as one file.

import { addressOf, deviceCode, isPlain, rememberPlace, switchMode, wanted } from "./address.js";
import { Alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { Dock } from "./dock.js";
import { hasTouch, lasting } from "./dom.js";
import { browsersLanguage, restoreLook, setLook, words } from "./look.js";
import { PlainView } from "./plain.js";
import { ask, showBanner } from "./question.js";
import { ScreenView, canvasIsScrambled } from "./screen.js";
import { guardTaps } from "./taps.js";

const NAME_LENGTH = 16;

function fitViewport() {
  const { height, offsetTop, scale } = visualViewport;
  if (scale > 1.01) return; // zoomed in with two fingers, which should magnify and not rearrange
  document.body.style.setProperty("--height", `${height}px`);
  document.body.style.setProperty("--top", `${offsetTop}px`);
}

function makeView() {
  const ring = () => alerts.ring();
  const onClick = () => {
    dock.closeChat();
    dock.refocus();
  };
  return isPlain ? new PlainView({ ring }) : new ScreenView({ send, ring, onClick, isTyping: () => dock.isTyping });
}

function send(kind, details) {
  if (isPlain && kind === "line") return connection.send("stdin", `${details.text}\n`);
  return connection.send(kind, details);
}

function hello() {
  view.reset();
  return { ...wanted, ...view.size, language: browsersLanguage, plain: isPlain, touch: hasTouch(), zone };
}

function connect() {
  showBanner(words.connecting);
  wanted.resumes = null;
  connection.open();
}

function arrived({ table, name, watch = false, connection: resumes }) {
  if (wanted.invite) lasting.set("invitation", wanted.invite);
  Object.assign(wanted, { table, name, watch, resumes, invite: null, code: null });
  rememberPlace();
  showBanner("");
  if (document.activeElement === document.body) dock.refocus();
}

function linked({ table, name }) {
  Object.assign(wanted, { table, name, device: null });
  rememberPlace();
}

async function ended({ text, next, table = wanted.table }) {
  const farewell = await view.farewell();
  alerts.awake = false;
  if (next === "retry") return connection.retry(text);
  if (next === "password") {
    const field = { type: "password", placeholder: words.password, autocomplete: "current-password", maxLength: 256 };
    wanted.password = await ask(text, { accept: words.enter, field });
  } else if (next === "name") {
    const field = { type: "text", placeholder: words.name, autocomplete: "nickname", maxLength: NAME_LENGTH };
    wanted.name = await ask(words.invited, { accept: words.enter, field: { ...field, value: wanted.name ?? "" } });
    wanted.knocks = false;
  } else {
    Object.assign(wanted, { table, code: null, device: null });
    rememberPlace();
    await ask(text || farewell, { accept: next === "elsewhere" ? words.here : words.again });
    if (next === "reload") return location.reload();
    if (next === "lobby") wanted.table = null;
  }
  connect();
}

// A secret in a link works for one browser, and chat apps first open links in a browser of their own. So it is
// used only when the player says so.
async function askAboutLink() {
  if (deviceCode && (await ask(words.link, { accept: words.yes, decline: words.no }))) {
    Object.assign(wanted, { device: deviceCode, knocks: false });
  } else if (wanted.code) {
    await ask(words.personal, { accept: words.enter });
    wanted.knocks = false;
  }
}

const connection = new Connection({
  ready: () => view.loaded,
  hello,
  output: (bytes) => view.write(bytes),
  closed: () => dock.disconnected(),
  retrying: (cause) => showBanner(`${cause} ${words.retrying}`),
  messages: {
    linked,
    place: arrived,
    bye: ended,
    chat: (chat) => dock.showChat(chat),
    answer: (answer) => dock.answered(answer),
    controls(changes) {
      dock.show(changes);
      if ("playing" in changes) alerts.awake = changes.playing;
    },
    look(look) {
      setLook(look);
      view.restyle();
      if (isPlain) dock.show(view.controls);
    },
  },
});
// First of all, so that the socket opens while the rest is set up.
const hasQuestion = Boolean(deviceCode || wanted.code);
if (!hasQuestion) connection.open();

for (const link of document.querySelectorAll(".mode")) {
  link.dataset.word = isPlain ? "screen" : "plain";
  link.href = addressOf(link.dataset.word);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    switchMode();
  });
}
history.replaceState(history.state ?? {}, "");
document.body.dataset.place = isPlain ? "plain" : wanted.table && wanted.name ? "table" : "lobby";
restoreLook();
guardTaps();
fitViewport();
visualViewport.addEventListener("resize", fitViewport);
visualViewport.addEventListener("scroll", fitViewport);
addEventListener("hashchange", () => location.hash && location.reload());

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const alerts = new Alerts();
const dock = new Dock({
  send,
  focusGame: () => view.focus(),
  keysSent: () => (isPlain ? undefined : connection.keysSent),
});
const view = makeView();
view.loaded.catch(async () => {
  await ask(words.lost, { accept: words.reload });
  location.reload();
});

if (!isPlain && canvasIsScrambled()) {
  if (await ask(words.scrambled, { accept: words.plain, decline: words.reload })) switchMode();
  else location.reload();
} else if (hasQuestion) {
  await askAboutLink();
  connect();
}
