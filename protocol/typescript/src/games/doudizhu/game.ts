import type * as pb from "../../pb.js";
import { type Draw, shuffled } from "../../session/draw.js";
import { accountsFor, apply, sameCards } from "../deal.js";
import type { Game } from "../game.js";
import { DECK, dealIn, kittyHolder } from "./view.js";

const DRAWN = 100;

export const doudizhu: Game = {
  applyAction(view, { game }) {
    if (game.case === "doudizhu") apply(dealIn(view), game.value);
  },
  historyLength: (view) => dealIn(view).history.length,
  firstDrawer: (view) => dealIn(view).firstDrawer,
  followsDraw,
  lateJoiners: () => 0,
};

function followsDraw(result: pb.GameResult, draw: Draw, drawerBefore: number | undefined): boolean {
  const deal = dealIn(result.view);
  const seats = result.game?.participants.length ?? 0;
  const first = deal.firstDrawer;
  if (first < 1 || first > seats) return false;
  if (drawerBefore && first !== (drawerBefore % seats) + 1) return false;
  const byChance = drawerBefore === 0 || result.game?.id.endsWith("-1");
  if (byChance && first !== 1 + draw.stream("first-drawer")(seats)) return false;

  const pile = shuffled(DECK, draw.stream("shuffle"));
  const marked = draw.stream("mark")(DRAWN);
  const drawerOf = (place: number) => ((first - 1 + place) % seats) + 1;
  const holder = kittyHolder(deal);
  const due = (seat: number) =>
    pile.filter((_, place) => (place < DRAWN ? drawerOf(place) : holder) === seat);
  return (
    accountsFor(deal, seats, due) &&
    sameCards(deal.kitty, pile.slice(DRAWN)) &&
    deal.markedCard === pile[marked] &&
    deal.markedSeat === drawerOf(marked)
  );
}
