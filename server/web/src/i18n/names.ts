import type { NameOf } from "../games/display";
import type * as pb from "../pb";
import { t } from ".";

/** A deleted account is left as "#" and its id, which no name can be. */
export function isDeleted(name: string): boolean {
  return /^#\d+$/.test(name);
}

export function shownName(name: string): string {
  return isDeleted(name) ? t.common.deletedPlayer(name) : name;
}

export interface Player {
  accountId: number;
  name: string;
  declaredBot?: boolean;
}

/** The server's bots are named in the reader's language, and a user's bot is called one. */
export function playerName(player: Player, seat: number): string {
  if (player.declaredBot) return t.common.declaredBot(shownName(player.name));
  return player.accountId ? shownName(player.name) : t.common.bot(seat);
}

export function namesIn(info: pb.GameInfo | undefined): NameOf {
  return (seat) => {
    const player = info?.participants.find((each) => each.seat === seat);
    return player ? playerName(player, seat) : "";
  };
}

export function signed(number: number): string {
  return number > 0 ? `+${number}` : number < 0 ? `−${-number}` : "0";
}
