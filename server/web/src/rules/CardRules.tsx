import { Cards } from "../games/cards/Card";
import { cardsFor } from "../games/landlord/pictures";
import { t } from "../i18n";
import { words } from "./words";

/** One for each kind of play, in the protocol's order. */
const EXAMPLES = {
  classic: "A 55 TTT 7773 77722 56789 334455 777888 33344479 3334447799 555538 55553388 9999 SX".split(" "),
  doudizhu: ["A", "55", "TTT", "33344", "334455", "777888", "3334447799", "9999", "SSXX"],
};

export function CardRules({ game }: { game: keyof typeof EXAMPLES }) {
  return (
    <div class="ddz ddz-rules stack">
      <p>{words().aim}</p>
      <Cards cards={cardsFor("3456789TJQKA2SX")} />
      <ul>
        {EXAMPLES[game].map((letters, place) => (
          <li key={letters} class="row">
            <span class="grow">{t[game].kinds[place]}</span>
            <Cards cards={cardsFor(letters)} played />
          </li>
        ))}
      </ul>
      {words()[game].map(([title, text]) => (
        <section key={title}>
          <h3>{title}</h3>
          <p>{text}</p>
        </section>
      ))}
    </div>
  );
}
