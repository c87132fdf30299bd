// A link as a program wants it: promises, events once the state is current, and an end.
import { ClientError, Closed, Refusal, Unreachable } from "./errors.js";
import { type Answers, Link, type ReceiptStore } from "./net/link.js";
import { isDowngrade, shouldReconnect, type WebSocketClass } from "./net/socket.js";
import * as pb from "./pb.js";
import type { RandomBytes } from "./random.js";
import type { SessionEvent } from "./session/events.js";
import type { Receipt } from "./session/receipts.js";
import type { Login, Request, Session } from "./session/session.js";

const GIVE_UP_MS = 600_000;
const MOST_REDIRECTS = 30;

export interface Options {
  /** By default the global one, which Node has from version 22. */
  WebSocket?: WebSocketClass;
  /** By default from `crypto.getRandomValues`. It is called once, and must be unpredictable. */
  randomBytes?: RandomBytes;
  /** How long to go on reconnecting: ten minutes by default, or `Infinity`. */
  giveUpMs?: number;
  /** Where to keep receipts, so that a draw can be checked after a reload. By default in memory. */
  receipts?: { load(): Receipt[] | null | undefined; save(receipts: Receipt[]): void };
}

export interface Settings extends Options {
  WebSocket: WebSocketClass;
  randomHex(bytes: number): string;
}

export type ClientEvent =
  | Exclude<SessionEvent, { kind: "deferred" }>
  /** The client is reconnecting. The close code is undefined if it gave the connection up itself. */
  | { kind: "disconnected"; code: number | undefined }
  | { kind: "ended"; error: ClientError };

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

/** The caller's store is read once, and if it cannot be written the receipts last as long as the client. */
function inMemory(behind: Settings["receipts"]): ReceiptStore {
  let kept = behind?.load() ?? [];
  return {
    load: () => kept,
    save(receipts) {
      kept = receipts;
      try {
        behind?.save(receipts);
      } catch {}
    },
  };
}

const CLOSE_REASONS: Record<number, string> = {
  [pb.CloseCode.SERVER_FULL]: "The server is full.",
  [pb.CloseCode.TOO_MANY_CONNECTIONS]: "Too many connections have come from this address.",
  [pb.CloseCode.REPLACED]: "This account has logged in somewhere else.",
  [pb.CloseCode.KICKED]: "An admin has disconnected you.",
  [pb.CloseCode.BANNED]: "This account is banned.",
  [pb.CloseCode.DELETED]: "This account has been deleted.",
  [pb.CloseCode.BAD_ORIGIN]: "This page's origin is not among the server's `origins`.",
};

function closeReason(code: number): string {
  return CLOSE_REASONS[code] ?? `The server closed the connection: ${pb.CloseCode[code] ?? code}.`;
}

export class Connection {
  protected readonly link: Link;
  protected readonly session: Session;
  protected readonly receipts: ReceiptStore;
  private ended?: ClientError;
  private readonly listeners = new Set<(event: ClientEvent) => void>();
  private readonly waiters = new Set<() => void>();
  private readonly untold: ClientEvent[] = [];
  private loginOutcome?: (outcome: pb.Welcome | Refusal) => void;
  private lostAt?: number;
  private failedDials = 0;
  private redirects = 0;
  private lastChatId = 0;

  /** Use `connect`. */
  constructor(
    private readonly urls: string[],
    protected readonly settings: Settings,
  ) {
    this.receipts = inMemory(settings.receipts);
    this.link = new Link(urls, {
      ...settings,
      receipts: this.receipts,
      event: (event) => this.onEvent(event),
      received: () => this.tell(),
      lost: (code, wasGreeted) => this.onLost(code, wasGreeted),
    });
    this.session = this.link.session;
    this.link.socket.start();
  }

  get account(): pb.Account | undefined {
    return this.session.account;
  }

  /** The secret that logs this account in again. */
  get token(): string | undefined {
    return this.session.token;
  }

  /** The table that you sit at or watch. It changes in place. */
  get table(): pb.TableSnapshot | undefined {
    return this.session.table;
  }

  /** Logged in, with `table` up to date. */
  get online(): boolean {
    return this.session.current;
  }

  get greeting(): pb.Greeting | undefined {
    return this.session.greeting;
  }

  get status(): pb.ServerStatus | undefined {
    return this.session.status;
  }

  /** The address of the latest connection. */
  get url(): string {
    return this.link.socket.url;
  }

  /** Calls the listener with each event, once the state is current. Returns a function that stops it. */
  listen(listener: (event: ClientEvent) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Waits until the condition gives something truthy, trying it now and after each message. */
  until<T>(condition: () => T): Promise<Truthy<T>> {
    return new Promise((resolve, reject) => {
      const waiter = () => {
        try {
          if (this.ended) throw this.ended;
          const value = condition();
          if (!value) return;
          resolve(value as Truthy<T>);
        } catch (error) {
          reject(error);
        }
        this.waiters.delete(waiter);
      };
      this.waiters.add(waiter);
      waiter();
    });
  }

  /** Sends any request but a login. */
  request(request: Request): Promise<pb.Reply> {
    return this.unlessEnded(() => this.session.request(request));
  }

  /** The same, for the answer of this kind. */
  query<K extends keyof Answers>(request: Request, kind: K): Promise<Answers[K]> {
    return this.unlessEnded(() => this.link.query(request, kind));
  }

  logIn(login: Login): Promise<pb.Welcome> {
    return this.unlessEnded(
      () =>
        new Promise((resolve, reject) => {
          if (this.loginOutcome) throw new ClientError("A login is under way already.");
          if (this.session.identified) throw new ClientError("This client has logged in already.");
          this.loginOutcome = (outcome) => (outcome instanceof Refusal ? reject(outcome) : resolve(outcome));
          this.session.logIn(login);
        }),
    );
  }

  /** Call it when a phone comes back to your page or mini-program: it replaces a dead connection soon. */
  wake(): void {
    this.link.wake();
  }

  /** Drops the connection, so that you can test resuming. */
  dropLink(): void {
    if (!this.ended) this.link.socket.fail(undefined);
  }

  /** Disconnects for good. A seat is kept, offline. */
  close(): void {
    this.end(new Closed("The client was closed."));
  }

  protected unlessEnded<T>(start: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      const waiter = () => this.ended && reject(this.ended);
      const started = start();
      this.waiters.add(waiter);
      started.then(resolve, reject).then(() => {
        this.waiters.delete(waiter);
        this.redirects = 0;
      });
    });
  }

  private onEvent(event: SessionEvent): void {
    if (event.kind === "deferred") return;
    this.untold.push(event);
    if (event.kind === "loggedIn" || (event.kind === "greeted" && !this.session.identified)) {
      this.lostAt = undefined;
    }
    if (event.kind === "chat") this.lastChatId = Number(event.chat.id);
    if (event.kind === "loggedIn") {
      this.settleLogin(event.welcome);
      for (const chat of event.welcome.chat) {
        if (Number(chat.id) > this.lastChatId) this.onEvent({ kind: "chat", chat });
      }
    }
    if (event.kind === "loginRefused") {
      if (!this.loginOutcome)
        this.end(new Closed(`The session could not be resumed. ${event.error.message}`));
      this.settleLogin(new Refusal(event.error));
    }
    if (event.kind === "synced") this.redirects = 0;
    if (event.kind === "redirected") {
      if (isDowngrade(this.urls, event.url))
        this.end(new Unreachable(`A redirect to ${event.url} is not secure.`));
      if (++this.redirects > MOST_REDIRECTS) this.end(new Unreachable("The servers redirect in a circle."));
    }
  }

  private settleLogin(outcome: pb.Welcome | Refusal): void {
    this.loginOutcome?.(outcome);
    this.loginOutcome = undefined;
  }

  private onLost(code: number | undefined, wasGreeted: boolean): void {
    if (this.ended) return;
    const isFinal = code !== undefined && !shouldReconnect(code);
    const said = code !== undefined && code in pb.CloseCode;
    this.lostAt ??= Date.now();
    const gaveUp = this.greeting
      ? Date.now() - this.lostAt > (this.settings.giveUpMs ?? GIVE_UP_MS)
      : ++this.failedDials >= this.urls.length;
    if (isFinal) {
      this.end(new (this.greeting ? Closed : Unreachable)(closeReason(code), code));
    } else if (gaveUp) {
      this.end(
        new Unreachable(said ? closeReason(code) : `No server answers at ${this.urls.join(", ")}.`, code),
      );
    } else if (wasGreeted) {
      this.untold.push({ kind: "disconnected", code });
      this.tell();
    }
  }

  private end(error: ClientError): void {
    if (this.ended) return;
    this.ended = error;
    this.link.stop();
    this.untold.push({ kind: "ended", error });
    this.tell();
  }

  private tell(): void {
    for (let event = this.untold.shift(); event; event = this.untold.shift()) {
      for (const listener of [...this.listeners]) {
        try {
          listener(event);
        } catch (error) {
          Promise.reject(error); // reported as any uncaught error is, and the others still hear
        }
      }
    }
    for (const waiter of [...this.waiters]) waiter();
  }
}
