import * as pb from "teahouse-client/pb";
import { Dice } from "../games/bobing/Dice";
import { rollName } from "../games/bobing/names";
import { giftName, inFinal, quantity } from "../games/bobing/offer";
import { PRIZES, type Prize } from "../games/bobing/position";
import { t } from "../i18n";
import { words } from "./words";

const Kind = pb.Bobing_Kind;

type Example = [kind: pb.Bobing_Kind, dice: string];

const CAKES: Example[] = [
  [Kind.ONE_FOUR, "400000"],
  [Kind.TWO_FOURS, "440000"],
  [Kind.FOUR_ALIKE, "222200"],
  [Kind.THREE_FOURS, "444000"],
  [Kind.STRAIGHT, "123456"],
];
const CLAIMS: Example[] = [
  [Kind.FOUR_FOURS, "444400"],
  [Kind.FIVE_ALIKE, "333330"],
  [Kind.FIVE_FOURS, "444440"],
  [Kind.SIX_RED, "444444"],
  [Kind.GOLDEN_FLOWER, "444411"],
];

export function BobingRules() {
  const rules = words().bobing;
  return (
    <div class="stack">
      <p>{inFinal() ? t.bobing.finalRule : rules.cakes}</p>
      {!inFinal() && <Examples examples={CAKES} prizes={PRIZES} />}
      <p>{rules.claims}</p>
      <Examples examples={CLAIMS} />
      {!inFinal() && <p>{rules.end}</p>}
      <Examples examples={[[Kind.SIX_BLACK, "666666"]]} />
    </div>
  );
}

function Examples({ examples, prizes }: { examples: Example[]; prizes?: readonly Prize[] }) {
  const { notes } = words().bobing;
  return (
    <ul class="panel roll-examples">
      {examples.map(([kind, dice], place) => (
        <li key={kind}>
          <p class="row">
            <b class="grow">{rollName({ kind, rank: 0 })}</b>
            <Dice dice={[...dice].map(Number)} />
          </p>
          <p class="faint">
            {notes[Kind[kind] as keyof typeof notes]}
            {prizes?.[place] && ` · ${giftName(prizes[place]) || t.bobing.cake} ×${quantity(prizes[place])}`}
          </p>
        </li>
      ))}
    </ul>
  );
}
