import type * as pb from "../pb.js";
import { rankOf } from "./cards.js";

/** The cards of your hand that a move plays, as the server would take them. None if it is no play. */
export function cardsOf(table: pb.TableSnapshot, { game: move }: pb.GameMove): number[] {
  const choice = move.value && "choice" in move.value ? move.value.choice : undefined;
  const view = table.view?.game.value;
  if (choice?.case !== "play" || !view || !("hands" in view)) return [];
  const left = [...(view.hands.find(({ seat }) => seat === table.yourSeat)?.cards ?? [])];
  const take = (rank: number) => {
    const place = left.findIndex((card) => rankOf(card) === rank);
    return place < 0 ? [] : left.splice(place, 1);
  };
  return [...choice.value.cards, ...choice.value.ranks.flatMap(take)];
}
