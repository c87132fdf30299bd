// Prizes, rolls and deeds in the reader's language.

import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import type { NameOf } from "../display";
import { giftName, inFinal } from "./offer";
import { isClaim, offered, type Prize, positionAt, prizesIn, rollOf } from "./position";

export function prizeName(prize: Prize): string {
  return inFinal() && prize === "zhuangyuan" ? t.party.final : t.bobing.prizes[prize];
}

export const championTitle = () => (inFinal() ? t.party.final : t.bobing.champion);

export function prizeList(cakes: pb.Bobing_Cakes | undefined): string {
  return t.common.list(
    prizesIn(cakes).map(
      ([prize, count]) => (giftName(prize) || prizeName(prize)) + (count > 1 ? ` ×${count}` : ""),
    ),
  );
}

export function rollName({ kind, rank }: { kind: pb.Bobing_Kind; rank: number }): string {
  const name = t.bobing.rolls[pb.Bobing_Kind[kind] as keyof typeof t.bobing.rolls] ?? "";
  return rank ? t.bobing.ranked(name, rank) : name;
}

export function outName(out: pb.Bobing_Out): string {
  return t.bobing.out[pb.Bobing_Out[out] as keyof typeof t.bobing.out] ?? t.bobing.out.SIX_BLACK;
}

/** What the roll at this place in the history did for its roller; empty if nothing. */
export function consequence(view: pb.Bobing_View, index: number, nameOf: NameOf): string {
  const deed = view.history[index];
  const roll = rollOf(deed);
  if (!deed || !roll || roll.kind === pb.Bobing_Kind.NOTHING) return "";
  if (roll.kind === pb.Bobing_Kind.SIX_BLACK) return t.bobing.goesOut;
  if (prizesIn(deed.won).length) return t.bobing.wins(prizeList(deed.won));
  if (!isClaim(roll))
    return offered(view).some((prize) => prize !== "zhuangyuan") ? t.bobing.noneLeft : t.bobing.onlyClaims;
  const [before, after] = [positionAt(view, index), positionAt(view, index + 1)];
  if (before.settled) return t.bobing.alreadySettled;
  if (after.leader !== deed.seat) return t.bobing.behind(nameOf(after.leader));
  if (before.leader === deed.seat) return t.bobing.stillLeads;
  return before.leader ? t.bobing.overtakes(nameOf(before.leader)) : t.bobing.takesLead;
}

export function narrate(view: pb.Bobing_View, index: number, nameOf: NameOf): string {
  const deed = view.history[index];
  if (!deed) return "";
  const { what, seat } = deed;
  const name = nameOf(seat);
  switch (what.case) {
    case "rolled":
      return t.bobing.rolled(
        name,
        what.value.dice.join(" "),
        rollName(what.value),
        consequence(view, index, nameOf),
      );
    case "skipped":
      return t.bobing.skipped(name);
    case "joined":
    case "returned":
      return t.bobing.joined(name);
    case "wentOut":
      return t.bobing.wentOut(name, outName(what.value));
    default:
      return "";
  }
}

/** Keeps a name that is written right to left from reordering the sentence around it, as <bdi> does. */
export function isolated(nameOf: NameOf): NameOf {
  return (seat) => (/[\u0590-\u08ff]/.test(nameOf(seat)) ? `\u2068${nameOf(seat)}\u2069` : nameOf(seat));
}
