// One player at one server. The calls have the names of the Python library's.
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type ClientEvent, Connection, type Settings } from "./connection.js";
import { Interrupted, ignoring, Refusal } from "./errors.js";
import { type Move, RETRY_MS } from "./net/link.js";
import * as pb from "./pb.js";
import { type Receipt, receiptOf } from "./session/receipts.js";
import type { Login, Request } from "./session/session.js";
import { ownDecision, seatIn } from "./session/snapshot.js";

const KEY_BYTES = 16;

/** Chooses the answer to a decision. It may take its time, as in waiting for a tap. */
export type Strategy = (
  table: pb.TableSnapshot,
  hints: pb.Hints,
) => Move | undefined | Promise<Move | undefined>;

export interface BotOptions {
  /** It does not pause as a person would. */
  fast?: boolean;
  easy?: boolean;
  expert?: boolean;
}

/** A setting that is left out is the game's usual one. */
export type PrivateOptions = Pick<pb.PrivateTable, "seats" | "stake" | "turnMs" | "lateJoin"> & {
  untimed: boolean;
};

const Code = pb.ErrorCode;
const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
const placeOf = (where: string | number) =>
  typeof where === "string"
    ? ({ case: "roomId", value: where } as const)
    : ({ case: "tableId", value: where } as const);

export class Client extends Connection {
  /** Your last finished game. Unlike the table's, it outlasts your seat. */
  lastResult?: pb.GameResult;
  private gameOver = false;
  private toldAt = 0;

  constructor(urls: string[], settings: Settings) {
    super(urls, settings);
    this.listen((event) => this.note(event));
  }

  get watching(): boolean {
    return this.session.watching;
  }

  /** The id of the decision that you may answer now: none during a pause, or without a connection. */
  get turn(): number | undefined {
    return this.online && this.table ? ownDecision(this.table)?.id : undefined;
  }

  override async logIn(login: Login): Promise<pb.Welcome> {
    const welcome = await super.logIn(login);
    this.gameOver = false; // what the welcome lists is history, not the end of a game being played
    return welcome;
  }

  /** Opens a new account. Keep `token` to come back to it. With `bot` it is a program's for good. */
  logInAsGuest(name = "", { invitation = "", bot = false } = {}): Promise<pb.Welcome> {
    return this.logIn({ method: { case: "guest", value: { name, key: this.newKey(), invitation, bot } } });
  }

  logInWithToken(token: string): Promise<pb.Welcome> {
    return this.logIn({ method: { case: "token", value: token } });
  }

  logInWithPassword(name: string, password: string): Promise<pb.Welcome> {
    return this.logIn({ method: { case: "password", value: { name, password } } });
  }

  logInWithCode(code: string, newPassword = ""): Promise<pb.Welcome> {
    return this.logIn({ method: { case: "code", value: { code, key: this.newKey(), newPassword } } });
  }

  /** Gives the guest account a password, and a new name if one is given. */
  register(password: string, name = ""): Promise<pb.Account> {
    return this.query({ case: "register", value: { password, name } }, "account");
  }

  getAccount(): Promise<pb.Account> {
    return this.query({ case: "getAccount", value: {} }, "account");
  }

  /** Revokes the token, or all of the account's. A guest cannot come back. */
  async logOut(everywhere = false): Promise<void> {
    await this.request({ case: "logout", value: { everywhere } });
  }

  /** For a request's `key`, which makes it safe to repeat. */
  newKey(): string {
    return this.settings.randomHex(KEY_BYTES);
  }

  async rooms(): Promise<pb.RoomList_Entry[]> {
    return (await this.query({ case: "listRooms", value: {} }, "roomList")).rooms;
  }

  look(where: string | number): Promise<pb.TableSnapshot> {
    return this.query({ case: "look", value: { place: { place: placeOf(where) } } }, "table");
  }

  profile(name = ""): Promise<pb.Profile> {
    return this.query({ case: "getProfile", value: { name } }, "profile");
  }

  /** Takes a seat in the room with this id, or at the table with this number. */
  sit(where: string | number, { alone = false, untimed = false } = {}): Promise<pb.TableSnapshot> {
    return this.takeSeat({ place: placeOf(where), alone, untimed });
  }

  /** Sits at a new private table, whose `code` lets friends in. */
  openPrivate(
    game: string,
    { untimed, ...settings }: Partial<PrivateOptions> = {},
  ): Promise<pb.TableSnapshot> {
    return this.takeSeat({ place: { case: "openPrivate", value: { ...settings, game } }, untimed });
  }

  joinPrivate(code: string): Promise<pb.TableSnapshot> {
    return this.takeSeat({ place: { case: "code", value: code } });
  }

  /** Makes `table` one that you do not sit at: a room's, one by its number, or a private one by its code. */
  async watch(where: string | number | { code: string }): Promise<void> {
    const place = typeof where === "object" ? ({ case: "code", value: where.code } as const) : placeOf(where);
    await this.request({ case: "watch", value: { place: { place } } });
  }

  async addBot(options: BotOptions = {}): Promise<void> {
    await this.request(addingBot(options));
  }

  async removeBot(seat: number): Promise<void> {
    await this.request({ case: "removeBot", value: { seat } });
  }

  /** Seats bots until the table is full, or has this many `players`. */
  async fillWithBots(options: BotOptions & { players?: number } = {}): Promise<void> {
    const wanted = options.players ?? this.seated().room?.seats ?? 0;
    try {
      while (this.seated().seats.length < wanted && !this.seated().game)
        await this.attempt(addingBot(options));
    } catch (error) {
      ignoring(Code.TABLE_FULL, Code.GAME_IN_PROGRESS)(error);
    }
  }

  /** Gets ready, adding random bytes to the draw. It does nothing if the game has begun. */
  async ready(): Promise<void> {
    this.gameOver = false;
    for (let meant = ""; !this.gameOver && !this.seated().game; ) {
      const shown = `hash ${this.table?.status?.seedHash}`;
      if (shown === meant) return;
      meant = shown; // a request that names an earlier seed is refused
      await this.unlessEnded(() => this.link.ready());
    }
  }

  /** Begins a game of Bo Bing. */
  async begin(): Promise<void> {
    this.gameOver = false;
    await this.unlessEnded(() => this.link.begin());
  }

  /** Waits until you may move, and returns the decision's id; or undefined when your game has ended. */
  async decision(): Promise<number | undefined> {
    const { id } = await this.until(() =>
      this.gameOver ? { id: undefined } : this.online ? ownDecision(this.seated()) : undefined,
    );
    if (!id) this.gameOver = false;
    return id;
  }

  /** Some legal answers to your open decision, the most modest first. */
  async hints(): Promise<pb.Hints> {
    const { hints } = this.session;
    if (hints && hints.decisionId === this.table?.decision?.id) return hints;
    return this.query({ case: "getHints", value: {} }, "hints");
  }

  /** Answers a decision. It has one effect, however often the connection breaks meanwhile. */
  async move(move: Move, decisionId: number): Promise<pb.MoveAccepted> {
    const value = { tableId: this.seated().tableId, decisionId, move };
    return this.query({ case: "makeMove", value }, "moveAccepted");
  }

  /** The seconds left for the table's open decision, or undefined if there is no clock or no connection. */
  timeLeft(): number | undefined {
    const toldMs = this.table?.decision?.remainingMs;
    if (toldMs === undefined || !this.online) return undefined;
    return Math.max(0, toldMs - (this.table?.status?.pause ? 0 : Date.now() - this.toldAt)) / 1000;
  }

  async setTrustee(on: boolean): Promise<void> {
    await this.request({ case: "setTrustee", value: { on } });
  }

  async say(text: string): Promise<void> {
    await this.request({ case: "say", value: { text } });
  }

  /** Stands up or stops watching. If that would be an escape, you stay, and it returns the cost to `accept`. */
  async leave(accept?: pb.Quote): Promise<pb.Quote | undefined> {
    for (;;) {
      const result = (await this.attempt({ case: "leave", value: { accept } }))?.result;
      if (result || !this.table) return result?.case === "quote" ? result.value : undefined;
    }
  }

  /** What `verify` needs, for one of the last 50 games whose draw this client saw beforehand. */
  receipt(result: pb.GameResult): Receipt | undefined {
    return receiptOf(this.receipts.load(), result);
  }

  /**
   * Gets ready and plays one game to its end, or the rest of one that is under way. It begins Bo Bing once
   * `beginWith` players are seated; with 0, and at a party, it waits for someone else to.
   */
  async playGame(strategy: Strategy, { beginWith = 2 } = {}): Promise<pb.GameResult> {
    this.gameOver = false;
    const mayPassSoon = ignoring(Code.PAUSED, Code.TOO_FEW_PLAYERS);
    while (!(await this.getGameGoing(beginWith).catch(mayPassSoon))) await pause();
    for (let id = await this.decision(); id; id = await this.decision()) await this.decide(strategy, id);
    return this.lastResult as pb.GameResult;
  }

  private async getGameGoing(beginWith: number): Promise<true> {
    const begun = () => this.gameOver || this.seated().game;
    await this.until(() => this.online || !this.session.identified);
    if (!begun()) await this.ready();
    const room = this.table?.room;
    if (!beginWith || room?.startsWhenReady || room?.party || room?.tournament) return true;
    await this.until(() => begun() || this.seated().seats.length >= beginWith);
    if (!begun()) await this.unlessEnded(() => this.link.begin());
    return true;
  }

  private async decide(strategy: Strategy, id: number): Promise<void> {
    const isOpen = () =>
      this.table?.decision?.id === id && this.table.decision.seats.includes(this.table.yourSeat);
    let chosen = false;
    try {
      const hints = await this.hints();
      if (!isOpen()) return;
      const choosing = strategy(this.seated(), hints);
      const move = await Promise.race([
        choosing,
        this.until(() => chosen || !isOpen()).then(() => undefined),
      ]);
      if (!isOpen()) return;
      if (!move?.game?.case) throw new TypeError("A strategy must return a move, such as hints.moves[0].");
      await this.move(move, id);
    } catch (error) {
      ignoring(Code.STALE_DECISION, Code.NOT_YOUR_TURN, Code.NO_GAME, Code.OUT_OF_GAME, Code.PAUSED)(error);
      if (isOpen()) await pause();
    } finally {
      chosen = true;
    }
  }

  private async takeSeat(value: MessageInitShape<typeof pb.SitSchema>): Promise<pb.TableSnapshot> {
    while (!(await this.attempt({ case: "sit", value })) && !this.table?.yourSeat);
    return this.seated();
  }

  /** Undefined if the reply was lost. The session has resumed by then, so `table` shows what happened. */
  private async attempt(request: Request): Promise<pb.Reply | undefined> {
    try {
      return await this.request(request);
    } catch (error) {
      if (!(error instanceof Interrupted && this.session.identified)) throw error;
      await this.until(() => this.online);
      return undefined;
    }
  }

  private seated(): pb.TableSnapshot {
    if (this.table?.yourSeat) return this.table;
    throw new Refusal(create(pb.ErrorSchema, { code: Code.NOT_SEATED, message: "You have no seat." }));
  }

  private note(event: ClientEvent): void {
    if (event.kind === "synced" || event.kind === "updated") this.toldAt = Date.now();
    if (event.kind === "synced" && seatIn(event.table.lastResult?.game, this.account?.id)) {
      this.lastResult ??= event.table.lastResult;
    }
    if (event.kind === "gameEnded") {
      this.lastResult = event.result;
      this.gameOver = true;
    }
    if (event.kind === "gameEnded" || event.kind === "restricted" || event.kind === "adjusted") {
      this.session.ping({ seenGame: this.lastResult?.game?.id }); // or the next login would tell it again
    }
  }
}

function addingBot({ fast, easy, expert }: BotOptions): Request {
  if (easy && expert) throw new TypeError("A bot is easy or expert, not both.");
  const level = easy ? pb.BotLevel.EASY : expert ? pb.BotLevel.EXPERT : pb.BotLevel.NORMAL;
  return { case: "addBot", value: { level, fast } };
}
