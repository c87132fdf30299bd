import type * as pb from "../../pb";
import { type Draw, shuffled } from "../../session/draw";
import { sorted, without } from "../cards/cards";
import type { Game } from "../game";
import { DECK, dealIn, kittyHolder, unplayed } from "./view";

const DRAWN = 100;

export const doudizhu: Game = {
  applyAction(view, { game }) {
    if (game.case !== "doudizhu") return;
    const [deal, action] = [dealIn(view), game.value];
    deal.history.push(action);
    const hand = deal.hands.find(({ seat }) => seat === action.seat);
    if (hand && action.deed.case === "played") {
      hand.count -= action.deed.value.cards.length;
      hand.cards = without(hand.cards, action.deed.value.cards);
      deal.toBeat = action;
    }
    if (action.endsTrick) deal.toBeat = undefined;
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
  if (first < 1 || first > seats || deal.hands.length !== seats) return false;
  if (drawerBefore && first !== (drawerBefore % seats) + 1) return false;
  const byChance = drawerBefore === 0 || result.game?.id.endsWith("-1");
  if (byChance && first !== 1 + draw.stream("first-drawer")(seats)) return false;

  const pile = shuffled(DECK, draw.stream("shuffle"));
  const marked = draw.stream("mark")(DRAWN);
  const drawerOf = (place: number) => ((first - 1 + place) % seats) + 1;
  const holder = kittyHolder(deal);
  const due = (seat: number) =>
    pile.filter((_, place) => (place < DRAWN ? drawerOf(place) : holder) === seat);
  const same = (some: number[], others: number[]) => `${sorted(some)}` === `${sorted(others)}`;
  return (
    deal.hands.every(
      (hand, place) =>
        hand.seat === place + 1 &&
        hand.count === hand.cards.length &&
        same(unplayed(deal, hand), due(hand.seat)),
    ) &&
    deal.history.every(({ seat }) => seat >= 1 && seat <= seats) &&
    same(deal.kitty, pile.slice(DRAWN)) &&
    deal.markedCard === pile[marked] &&
    deal.markedSeat === drawerOf(marked)
  );
}
