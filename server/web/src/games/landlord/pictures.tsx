import { t } from "../../i18n";
import { Cards, cardsOf } from "../cards/Card";
import { rankTyped } from "../cards/cards";
import "./landlord.css";

function cardsFor(letters: string): number[] {
  return cardsOf([...letters].map(rankTyped));
}

export function Emblem({ letters }: { letters: string }) {
  return (
    <span class="ddz-emblem" aria-hidden="true">
      <Cards cards={cardsFor(letters)} />
    </span>
  );
}

interface Props {
  words: { kinds: string[]; rules: string[][] };
  /** One for each kind of play. */
  examples: string[];
}

export function Rules({ words, examples }: Props) {
  return (
    <div class="ddz ddz-rules stack">
      <p>{t.doudizhu.aim}</p>
      <Cards cards={cardsFor("3456789TJQKA2SX")} />
      <ul>
        {examples.map((letters, place) => (
          <li key={letters} class="row">
            <span class="grow">{words.kinds[place]}</span>
            <Cards cards={cardsFor(letters)} played />
          </li>
        ))}
      </ul>
      {words.rules.map(([title, text]) => (
        <section key={title}>
          <h3>{title}</h3>
          <p>{text}</p>
        </section>
      ))}
    </div>
  );
}
