// A WebSocket that reconnects by itself, and notices a connection that only looks open.
import { CloseCode } from "../pb";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const OPENING_MS = 10_000;
const QUIET_MS = 10_000;
const ANSWER_MS = 10_000;
const ANSWER_AFTER_WAKING_MS = 2500;
const MOST_REDIRECTS_AT_ONCE = 3;

export interface SocketOwner {
  received(data: Uint8Array): void;
  /** The code is undefined if the connection was given up or replaced. */
  lost(code: number | undefined): void;
  ping(): void;
}

export function shouldReconnect(code: number): boolean {
  return code < 4100 && ![1002, 1003, 1007, 1009].includes(code);
}

export class ReconnectingSocket {
  private socket?: WebSocket;
  private timer = 0;
  private failures = 0;
  private redirects = 0;
  private wanted = false;

  constructor(
    private readonly home: string,
    private readonly owner: SocketOwner,
  ) {}

  /** Also to replace the present connection with a new one. */
  start(url = this.home): void {
    this.wanted = true;
    this.drop(undefined);
    try {
      this.socket = new WebSocket(url);
    } catch {
      this.retryLater(); // some browsers refuse a forbidden address here, and others by closing
      return;
    }
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => {
      this.expect(QUIET_MS, () => this.probe(ANSWER_MS));
      this.owner.received(new Uint8Array(data));
    };
    this.socket.onclose = ({ code }) => this.fail(code);
    this.expect(OPENING_MS, () => this.fail(undefined));
  }

  /** The connection has proved useful, so the next failure is retried at once. */
  settled(): void {
    this.failures = this.redirects = 0;
  }

  redirect(url: string): void {
    const downgrade = this.home.startsWith("wss:") && !url.startsWith("wss:");
    if (downgrade || ++this.redirects > MOST_REDIRECTS_AT_ONCE) this.fail(undefined);
    else this.start(url);
  }

  /** A phone that wakes may hold a socket that looks open and is dead. */
  wake(): void {
    if (!this.wanted) return;
    this.failures = 0;
    if (this.socket?.readyState === WebSocket.OPEN) this.probe(ANSWER_AFTER_WAKING_MS);
    else this.start();
  }

  send(data: Uint8Array<ArrayBuffer>): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(data);
  }

  private probe(ms: number): void {
    this.owner.ping();
    this.expect(ms, () => this.fail(undefined));
  }

  private fail(code: number | undefined): void {
    this.wanted = code === undefined || shouldReconnect(code);
    this.drop(code);
    if (this.wanted && !(code === CloseCode.ASLEEP && document.hidden)) this.retryLater(); // or else on waking
  }

  /** For ever: a seat is kept for minutes, and a hidden tab's timers may fire once a minute. */
  private retryLater(): void {
    const longest = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++);
    this.redirects = 0;
    this.expect(longest * (0.5 + Math.random() / 2), () => this.start());
  }

  private drop(code: number | undefined): void {
    const { socket } = this;
    clearTimeout(this.timer);
    if (!socket) return;
    this.socket = undefined;
    socket.onmessage = socket.onclose = null;
    socket.close(); // even while it is connecting, when it would hold up every later one to that host
    this.owner.lost(code);
  }

  private expect(ms: number, otherwise: () => void): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(otherwise, ms);
  }
}
