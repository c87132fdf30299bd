// A logged-in link that outlives its sockets: "Connecting", "Resuming" and "Redirects" in docs/protocol.md.
const BROKEN = 1006;
const REDIRECT = 4005;
const REDIAL_AFTER = [1001, 1005, BROKEN, 1011, 1012, 1013, 1014];
const MOST_REDIALS = 12;
const PROMPT_REDIRECTS = 3;
const MOST_REDIRECTS = 30;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;
const PATIENCE_MS = 15_000;
const GREETING_MS = 3000; // a frozen server still accepts connections

const mayRedial = (code) => REDIAL_AFTER.includes(code) || (code >= 4000 && code < 4100);
const waitMs = (failures) => Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS) * (1 - Math.random() / 2);

/** The server said no, and nothing changed. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(`${code}: ${message}`);
    this.code = code;
  }
}

export class Link {
  #urls;
  #choice = 0;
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
  #redirects = 0;
  #greeting;
  #timer;
  #failure;

  /**
   * `urls` is one address, or several that are tried in turn. `onMessage` sees each ServerMessage
   * before its reply is delivered, so events apply first.
   */
  constructor(urls, wire, { onMessage, log }) {
    this.#urls = [urls].flat();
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

  #dial(url = this.#urls[this.#choice++ % this.#urls.length]) {
    this.#url = url;
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#send((this.#loginId = ++this.#lastId), "login", this.#credentials);
    socket.onclose = ({ code, reason }) => (code === REDIRECT && reason ? this.#follow(reason) : this.#lost(code));
    socket.onerror = () => this.#lost(BROKEN); // Node sends no close event after a failed dial
    socket.onmessage = ({ data }) => {
      try {
        this.#receive(this.#wire.decode(data));
      } catch (error) {
        this.close(error);
      }
    };
    this.#after(GREETING_MS, () => this.drop());
  }

  #receive(message) {
    if (message.greeting) this.#greeting = message.greeting;
    this.#after(this.#greeting.heartbeatMs, () => {
      this.#send(++this.#lastId, "ping", {});
      this.#after(PATIENCE_MS, () => this.drop());
    });
    this.#onMessage(message);
    if (message.snapshot) this.#redirects = 0;
    if (message.reply) this.#deliver(message.reply);
    for (const { resolve } of this.#waiting.splice(0)) resolve();
  }

  #deliver(reply) {
    const request = this.#pending.get(reply.id);
    if (reply.error?.code === "ERROR_CODE_REDIRECT") {
      if (request) request.sent = false; // it was not carried out, so it is safe to send again
      return this.#follow(reply.error.url);
    }
    if (reply.id === this.#loginId) return this.#finishLogin(reply);
    this.#redirects = 0;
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
    this.#giveUpSocket();
    this.#log(`Link lost (${code}); redialling`);
    this.#after(waitMs(this.#redials++), () => this.#dial());
  }

  #follow(url) {
    const allowed = /^wss:/i.test(this.#url) ? ["wss:"] : ["ws:", "wss:"];
    if (!URL.canParse(url) || !allowed.includes(new URL(url).protocol) || url.includes("#")) {
      return this.close(new Error(`Will not follow a redirect from ${this.#url} to ${url}`));
    }
    if (++this.#redirects > MOST_REDIRECTS) return this.close(new Error(`Redirected too often, now to ${url}`));
    this.#giveUpSocket();
    this.#log(`Redirected to ${url}`);
    const excess = this.#redirects - PROMPT_REDIRECTS;
    this.#after(excess > 0 ? waitMs(excess) : 0, () => this.#dial(url));
  }

  #giveUpSocket() {
    this.#hangUp();
    for (const [id, request] of this.#pending) {
      if (request.sent && this.#wire.repeatRule(request.name) === false) {
        this.#pending.delete(id);
        request.reject(new Error(`The link broke before ${request.name} was answered`));
      }
      request.sent = false;
    }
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
