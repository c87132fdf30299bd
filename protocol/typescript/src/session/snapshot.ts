// A table's snapshot, kept equal to a fresh one by applying the server's updates to it.
import { gameOf } from "../games/index.js";
import type * as pb from "../pb.js";

/** Changes the snapshot in place. The caller has checked that this update is the next. */
export function applyUpdate(table: pb.TableSnapshot, update: pb.TableUpdate): void {
  for (const event of update.events) applyEvent(table, event);
  table.seq = update.seq;
  table.decision = update.decision;
}

function applyEvent(table: pb.TableSnapshot, { kind }: pb.TableEvent): void {
  const others = (number: number) => table.seats.filter((seat) => seat.number !== number);
  switch (kind.case) {
    case "action":
      if (table.view) gameOf(table.view)?.applyAction(table.view, kind.value);
      break;
    case "seat":
      table.seats = [...others(kind.value.number), kind.value].sort((a, b) => a.number - b.number);
      break;
    case "vacated":
      table.seats = others(kind.value.seat);
      if (kind.value.seat === table.yourSeat) table.yourSeat = 0;
      break;
    case "nameErased":
      for (const player of table.lastResult?.game?.participants ?? []) {
        if (player.accountId === kind.value.accountId) player.name = kind.value.name;
      }
      break;
    case "status":
      table.status = kind.value;
      break;
    case "game":
      table.game = kind.value;
      break;
    case "view":
      table.view = kind.value;
      break;
    case "result":
      table.lastResult = kind.value;
      table.game = table.view = undefined;
      break;
  }
}

/** How to ask for this table again. */
export function placeOf({ code, tableId }: pb.TableSnapshot) {
  return code ? ({ case: "code", value: code } as const) : ({ case: "tableId", value: tableId } as const);
}

export function seatAt(table: pb.TableSnapshot, number: number): pb.Seat | undefined {
  return table.seats.find((seat) => seat.number === number);
}

/** The decision that the viewer may answer now: none while the table is paused. */
export function ownDecision(table: pb.TableSnapshot): pb.Decision | undefined {
  return table.decision?.seats.includes(table.yourSeat) && !table.status?.pause ? table.decision : undefined;
}

/** The seat that an account had in a game; 0 if it took no part. */
export function seatIn(info: pb.GameInfo | undefined, accountId: number | undefined): number {
  return info?.participants.find((each) => each.accountId === accountId)?.seat ?? 0;
}
