// What this client saw of each draw before it was made, which is what lets it check the game afterwards.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { gameOf } from "../games/index.js";
import type * as pb from "../pb.js";
import { drawOf, tableDigest } from "./draw.js";
import { seatAt } from "./snapshot.js";

const MOST_RECEIPTS = 50;

/** Bytes are in hex. */
export interface Receipt {
  tableId: number;
  /** The table's game before this one; empty for its first. */
  after: string;
  seedHash: string;
  drawerBefore: number;
  seat: number;
  /** The bytes that this client offered, and whether the table has shown that it took them. */
  entropy: string;
  taken: boolean;
  /** Empty until the game begins. */
  gameId: string;
}

/** Returns the receipts, brought up to date with the table. */
export function observe(receipts: Receipt[], table: pb.TableSnapshot, newEntropy: () => string): Receipt[] {
  const { tableId, lastResult, yourSeat: seat } = table;
  const after = lastResult?.game?.id ?? "";
  const seedHash = bytesToHex(table.status?.seedHash ?? new Uint8Array());
  const known = draftFor(receipts, table);
  // Once the server has our bytes, a new hash for the same game is no commitment.
  const stands = known && (known.taken || table.game || (known.seedHash === seedHash && known.seat === seat));
  if (!stands && table.game) return receipts;
  const drawerBefore = (lastResult?.view && gameOf(lastResult.view)?.firstDrawer(lastResult.view)) ?? 0;
  const draft = stands
    ? known
    : { tableId, after, seedHash, drawerBefore, seat, entropy: newEntropy(), taken: false, gameId: "" };
  const shown = table.game?.participants.find((each) => each.seat === seat) ?? seatAt(table, seat);
  const taken = draft.taken || (shown !== undefined && bytesToHex(shown.entropy) === draft.entropy);
  const gameId = table.game?.id ?? "";
  if (stands && taken === known.taken && gameId === known.gameId) return receipts;
  return [...receipts.filter((each) => each !== known), { ...draft, taken, gameId }].slice(-MOST_RECEIPTS);
}

/** The receipt for the table's game in progress, or else for its next. */
export function draftFor(receipts: Receipt[], table: pb.TableSnapshot): Receipt | undefined {
  const after = table.lastResult?.game?.id ?? "";
  const hash = bytesToHex(table.status?.seedHash ?? new Uint8Array());
  // A first game's receipt must match by its hash too: a new database uses the same table numbers again.
  return receipts.find(
    (each) =>
      each.tableId === table.tableId && each.after === after && (after !== "" || each.seedHash === hash),
  );
}

export function receiptOf(receipts: Receipt[], result: pb.GameResult): Receipt | undefined {
  const hash = bytesToHex(sha256(result.seed));
  const { game } = result;
  // A tournament's tables share their seeds, and a stand-in may have been dealt in for the player.
  const satThere = ({ tableId, seat }: Receipt) =>
    !game?.duplicate ||
    (game.id.startsWith(`${tableId}-`) &&
      game.participants.some((each) => each.seat === seat && each.accountId));
  return (
    receipts.find((each) => each.seedHash === hash && satThere(each)) ??
    receipts.find((each) => each.gameId === result.game?.id)
  );
}

/** Each is undefined if it could not be checked. */
interface Checks {
  /** The revealed seed has the result's hash. */
  seed: boolean;
  /** It has the hash that this client saw before the game. */
  seen?: boolean;
  /** This client's bytes went into the draw. */
  ownBytes?: boolean;
  /** Every card or die follows from the seed and the players' bytes. */
  draw?: boolean;
}

export interface Verdict {
  checks: Checks;
  /** The draw was repeated and no check failed, as with any record that a server made up. */
  consistent: boolean;
  /** And the server committed to its seed beforehand, which takes a receipt to know. */
  fair: boolean;
}

export function verify(result: pb.GameResult, receipt?: Receipt): Verdict {
  const checks = check(result, receipt);
  const consistent = checks.draw === true && !Object.values(checks).includes(false);
  return { checks, consistent, fair: consistent && checks.seen === true };
}

function check(result: pb.GameResult, receipt: Receipt | undefined): Checks {
  const { game: info, view } = result;
  const hash = bytesToHex(sha256(result.seed));
  const verdict: Checks = { seed: info !== undefined && hash === bytesToHex(info.seedHash) };
  if (receipt) verdict.seen = hash === receipt.seedHash;
  if (receipt?.taken) {
    const own = info?.participants.find((each) => each.seat === receipt.seat);
    verdict.ownBytes = own !== undefined && bytesToHex(own.entropy) === receipt.entropy;
  }
  const game = gameOf(view);
  if (info && view && game && !info.scripted) {
    const starters = info.participants.slice(0, info.participants.length - game.lateJoiners(view));
    const { duplicate } = info;
    const listed = duplicate?.tableDigests[duplicate.table - 1];
    const added =
      !duplicate || (listed !== undefined && bytesToHex(listed) === bytesToHex(tableDigest(starters)));
    const drawerBefore = duplicate ? 0 : receipt?.drawerBefore;
    verdict.draw = added && game.followsDraw(result, drawOf(result.seed, info, starters), drawerBefore);
  }
  return verdict;
}
