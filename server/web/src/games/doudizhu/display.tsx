import { t } from "../../i18n";
import { Cards, spell } from "../cards/Card";
import { rankTyped, SMALL_JOKER } from "../cards/cards";
import type { Display } from "../display";
import { Play } from "./Play";
import { Replay, Result } from "./Result";
import { deedName } from "./Seat";
import { dealIn } from "./view";
import "./doudizhu.css";

/** One for each kind of play, in the protocol's order. */
const EXAMPLES = ["A", "55", "TTT", "33344", "334455", "777888", "3334447799", "9999", "SSXX"];

function cardsFor(letters: string): number[] {
  return [...letters].map(rankTyped).map((rank, place) => rank * 4 + (rank < SMALL_JOKER ? place % 4 : 0));
}

function Rules() {
  const words = t.doudizhu;
  return (
    <div class="ddz ddz-rules stack">
      <p>{words.aim}</p>
      <Cards cards={cardsFor("3456789TJQKA2SX")} />
      <ul>
        {EXAMPLES.map((letters, place) => (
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

export const doudizhuDisplay: Display = {
  text: () => t.doudizhu,
  Emblem: () => (
    <span class="ddz-emblem" aria-hidden="true">
      <Cards cards={cardsFor("A2X")} />
    </span>
  ),
  seatChoices: [3, 4],
  botsFor: (room) => Math.min(3, room.seats - 1),
  Play,
  endingMs: () => 2000,
  Result,
  Replay,
  narrate(view, index, nameOf) {
    const action = dealIn(view).history[index];
    if (!action) return "";
    const { deed } = action;
    const told = t.doudizhu.told;
    const name = `\u2068${nameOf(action.seat)}\u2069`; // as <bdi> does
    if (deed.case === "played") return told.played(name, deedName(action), spell(deed.value.cards));
    if (deed.case === "grabbed") return (deed.value ? told.grabbed : told.declined)(name);
    if (deed.case === "yielded") return (deed.value ? told.yielded : told.kept)(name);
    return told.passed(name);
  },
  Rules,
};
