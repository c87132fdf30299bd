// What can be read from a view of a two-deck deal.
import { create } from "@bufbuild/protobuf";
import * as pb from "../../pb.js";
import { sorted, without } from "../cards.js";
import { ONE_DECK, playedBy, unplayed } from "../deal.js";

export type Deal = pb.Doudizhu_View;

export const DECK = ONE_DECK.flatMap((card) => [card, card]);

export function dealIn(view: pb.GameView | undefined): Deal {
  return view?.game.case === "doudizhu" ? view.game.value : create(pb.Doudizhu_ViewSchema);
}

/** The landlord; before there is one, the marked seat once all the others have declined; else 0. */
export function kittyHolder(deal: Deal): number {
  const declined = deal.history.filter(({ deed }) => deed.case === "grabbed").length;
  const offered = deal.phase === pb.Doudizhu_Phase.YIELD || declined === deal.hands.length - 1;
  return deal.landlord || (offered ? deal.markedSeat : 0);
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
