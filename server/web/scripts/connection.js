// The WebSocket: notices when it has died, and opens another. server/web/messages.py lists what it carries.

import { words } from "./look.js";

const MESSAGE_TOO_BIG = 1009;
const TOO_MANY_REQUESTS = 429;
const STORAGE_FAILING = 503; // which does not stop a game
const PING_MS = 10_000;
const ANSWER_MS = 10_000;
const HEALTH_MS = 3000;
const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 5000;
const STABLE_MS = 10_000; // a connection that ends sooner counts as one more failure

// Resolves to why no socket is worth trying, or to null.
async function obstacle() {
  if (!navigator.onLine) return words.offline;
  const answer = await fetch("/health", { signal: AbortSignal.timeout?.(HEALTH_MS) }).catch(() => null);
  if (answer?.status === TOO_MANY_REQUESTS) return answer.text().catch(() => words.down);
  return answer?.ok || answer?.status === STORAGE_FAILING ? null : words.down;
}

export class Connection {
  keysSent = 0; // the `stdin` messages on this socket
  #on;
  #socket = null;
  #openedAt = null;
  #failures = 0;
  #retry = null;
  #deadline = null;

  constructor(handlers) {
    this.#on = handlers;
    setInterval(() => this.#ping(), PING_MS);
    addEventListener("online", () => this.#wake());
    addEventListener("pageshow", () => this.#wake());
    addEventListener("offline", () => this.#ping());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
  }

  open({ serverAnswers = false } = {}) {
    this.#close();
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#openedAt = Date.now();
      this.keysSent = 0;
      this.send("hello", this.#on.hello());
    };
    // The first frame may be here before the terminal has loaded.
    const whenReady = (act) => this.#on.ready().then(() => socket === this.#socket && act(), () => {});
    socket.onmessage = ({ data }) => {
      this.#answered();
      whenReady(() => this.#receive(data));
    };
    socket.onclose = ({ code }) => whenReady(() => this.#lose(code, serverAnswers));
    this.#socket = socket;
    this.#expectAnswer();
  }

  // The wait is spread out, so that a restarted server is not met by everybody at once.
  retry(cause) {
    const longest = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#retry = setTimeout(() => this.#try(), longest * (0.5 + Math.random() / 2));
    this.#on.retrying(cause);
  }

  // Input without a connection is dropped. Sent later, it would act on a screen that the player has not seen.
  send(...message) {
    if (this.#openedAt === null || this.#socket.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    if (message[0] === "stdin") this.keysSent++;
    return true;
  }

  // Firefox delays a socket by up to a minute after failed ones, so none is opened until the server answers.
  async #try() {
    this.#close();
    const cause = await obstacle();
    if (cause) this.retry(cause);
    else this.open({ serverAnswers: true });
  }

  #receive(data) {
    if (typeof data !== "string") return this.#on.output(new Uint8Array(data));
    const [kind, details] = JSON.parse(data);
    if (kind === "bye") this.#close();
    this.#on.messages[kind]?.(details);
  }

  // After a locked screen or a change of network, a socket can look open and be dead.
  #wake() {
    if (this.#retry) this.#try();
    else this.#ping();
  }

  #ping() {
    if (this.send("ping")) this.#expectAnswer();
  }

  #expectAnswer() {
    this.#deadline ??= setTimeout(() => this.#lose(), ANSWER_MS);
  }

  #answered() {
    clearTimeout(this.#deadline);
    this.#deadline = null;
  }

  #lose(code, serverAnswers) {
    const neverOpened = this.#openedAt === null;
    this.#close();
    if (code === MESSAGE_TOO_BIG) return this.#on.messages.bye({ text: words.too_long, next: "again" });
    if (!navigator.onLine) return this.retry(words.offline);
    this.retry(neverOpened ? (serverAnswers ? words.blocked : words.down) : words.lost);
  }

  #close() {
    if (this.#openedAt !== null && Date.now() - this.#openedAt > STABLE_MS) this.#failures = 0;
    clearTimeout(this.#retry);
    this.#answered();
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#on.closed();
    }
    this.#socket = this.#openedAt = this.#retry = null;
  }
}
