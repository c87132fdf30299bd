import type * as pb from "teahouse-client/pb";
import type { NameOf } from "../games/display";
import { t } from ".";

/** A deleted account is left as "#" and its id, which no name can be. */
export function isDeleted(name: string): boolean {
  return /^#\d+$/.test(name);
}

export function shownName(name: string): string {
  return isDeleted(name) ? t.common.deletedPlayer(name) : name;
}

/** By account: what to call those who were deleted while this page held games of theirs. */
export const erasedNames = new Map<number, string>();

export interface Player {
  accountId: number;
  name: string;
  declaredBot?: boolean;
}

/** A bot is shown with signs that no name can have: the server's by its seat, and a user's with a mark. */
export function playerName(player: Player, seat: number): string {
  const name = shownName(erasedNames.get(player.accountId) ?? player.name);
  if (player.declaredBot) return t.common.declaredBot(name);
  return player.accountId ? name : t.common.bot(seat);
}

export function namesIn(info: pb.GameInfo | undefined): NameOf {
  return (seat) => {
    const player = info?.participants.find((each) => each.seat === seat);
    return player ? playerName(player, seat) : "";
  };
}

/** The default rooms have Chinese names. An operator's own are shown as they were written. */
export function roomName(room: pb.Room | undefined): string {
  return t.lobby.roomNames[room?.name ?? ""] ?? room?.name ?? "";
}

/** Empty if it costs neither points nor coins. */
export function costOf({ points, coins }: pb.Quote): string {
  return t.common.list(
    [points && t.common.points(points), coins && t.common.coins(coins)].filter((each) => each !== 0),
  );
}

export function signed(number: number): string {
  return number > 0 ? `+${number}` : number < 0 ? `−${-number}` : "0";
}

export const percent = (value: number) => `${value.toFixed(1)}%`;
