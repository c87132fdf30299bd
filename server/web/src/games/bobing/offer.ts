// What is played for at the reader's table: a party's organiser names the prizes.

import type * as pb from "teahouse-client/pb";
import { session } from "../../client";
import { PARTY } from "../../facts";
import { PRIZES, type Prize } from "./position";

/** The party as this guest last heard of it. */
export const own: { party?: pb.Party; refresh?(): Promise<void> } = {};

/** The number of the party's table that the reader sits at or watches; otherwise 0. */
export function partyTable(): number {
  const id = session.table?.room?.id;
  return id?.startsWith(PARTY.room_prefix) ? Number(id.slice(PARTY.room_prefix.length)) : 0;
}

export const inFinal = () => Boolean(session.table?.room?.options.final);

/** The organiser's name for a prize; empty if it has none. */
export function giftName(prize: Prize): string {
  const rank = PRIZES.indexOf(prize) + (inFinal() && prize === "zhuangyuan" ? 2 : 1);
  return (partyTable() && own.party?.setup?.prizes.find((each) => each.rank === rank)?.name) || "";
}

/** How many the table has of a prize when a game begins. */
export function quantity(prize: Prize): number {
  return session.table?.room?.options[`count_${prize}`] ?? PARTY.usual_quantities[PRIZES.indexOf(prize)] ?? 0;
}
