// What can be read from a view of a deal.
import { create } from "@bufbuild/protobuf";
import * as pb from "../../pb";
import { type Counts, countRanks, rankOf, sorted, without } from "../cards/cards";

export type Deal = pb.Doudizhu_View;
export type Action = pb.Doudizhu_Action;

export const DECK = [...Array.from({ length: 52 }, (_, place) => place + 12), 64, 68].flatMap((card) => [
  card,
  card,
]);

export function dealIn(view: pb.GameView | undefined): Deal {
  return view?.game.case === "doudizhu" ? view.game.value : create(pb.Doudizhu_ViewSchema);
}

export function playIn(action: Action | undefined): pb.Doudizhu_Play | undefined {
  return action?.deed.case === "played" ? action.deed.value : undefined;
}

export function isBomb(play: pb.Doudizhu_Play | undefined): boolean {
  return play?.kind === pb.Doudizhu_Kind.BOMB || play?.kind === pb.Doudizhu_Kind.JOKER_BOMB;
}

function playedBy(history: Action[], seat: number): number[] {
  return history.flatMap((action) => (action.seat === seat && playIn(action)?.cards) || []);
}

/** A hand's cards, with those that it played given back. */
export function unplayed(deal: Deal, hand: pb.Doudizhu_Hand): number[] {
  return sorted([...hand.cards, ...playedBy(deal.history, hand.seat)]);
}

/** The landlord; before there is one, the marked seat once all the others have declined; else 0. */
export function kittyHolder(deal: Deal): number {
  const declined = deal.history.filter(({ deed }) => deed.case === "grabbed").length;
  const offered = deal.phase === pb.Doudizhu_Phase.YIELD || declined === deal.hands.length - 1;
  return deal.landlord || (offered ? deal.markedSeat : 0);
}

/** By rank, the cards that are neither played nor in a hand that the viewer can see. */
export function unseen(deal: Deal): Counts {
  const seen = deal.hands.flatMap((hand) => unplayed(deal, hand));
  return countRanks(without(DECK, seen).map(rankOf));
}

/** What a seat did last in this trick, which stays on the table until the next is led. */
export function lastAction({ history }: Deal, seat: number): Action | undefined {
  const playing = history.some(playIn);
  for (let place = history.length - 1; place >= 0; place--) {
    const action = history[place] as Action;
    if (action.endsTrick && place < history.length - 1) break;
    if (playing && typeof action.deed.value === "boolean") break;
    if (action.seat === seat) return action;
  }
  return undefined;
}

/** A finished deal as it stood after this many actions, with all hands open. */
export function position(final: Deal, step: number): Deal {
  const history = final.history.slice(0, step);
  const settled = history.some(({ deed }) => deed.case === "yielded" || deed.value === true);
  const deal: Deal = {
    ...final,
    history,
    phase: pb.Doudizhu_Phase.UNSPECIFIED,
    landlord: settled ? final.landlord : 0,
    yielder: settled ? final.yielder : 0,
    open: settled && final.open,
  };
  deal.hands = final.hands.map((hand) => {
    const dealt = without(unplayed(final, hand), hand.seat === kittyHolder(final) ? final.kitty : []);
    const held = hand.seat === kittyHolder(deal) ? [...dealt, ...final.kitty] : dealt;
    const cards = sorted(without(held, playedBy(history, hand.seat)));
    return { ...hand, cards, count: cards.length };
  });
  return deal;
}
