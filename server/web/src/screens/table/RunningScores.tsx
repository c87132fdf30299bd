import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { shownName, signed } from "../../i18n/names";

/** A private table's scores, added up over its games. */
export function RunningScores({ scores }: { scores: pb.RunningScore[] }) {
  return scores.length ? (
    <section class="panel running-scores">
      <h3>{t.table.runningScore}</h3>
      {scores.map(({ accountId, name, score, games }) => (
        <p class="row" key={name}>
          <bdi class="grow one-line">
            {accountId
              ? shownName(name)
              : name.replace(/^\D*(\d+)$/, (_, seat) => t.common.bot(Number(seat)))}
          </bdi>
          <span class="faint">{t.common.games(games)}</span>
          <b class={score > 0 ? "problem" : ""}>{signed(Number(score))}</b>
        </p>
      ))}
    </section>
  ) : null;
}
