// The WebSocket: notices when it has died, and opens another. server/web/messages.py lists what it carries.

const MESSAGE_TOO_BIG = 1009;
const PING_MS = 10_000;
const ANSWER_MS = 10_000;
const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 8_000;
const STABLE_MS = 10_000; // a connection that ends sooner counts as one more failure

export class Connection {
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

  open() {
    this.#close();
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#openedAt = Date.now();
      this.#on.opened();
      this.send("hello", this.#on.hello());
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code }) => this.#lose(code);
    this.#socket = socket;
    this.#expectAnswer();
  }

  // The wait is spread out, so that a restarted server is not met by everybody at once.
  retry() {
    const longest = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#retry = setTimeout(() => this.open(), longest * (0.5 + Math.random() / 2));
  }

  // Input without a connection is dropped. Sent later, it would act on a screen that the player has not seen.
  send(...message) {
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify(message));
    return isOpen;
  }

  #receive(data) {
    clearTimeout(this.#deadline);
    this.#deadline = null;
    if (typeof data !== "string") return this.#on.output(new Uint8Array(data));
    const [kind, details] = JSON.parse(data);
    if (kind === "bye") this.#close();
    if (kind !== "pong") this.#on[kind](details);
  }

  // After a locked screen or a change of network, a socket can look open and be dead.
  #wake() {
    if (this.#retry) this.open();
    else this.#ping();
  }

  #ping() {
    if (this.#openedAt === null) return;
    this.send("ping");
    this.#expectAnswer();
  }

  #expectAnswer() {
    this.#deadline ??= setTimeout(() => this.#lose(), ANSWER_MS);
  }

  #lose(code) {
    const wasOpen = this.#openedAt !== null;
    this.#close();
    this.#on.lost({ wasOpen, tooLong: code === MESSAGE_TOO_BIG });
  }

  #close() {
    if (this.#openedAt !== null && Date.now() - this.#openedAt > STABLE_MS) this.#failures = 0;
    clearTimeout(this.#retry);
    clearTimeout(this.#deadline);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = this.#openedAt = this.#retry = this.#deadline = null;
  }
}
