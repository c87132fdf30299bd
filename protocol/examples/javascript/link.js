// A logged-in link that outlives its sockets: "Connecting" and "Resuming" in docs/protocol.md.
const BROKEN = 1006;
const REDIAL_AFTER = [1001, 1005, BROKEN, 1011, 1012, 1013];
const MOST_REDIALS = 8;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;
const PATIENCE_MS = 15_000;
const UNSAFE_TO_REPEAT = ["register", "logout", "sit", "addBot", "removeBot", "leave"];

const mayRedial = (code) => REDIAL_AFTER.includes(code) || (code >= 4000 && code < 4100);

/** The server said no, and nothing changed. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(`${code}: ${message}`);
    this.code = code;
  }
}

export class Link {
  #url;
  #wire;
  #onMessage;
  #log;
  #credentials = { guest: { key: crypto.randomUUID() } };
  #socket;
  #loggedIn = false;
  #loginId;
  #lastId = 0;
  #pending = new Map();
  #waiting = [];
  #redials = 0;
  #greeting;
  #timer;
  #failure;

  /** `onMessage` sees each ServerMessage before its reply is delivered, so events apply first. */
  constructor(url, wire, { onMessage, log }) {
    this.#url = url;
    this.#wire = wire;
    this.#onMessage = onMessage;
    this.#log = log;
    this.#dial();
  }

  /** Resolves to the Reply, on whichever socket it comes, or rejects with a Refusal. */
  request(name, fields = {}) {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#pending.set(id, { name, fields, resolve, reject, sent: false });
      this.#flush();
    });
  }

  /** Resolves once another message has been handled. */
  nextMessage() {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Gives the socket up for lost, and resumes on a new one. */
  drop() {
    this.#lost(BROKEN);
  }

  /** Ends the link for good; whatever awaits it gets `failure`. */
  close(failure = new Error("The link is closed")) {
    this.#failure ??= failure;
    this.#hangUp();
    for (const { reject } of [...this.#pending.values(), ...this.#waiting]) reject(this.#failure);
  }

  #dial() {
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#send((this.#loginId = ++this.#lastId), "login", this.#credentials);
    socket.onclose = ({ code }) => this.#lost(code);
    socket.onerror = () => this.#lost(BROKEN); // Node sends no close event after a failed dial
    socket.onmessage = ({ data }) => {
      try {
        this.#receive(this.#wire.decode(data));
      } catch (error) {
        this.close(error);
      }
    };
    this.#after(PATIENCE_MS, () => this.drop());
  }

  #receive(message) {
    if (message.greeting) this.#greeting = message.greeting;
    this.#after(this.#greeting.heartbeatMs, () => {
      this.#send(++this.#lastId, "ping", {});
      this.#after(PATIENCE_MS, () => this.drop());
    });
    this.#onMessage(message);
    if (message.reply) this.#deliver(message.reply);
    for (const { resolve } of this.#waiting.splice(0)) resolve();
  }

  #deliver(reply) {
    if (reply.id === this.#loginId) return this.#finishLogin(reply);
    const request = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (reply.error) request?.reject(new Refusal(reply.error));
    else request?.resolve(reply);
    this.#flush();
  }

  #finishLogin({ welcome, error }) {
    if (["ERROR_CODE_BUSY", "ERROR_CODE_STORAGE_UNAVAILABLE"].includes(error?.code)) return this.drop();
    if (error) throw new Refusal(error);
    if (welcome.token) this.#credentials = { token: welcome.token };
    this.#log(`Logged in as ${welcome.account.name}`);
    this.#loggedIn = true;
    this.#redials = 0;
    this.#flush();
  }

  #flush() {
    if (!this.#loggedIn) return;
    const room = this.#greeting.limits.pendingRequests - 1; // one place is kept for a ping
    for (const [id, request] of [...this.#pending].slice(0, room)) {
      if (!request.sent) this.#send(id, request.name, request.fields);
      request.sent = true;
    }
  }

  #lost(code) {
    if (this.#failure) return;
    if (!mayRedial(code)) return this.close(new Error(`The server closed the link with code ${code}`));
    if (this.#redials === MOST_REDIALS) return this.close(new Error(`Cannot reach ${this.#url}`));
    this.#hangUp();
    for (const [id, request] of this.#pending) {
      if (request.sent && UNSAFE_TO_REPEAT.includes(request.name)) {
        this.#pending.delete(id);
        request.reject(new Error(`The link broke before ${request.name} was answered`));
      }
      request.sent = false;
    }
    const waitMs = Math.min(FIRST_WAIT_MS * 2 ** this.#redials++, LONGEST_WAIT_MS);
    this.#log(`Link lost (${code}); redialling`);
    this.#after(waitMs * (1 - Math.random() / 2), () => this.#dial());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#loggedIn = false;
    Object.assign(this.#socket, { onopen: null, onclose: null, onerror: null, onmessage: null }).close();
  }

  #send(id, name, fields) {
    this.#socket.send(this.#wire.encode({ id, [name]: fields }));
  }

  // One timer is enough: the link is dialling, listening or waiting to redial, never two at once.
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
