// A session joined to a socket and to a store of receipts. `Client` and the server's own page are built on it.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { hexToBytes } from "@noble/hashes/utils.js";
import { ignoring } from "../errors.js";
import * as pb from "../pb.js";
import type { SessionEvent } from "../session/events.js";
import { draftFor, observe, type Receipt } from "../session/receipts.js";
import { type Request, Session } from "../session/session.js";
import { seatAt } from "../session/snapshot.js";
import { ReconnectingSocket, type SocketHost } from "./socket.js";

export const RETRY_MS = 1000;
const ENTROPY_BYTES = 32;

export type Move = MessageInitShape<typeof pb.GameMoveSchema>;
export type Answers = { [R in pb.Reply["result"] as NonNullable<R["case"]>]: R["value"] };

export interface ReceiptStore {
  load(): Receipt[];
  save(receipts: Receipt[]): void;
}

export interface LinkOwner extends SocketHost {
  receipts: ReceiptStore;
  randomHex(bytes: number): string;
  /** While a message is being applied. */
  event(event: SessionEvent): void;
  /** Once it has been. */
  received(): void;
  /** `wasGreeted` is false for a dial that failed, and for a redirect. */
  lost(code: number | undefined, wasGreeted: boolean): void;
}

const tableMovedOn = () => ignoring(pb.ErrorCode.GAME_IN_PROGRESS, pb.ErrorCode.STALE_SEED);

export class Link {
  readonly session: Session;
  readonly socket: ReconnectingSocket;
  private retryTimer?: ReturnType<typeof setTimeout>;

  constructor(
    urls: string[],
    private readonly owner: LinkOwner,
  ) {
    this.session = new Session(
      (data) => this.socket.send(data),
      (event) => this.onEvent(event),
    );
    this.socket = new ReconnectingSocket(urls, owner, {
      received: (data) => {
        this.session.receive(data);
        if (this.session.phase === "anonymous" && !this.session.identified) this.socket.settled();
        owner.received();
      },
      lost: (code) => {
        const wasGreeted = this.session.phase !== "offline";
        this.session.disconnected();
        owner.lost(code, wasGreeted);
      },
      ping: () => this.session.ping(),
    });
  }

  stop(): void {
    clearTimeout(this.retryTimer);
    this.socket.stop();
  }

  /** After the device has slept: the connection may be dead, and the clocks are wrong. */
  wake(): void {
    this.socket.wake();
    this.session.refresh();
  }

  /** Returns the answer of the kind that this request has. */
  async query<K extends keyof Answers>(request: Request, kind: K): Promise<Answers[K]> {
    const { result } = await this.session.request(request);
    if (result.case !== kind) throw new Error(`${request.case} was answered by ${result.case}`);
    return result.value as Answers[K];
  }

  /** Gets ready for the next game, adding random bytes to its draw. */
  async ready(): Promise<void> {
    const { table } = this.session;
    const draft = table && draftFor(this.owner.receipts.load(), table);
    const value = draft ? { entropy: hexToBytes(draft.entropy), seedHash: hexToBytes(draft.seedHash) } : {};
    await this.session.request({ case: "ready", value }).catch(tableMovedOn());
  }

  async begin(): Promise<void> {
    const value = { seedHash: this.session.table?.status?.seedHash };
    await this.session.request({ case: "begin", value }).catch(tableMovedOn());
  }

  private onEvent(event: SessionEvent): void {
    if (event.kind === "loggedIn") this.socket.settled();
    if (event.kind === "redirected") this.socket.redirect(event.url);
    if (event.kind === "synced" || event.kind === "updated") this.takePartInDraw(event);
    if (event.kind === "deferred") {
      clearTimeout(this.retryTimer);
      this.retryTimer = setTimeout(() => this.session.retry(), RETRY_MS);
    }
    this.owner.event(event);
  }

  private takePartInDraw({ table, update }: { table: pb.TableSnapshot; update?: pb.TableUpdate }): void {
    const own = seatAt(table, table.yourSeat);
    if (!own) return;
    const before = this.owner.receipts.load();
    const after = observe(before, table, () => this.owner.randomHex(ENTROPY_BYTES));
    if (after !== before) this.owner.receipts.save(after);
    // Where anyone may begin a game at any moment, the bytes go in as soon as they can.
    const isNews = !update || update.events.some(({ kind }) => kind.case === "result");
    if (isNews && !own.entropy.length && !table.game && !table.room?.startsWhenReady) {
      this.ready().catch(() => {}); // the game is as playable without them
    }
  }
}
