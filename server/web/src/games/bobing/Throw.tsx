import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import type { NameOf } from "../display";
import { Bowl } from "./Bowl";
import { grade } from "./moments";
import { consequence, isolated, narrate, rollName } from "./names";
import { rollOf } from "./position";

/** The bowl with the view's latest dice. */
export function LatestDice({ view, tumbling }: { view: pb.Bobing_View; tumbling?: boolean }) {
  let count = view.history.length;
  while (count > 0 && !rollOf(view.history[count - 1])) count--;
  const dice = rollOf(view.history[count - 1])?.dice ?? view.openingDice;
  return <Bowl dice={dice} throwNumber={count} tumbling={tumbling} />;
}

/** The view's latest deed: who rolled, the roll's name, and what it won. */
export function Caption({ view, nameOf }: { view: pb.Bobing_View; nameOf: NameOf }) {
  const index = view.history.length - 1;
  const deed = view.history[index];
  const roll = rollOf(deed);
  const inText = isolated(nameOf);
  if (!deed || !roll) {
    const sum = view.openingDice.reduce((a, b) => a + b, 0);
    return (
      <div class="roll-caption">
        <p>{deed ? narrate(view, index, inText) : t.bobing.opening(sum, inText(view.firstSeat))}</p>
      </div>
    );
  }
  const outcome = consequence(view, index, inText);
  return (
    <div key={index} class={`roll-caption grade-${grade(deed)}`}>
      <h2>{rollName(roll)}</h2>
      <p class="one-line">
        <bdi>{nameOf(deed.seat)}</bdi>
        {outcome && ` · ${outcome}`}
      </p>
    </div>
  );
}
