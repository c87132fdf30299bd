// One account's conversation with a server, over any number of connections. No I/O, DOM, clock or chance.
//
// - Each request is answered, refused or interrupted, once.
// - Requests go out in the order they were made, and none overtakes a login.
// - A request is sent a second time only if that is safe, and then unchanged.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ClientError, Interrupted, Refusal } from "../errors.js";
import * as pb from "../pb.js";
import type { SessionEvent } from "./events.js";
import { isSafeToRepeat } from "./repeats.js";
import { applyUpdate, placeOf, seatIn } from "./snapshot.js";

export type Request = NonNullable<MessageInitShape<typeof pb.ClientMessageSchema>["request"]>;
export type Login = MessageInitShape<typeof pb.LoginSchema>;
export type Phase = "offline" | "anonymous" | "loggingIn" | "online";

const { STORAGE_UNAVAILABLE, BUSY, RATE_LIMITED, REDIRECT } = pb.ErrorCode;
const TEMPORARY = [STORAGE_UNAVAILABLE, BUSY, RATE_LIMITED];
const MOST_REPORTED = 1000;
/** A person waits for these, and is told if they are refused for a while. */
const NOT_RETRIED = [
  "say",
  "writePost",
  "register",
  "changePassword",
  "administer",
  "reportPlayer",
  "deleteAccount",
  "createTournament",
];

interface Pending {
  message: pb.ClientMessage;
  data: Uint8Array<ArrayBuffer>;
  resolve(reply: pb.Reply): void;
  reject(error: Error): void;
}

export class Session {
  phase: Phase = "offline";
  greeting?: pb.Greeting;
  status?: pb.ServerStatus;
  account?: pb.Account;
  table?: pb.TableSnapshot;
  /** By seat, as of the last snapshot or update. */
  readyInMs: Record<number, number> = {};
  /** The last that came, which are for the open decision if they have its id. */
  hints?: pb.Hints;
  private login?: Login;
  private behind = false;
  private lastId = 0;
  private loginId = 0;
  private snapshotId = 0;
  private unsent: Pending[] = [];
  private deferred: Pending[] = [];
  private readonly unanswered = new Map<number, Pending>();
  private readonly reported = new Set<string>();

  constructor(
    private readonly write: (data: Uint8Array<ArrayBuffer>) => void,
    private readonly emit: (event: SessionEvent) => void,
  ) {}

  /** Logged in, with `table` as the server last told it. */
  get current(): boolean {
    return this.phase === "online" && !this.behind;
  }

  /** It has a login, which it repeats on every connection. */
  get identified(): boolean {
    return this.login !== undefined;
  }

  get token(): string | undefined {
    return this.login?.method?.case === "token" ? this.login.method.value : undefined;
  }

  get watching(): boolean {
    return this.table?.yourSeat === 0;
  }

  /** Logs in now, or as soon as there is a connection. */
  logIn(login: Login): void {
    this.login = login;
    this.retry();
  }

  /** Forgets the account. The server must forget it too: by a logout, or a new connection. */
  forget(): void {
    this.login = this.account = this.table = undefined;
    if (this.phase !== "offline") this.phase = "anonymous";
    for (const pending of [...this.deferred.splice(0), ...this.unsent.splice(0)]) {
      pending.reject(new Interrupted());
    }
  }

  request(request: Request): Promise<pb.Reply> {
    return new Promise((resolve, reject) => {
      const message = this.numbered(request);
      const data = toBinary(pb.ClientMessageSchema, message);
      const limit = this.greeting?.limits?.messageBytes;
      // The server would end the session.
      if (limit && data.length > limit) throw new ClientError(`A request may have at most ${limit} bytes.`);
      this.unsent.push({ message, data, resolve, reject });
      this.sendWaiting();
    });
  }

  /** Sends again whatever was refused for the time being. */
  retry(): void {
    if (this.phase === "anonymous" && this.login) {
      this.phase = "loggingIn";
      this.loginId = this.sendOwn({ case: "login", value: { method: this.login.method, hints: true } });
    }
    this.unsent.unshift(...this.deferred.splice(0));
    this.catchUp();
    this.sendWaiting();
  }

  /** Any message in return shows that the connection lives. */
  ping(value: MessageInitShape<typeof pb.PingSchema> = {}): void {
    if (this.phase !== "offline") this.sendOwn({ case: "ping", value });
  }

  /** Asks for the table afresh: messages that waited for a sleeping page give the wrong time. */
  refresh(): void {
    this.behind = this.table !== undefined;
    this.catchUp();
  }

  receive(data: Uint8Array): void {
    const message = fromBinary(pb.ServerMessageSchema, data);
    const { reply } = message;
    if (reply?.result.case === "error" && reply.result.value.code === REDIRECT) {
      if (this.watching && this.unanswered.has(reply.id)) this.leaveTable(); // or renewing the watch leads back
      this.disconnected(reply.id);
      this.emit({ kind: "redirected", url: reply.result.value.url });
    } else if (reply && reply.id === this.loginId) {
      this.onLoginReply(reply, message);
    } else {
      this.onEvent(message);
      if (reply) this.onReply(reply);
    }
    this.sendWaiting();
  }

  /** `refusedId` names a request that is known not to have been carried out. */
  disconnected(refusedId = 0): void {
    const repeats: Pending[] = [];
    for (const [id, pending] of this.unanswered) {
      if (id === refusedId || isSafeToRepeat(pending.message)) repeats.push(pending);
      else pending.reject(new Interrupted());
    }
    this.unanswered.clear();
    this.unsent.unshift(...repeats);
    this.phase = "offline";
    this.loginId = this.snapshotId = 0;
  }

  private numbered(request: Request): pb.ClientMessage {
    return create(pb.ClientMessageSchema, { id: ++this.lastId, request });
  }

  private sendOwn(request: Request): number {
    this.write(toBinary(pb.ClientMessageSchema, this.numbered(request)));
    return this.lastId;
  }

  private sendWaiting(): void {
    if (this.phase !== "online" && (this.phase !== "anonymous" || this.login)) return;
    const capacity = Math.max(1, (this.greeting?.limits?.pendingRequests ?? 0) - 2); // a snapshot and a ping
    for (const pending of this.unsent.splice(0, capacity - this.unanswered.size)) {
      this.unanswered.set(pending.message.id, pending);
      this.write(pending.data);
    }
  }

  private catchUp(): void {
    const { table } = this;
    if (!this.behind || this.snapshotId || this.phase !== "online") return;
    if (table && this.watching) {
      this.snapshotId = this.sendOwn({ case: "watch", value: { place: { place: placeOf(table) } } });
    } else {
      this.snapshotId = this.sendOwn({ case: "getSnapshot", value: {} });
    }
  }

  private onEvent({ event, readyInMs, hints }: pb.ServerMessage): void {
    if (hints || event.case === "snapshot") this.hints = hints;
    if (event.case === "update" || event.case === "snapshot") this.readyInMs = readyInMs;
    switch (event.case) {
      case "update":
        this.onUpdate(event.value);
        break;
      case "snapshot":
        this.onSnapshot(event.value);
        break;
      case "greeting":
        this.greeting = event.value;
        this.status = event.value.status;
        this.phase = "anonymous";
        this.retry();
        this.emit({ kind: "greeted" });
        break;
      case "party":
        this.emit({ kind: "party", party: event.value });
        break;
      case "tournament":
        this.emit({ kind: "tournament", tournament: event.value });
        break;
      case "tournamentProgress":
        this.emit({ kind: "tournamentProgress", progress: event.value });
        break;
      case "serverStatus":
        this.status = event.value;
        break;
      case "chat":
        this.emit({ kind: "chat", chat: event.value });
        break;
      case "restricted":
        this.emit({ kind: "restricted", restricted: event.value });
        break;
      case "account":
        this.account = event.value;
        this.emit({ kind: "adjusted", account: event.value });
        break;
      case "announcement":
        this.emit({ kind: "announcement", announcement: event.value });
        break;
    }
  }

  private onLoginReply({ result }: pb.Reply, message: pb.ServerMessage): void {
    this.loginId = 0;
    if (result.case === "error") {
      this.onLoginRefused(result.value);
    } else if (result.case === "welcome") {
      const welcome = result.value;
      this.phase = "online";
      this.account = welcome.account;
      if (welcome.token) this.login = { method: { case: "token", value: welcome.token } };
      this.emit({ kind: "loggedIn", welcome });
      for (const missed of welcome.missed) this.report(missed, true);
      this.behind = this.watching; // a watch ends with its connection
      if (message.event.case === "snapshot") this.onEvent(message);
      else if (this.watching) this.catchUp();
      else this.leaveTable();
      const { missed, escapedFrom, mute, correction } = welcome;
      if (missed.length > 0 || escapedFrom || mute || correction) this.ping(); // or they would be told again
    }
  }

  private onLoginRefused(error: pb.Error): void {
    this.phase = "anonymous";
    const typedByAPerson = this.login?.method?.case !== "token";
    if (TEMPORARY.includes(error.code) && !(typedByAPerson && error.code === RATE_LIMITED)) {
      this.emit({ kind: "deferred" });
    } else {
      this.forget();
      this.emit({ kind: "loginRefused", error });
    }
  }

  private onReply(reply: pb.Reply): void {
    const error = reply.result.case === "error" ? reply.result.value : undefined;
    const temporary = error !== undefined && TEMPORARY.includes(error.code);
    if (reply.id === this.snapshotId) {
      this.snapshotId = 0;
      if (temporary) this.emit({ kind: "deferred" });
      else if (error) this.leaveTable();
    }
    const pending = this.unanswered.get(reply.id);
    if (!pending) return;
    this.unanswered.delete(reply.id);
    if (temporary && !NOT_RETRIED.includes(pending.message.request.case ?? "")) {
      this.deferred.push(pending);
      this.emit({ kind: "deferred" });
    } else if (error) {
      pending.reject(new Refusal(error));
    } else {
      this.onAnswer(pending.message, reply);
      pending.resolve(reply);
    }
  }

  private onAnswer({ request }: pb.ClientMessage, { result }: pb.Reply): void {
    if (result.case === "account") this.account = result.value;
    else if (request.case === "logout") this.forget();
    else if (request.case === "leave" && result.case === "done" && this.watching) this.leaveTable();
  }

  private onSnapshot(table: pb.TableSnapshot): void {
    const before = this.table;
    this.table = table;
    this.behind = false;
    // A game can end on a dead connection that the server still trusts, and then no Welcome lists it.
    const ended =
      before?.tableId === table.tableId && before.lastResult?.game?.id !== table.lastResult?.game?.id;
    if (ended && table.lastResult) this.report(table.lastResult, true);
    this.emit({ kind: "synced", table });
  }

  private onUpdate(update: pb.TableUpdate): void {
    const { table } = this;
    if (table?.tableId !== update.tableId || update.seq <= table.seq) return;
    if (update.seq > table.seq + 1) {
      this.behind = true;
      this.catchUp();
      return;
    }
    const seat = table.yourSeat;
    applyUpdate(table, update);
    this.emit({ kind: "updated", table, update });
    for (const { kind } of update.events) {
      if (kind.case === "result") this.report(kind.value, false);
      if (kind.case === "vacated" && kind.value.seat === seat) this.leaveTable(kind.value.reason, true);
      if (kind.case === "closed") this.leaveTable(pb.SeatVacated_Reason.TABLE_CLOSED);
    }
  }

  private report(result: pb.GameResult, missed: boolean): void {
    const id = result.game?.id ?? "";
    if (this.reported.has(id) || !seatIn(result.game, this.account?.id)) return;
    this.reported.add(id);
    if (this.reported.size > MOST_REPORTED) this.reported.delete(this.reported.values().next().value ?? "");
    this.emit({ kind: "gameEnded", result, missed });
  }

  private leaveTable(reason = pb.SeatVacated_Reason.UNSPECIFIED, seated = !this.watching): void {
    const before = this.table;
    this.table = undefined;
    this.behind = false;
    if (before) this.emit({ kind: "leftTable", reason, seated });
  }
}
