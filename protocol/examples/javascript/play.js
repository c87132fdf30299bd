// One deal against bots, with a lost link on the way. Runs unchanged in a browser and under Node.
import { Link } from "./link.js";
import { differences, isMyMove, KeptTable } from "./table.js";
import { receipt, verify } from "./verify.js";
import { same } from "./wire.js";

// The table moved on, or stopped, while the request was on its way: just look at it again.
const OVERTAKEN = ["STALE_DECISION", "NOT_YOUR_TURN", "NO_GAME", "PAUSED"].map((name) => `ERROR_CODE_${name}`);

export class Player {
  #link;
  #log;
  #kept = new KeptTable();
  #matches = 0;
  #dropped = false;

  constructor(urls, wire, log) {
    this.#log = log;
    this.#link = new Link(urls, wire, { onMessage: (message) => this.#keepTable(message), log });
  }

  get #table() {
    return this.#kept.snapshot;
  }

  /** Plays one deal and leaves. Rejects if the kept table went wrong or the deal does not verify. */
  async play(roomId = "doudizhu-3") {
    try {
      const before = await this.#sit(roomId);
      await this.#ready(before);
      while (!same(this.#table.lastResult?.game.seedHash, before.seedHash)) await this.#step();
      const result = this.#table.lastResult;
      await this.#link.request("getSnapshot");
      this.#log(`The kept table equalled ${this.#matches} fresh snapshots`);
      await verify(result, before);
      const { score } = result.shares.find(({ seat }) => seat === before.seat);
      this.#log(`Deal ${result.game.id} verified: ${result.ending}, score ${score}`);
      await this.#link.request("leave");
    } finally {
      this.#link.close();
    }
  }

  /** Fills a table with bots, and gives what the deal is to be verified against. */
  async #sit(roomId) {
    await this.#link.request("sit", { roomId, alone: true });
    while (this.#table.seats.length < this.#table.room.seats) {
      await this.#link.request("addBot", { fast: true });
    }
    return receipt(this.#table, [...crypto.getRandomValues(new Uint8Array(32))]);
  }

  async #ready({ entropy, seedHash }) {
    try {
      await this.#link.request("ready", { entropy, seedHash });
    } catch (error) {
      // Sent again after a lost link, it may find that its first copy began the deal.
      if (error.code !== "ERROR_CODE_GAME_IN_PROGRESS") throw error;
    }
  }

  async #step() {
    try {
      if (this.#kept.state === "behind") await this.#link.request("getSnapshot");
      else if (isMyMove(this.#table)) await this.#move();
      else await this.#link.nextMessage();
    } catch (error) {
      if (!OVERTAKEN.includes(error.code)) throw error;
    }
  }

  async #move() {
    // The snapshot is only there to check the kept table: a real client has no need of it.
    const [{ hints }] = await Promise.all([this.#link.request("getHints"), this.#link.request("getSnapshot")]);
    const { tableId } = this.#table;
    const [move] = hints.moves;
    const answer = this.#link.request("makeMove", { tableId, decisionId: hints.decisionId, move });
    if (!this.#dropped && (move[move.game].play || move[move.game].passTurn)) {
      this.#dropped = true;
      this.#log("Dropping the link with a move in flight");
      this.#link.drop();
      this.#log(`Sent again, the move was accepted as update ${(await answer).moveAccepted.seq}`);
    }
    await answer;
  }

  #keepTable({ greeting, update, snapshot, reply }) {
    if (greeting?.development) this.#log("This is a development server: players can fix the cards");
    if (reply?.welcome && this.#table && !snapshot) throw new Error("The seat was lost while away");
    if (snapshot && this.#kept.state === "current" && !reply?.welcome) this.#compare(snapshot);
    this.#kept.receive({ snapshot, update });
  }

  #compare(snapshot) {
    const fields = differences(this.#table, snapshot);
    if (fields.length > 0) throw new Error(`At update ${snapshot.seq} the kept table differs in ${fields}`);
    this.#matches += 1;
  }
}
