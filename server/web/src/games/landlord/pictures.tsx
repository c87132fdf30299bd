import { rankTyped } from "teahouse-client/internal/games/cards";
import { Cards, cardsOf } from "../cards/Card";
import "./landlord.css";

export function cardsFor(letters: string): number[] {
  return cardsOf([...letters].map(rankTyped));
}

export function Emblem({ letters }: { letters: string }) {
  return (
    <span class="ddz-emblem" aria-hidden="true">
      <Cards cards={cardsFor(letters)} />
    </span>
  );
}
