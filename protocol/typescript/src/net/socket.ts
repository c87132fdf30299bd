// A WebSocket that reconnects by itself, and notices a connection that only looks open.
import { CloseCode } from "../pb.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const OPENING_MS = 10_000;
const QUIET_MS = 10_000;
const ANSWER_MS = 10_000;
const ANSWER_AFTER_WAKING_MS = 2500;
const MOST_REDIRECTS_AT_ONCE = 3;

const OPEN = 1;
const LOST = 1006;

/** The part of the standard WebSocket that is used. */
export interface WebSocketLike {
  binaryType: string;
  readonly readyState: number;
  onmessage: Handler<{ data: unknown }>;
  onclose: Handler<{ code: number }>;
  onerror: Handler<unknown>;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

/** As a method's, its parameter may be narrower: each library has its own classes of event. */
type Handler<Event> = { handle(event: Event): void }["handle"] | null;

export type WebSocketClass = new (url: string) => WebSocketLike;

export interface SocketHost {
  WebSocket: WebSocketClass;
  /** Whether nobody is looking. A connection that was closed for that then waits for `wake`. */
  isHidden?(): boolean;
}

export interface SocketOwner {
  received(data: Uint8Array): void;
  /** The code is undefined if the connection was given up or replaced. */
  lost(code: number | undefined): void;
  ping(): void;
}

export function shouldReconnect(code: number): boolean {
  return code < 4100 && ![1002, 1003, 1007, 1009].includes(code);
}

export function isDowngrade(homes: string[], url: string): boolean {
  return homes.some((home) => home.startsWith("wss:")) && !url.startsWith("wss:");
}

export class ReconnectingSocket {
  /** Of the latest connection. */
  url = "";
  private socket?: WebSocketLike;
  private timer?: ReturnType<typeof setTimeout>;
  private choice = 0;
  private failures = 0;
  private redirects = 0;
  private wanted = false;

  constructor(
    private readonly homes: string[],
    private readonly host: SocketHost,
    private readonly owner: SocketOwner,
  ) {}

  /** Also to replace the present connection with a new one. */
  start(url = this.homes[this.choice % this.homes.length] as string): void {
    this.wanted = true;
    this.drop(undefined);
    if (!this.wanted) return; // its owner has stopped it
    this.url = url;
    try {
      this.socket = new this.host.WebSocket(url);
    } catch {
      this.expect(0, () => this.fail(LOST, true)); // some browsers refuse a forbidden address here
      return;
    }
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => {
      this.expect(QUIET_MS, () => this.probe(ANSWER_MS));
      this.owner.received(new Uint8Array(data as ArrayBuffer));
    };
    this.socket.onclose = ({ code }) => this.fail(code);
    this.socket.onerror = () => this.fail(LOST); // Node and WeChat may never report the close
    this.expect(OPENING_MS, () => this.fail(undefined));
  }

  stop(): void {
    this.wanted = false;
    this.drop(undefined);
  }

  /** The connection has proved useful, so the next failure is retried at once. */
  settled(): void {
    this.failures = this.redirects = 0;
  }

  redirect(url: string): void {
    if (isDowngrade(this.homes, url) || ++this.redirects > MOST_REDIRECTS_AT_ONCE) this.fail(undefined);
    else this.start(url);
  }

  /** A phone that wakes may hold a socket that looks open and is dead. */
  wake(): void {
    if (!this.wanted) return;
    this.failures = 0;
    if (this.socket?.readyState === OPEN) this.probe(ANSWER_AFTER_WAKING_MS);
    else this.start();
  }

  send(data: Uint8Array<ArrayBuffer>): void {
    if (this.socket?.readyState === OPEN) this.socket.send(data);
  }

  private probe(ms: number): void {
    this.owner.ping();
    this.expect(ms, () => this.fail(undefined));
  }

  /** Gives the connection up, and goes on to the next address unless the code forbids it. */
  fail(code: number | undefined, neverOpened = false): void {
    this.wanted = code === undefined || shouldReconnect(code);
    this.choice++;
    this.drop(code);
    if (neverOpened) this.owner.lost(code);
    const asleep = code === CloseCode.ASLEEP && this.host.isHidden?.();
    if (this.wanted && !asleep) this.retryLater();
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
    socket.onerror = () => {}; // with no listener, "ws" would throw it
    socket.close(); // even while it is connecting, when it would hold up every later one to that host
    this.owner.lost(code);
  }

  private expect(ms: number, otherwise: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(otherwise, ms);
  }
}
