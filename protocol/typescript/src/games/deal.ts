// What can be read from a view of either kind of Dou Dizhu.
import type * as pb from "../pb.js";
import { type Counts, countRanks, rankOf, sorted, without } from "./cards.js";

export type Action = pb.Doudizhu_Action | pb.Classic_Action;

export interface Deal {
  hands: pb.Doudizhu_Hand[];
  kitty: number[];
  landlord: number;
  toBeat?: Action;
  history: Action[];
}

export const ONE_DECK = [...Array.from({ length: 52 }, (_, place) => place + 12), 64, 68];

export function playIn(action: Action | undefined): pb.Doudizhu_Play | pb.Classic_Play | undefined {
  return action?.deed.case === "played" ? action.deed.value : undefined;
}

/** Changes the deal in place. */
export function apply(deal: Deal, action: Action): void {
  deal.history.push(action);
  const hand = deal.hands.find(({ seat }) => seat === action.seat);
  const play = playIn(action);
  if (hand && play) {
    hand.count -= play.cards.length;
    hand.cards = without(hand.cards, play.cards);
    deal.toBeat = action;
  }
  if (action.endsTrick) deal.toBeat = undefined;
}

export function playedBy(history: Action[], seat: number): number[] {
  return history.flatMap((action) => (action.seat === seat && playIn(action)?.cards) || []);
}

/** A hand's cards, with those that it played given back. */
export function unplayed(deal: Deal, hand: pb.Doudizhu_Hand): number[] {
  return sorted([...hand.cards, ...playedBy(deal.history, hand.seat)]);
}

/** By rank, the cards that are neither played nor in a hand that the viewer can see. */
export function unseen(deal: Deal, deck: number[]): Counts {
  const seen = deal.hands.flatMap((hand) => unplayed(deal, hand));
  return countRanks(without(deck, seen).map(rankOf));
}

/** What a seat did last in this trick, which stays on the table until the next is led. */
export function lastAction({ history }: Deal, seat: number): Action | undefined {
  const playing = history.some(playIn);
  for (let place = history.length - 1; place >= 0; place--) {
    const action = history[place] as Action;
    if (action.endsTrick && place < history.length - 1) break;
    if (playing && typeof action.deed.value !== "object") break;
    if (action.seat === seat) return action;
  }
  return undefined;
}

export const sameCards = (some: number[], others: number[]) => `${sorted(some)}` === `${sorted(others)}`;

/** Whether a finished deal's hands and plays add up to the cards due to each seat. */
export function accountsFor(deal: Deal, seats: number, due: (seat: number) => number[]): boolean {
  return (
    deal.hands.length === seats &&
    deal.hands.every(
      (hand, place) =>
        hand.seat === place + 1 &&
        hand.count === hand.cards.length &&
        sameCards(unplayed(deal, hand), due(hand.seat)),
    ) &&
    deal.history.every(({ seat }) => seat >= 1 && seat <= seats)
  );
}
