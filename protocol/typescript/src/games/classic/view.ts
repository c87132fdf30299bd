// What can be read from a view of a classic game.
import { create } from "@bufbuild/protobuf";
import * as pb from "../../pb.js";
import { type Draw, shuffled } from "../../session/draw.js";
import { sorted, without } from "../cards.js";
import { type Action, ONE_DECK, playedBy, playIn, unplayed } from "../deal.js";

export type Deal = pb.Classic_View;

export const SEATS = 3;
export const MOST_DEALS = 3;
const HAND_SIZE = 17;

export function dealIn(view: pb.GameView | undefined): Deal {
  return view?.game.case === "classic" ? view.game.value : create(pb.Classic_ViewSchema);
}

/** Without the passes of earlier deals. */
export function present(deal: Deal): Deal {
  return { ...deal, history: deal.history.slice(SEATS * (deal.deal - 1)) };
}

export function isBomb(action: Action): boolean {
  return [pb.Classic_Kind.BOMB, pb.Classic_Kind.ROCKET].some((kind) => kind === playIn(action)?.kind);
}

export function bidsIn(history: pb.Classic_Action[]): number[] {
  return history.flatMap(({ deed }) => (deed.case === "bid" ? [deed.value] : []));
}

/** The three hands of the game's deal of this number, and then its kitty. */
export function dealt(draw: Draw, number: number): number[][] {
  const pile = shuffled(ONE_DECK, draw.stream(`classic/${number}`));
  return [0, 1, 2, 3].map((place) => sorted(pile.slice(place * HAND_SIZE, (place + 1) * HAND_SIZE)));
}

/** A finished game as it stood after this many actions. A deal that all passed comes from the draw, if given. */
export function position(final: Deal, step: number, draw: Draw | undefined): Deal {
  const history = final.history.slice(0, step);
  const number = Math.min(final.deal, Math.ceil(step / SEATS) || 1);
  const earlier = number === final.deal ? [] : draw ? dealt(draw, number) : [[], [], [], []];
  const landlord = step >= bidsIn(final.history).length ? final.landlord : 0;
  const doubled = Math.min(final.bid * 2 ** history.filter(isBomb).length, final.cap || Infinity);
  const hands = final.hands.map((hand, place) => {
    const held = without(unplayed(final, hand), hand.seat === final.landlord && !landlord ? final.kitty : []);
    const cards = earlier[place] ?? without(held, playedBy(history, hand.seat));
    return { ...hand, cards, count: cards.length };
  });
  return present({
    ...final,
    history,
    hands,
    landlord,
    deal: number,
    kitty: earlier[SEATS] ?? final.kitty,
    bid: landlord ? final.bid : Math.max(0, ...bidsIn(history)),
    multiplier: step === final.history.length ? final.multiplier : landlord && doubled,
  });
}
