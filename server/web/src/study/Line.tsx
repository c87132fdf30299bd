import type * as pb from "teahouse-client/pb";
import { Cards, cardsOf } from "../games/cards/Card";
import type { NameOf } from "../games/display";
import { t } from "../i18n";

export function Ranks({ ranks }: { ranks: number[] }) {
  return ranks.length ? <Cards cards={cardsOf(ranks)} played /> : <b>{t.doudizhu.pass}</b>;
}

/** The others' passes are left out, unless the line begins with one. */
export function Line({ plies, nameOf }: { plies: pb.Ply[]; nameOf: NameOf }) {
  return (
    <ol class="line">
      {plies.map(
        ({ seat, ranks }, place) =>
          (ranks.length > 0 || seat === plies[0]?.seat) && (
            <li key={place} class={seat === plies[0]?.seat ? "own" : ""}>
              <bdi class="one-line">{nameOf(seat)}</bdi>
              <Ranks ranks={ranks} />
            </li>
          ),
      )}
    </ol>
  );
}
