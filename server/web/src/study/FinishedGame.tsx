import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { query, session } from "../client";
import { t } from "../i18n";
import { Loaded } from "../screens/lobby/Loaded";
import { when } from "../screens/records/wording";
import { Outcome, ReviewButton } from "../screens/table/Outcome";
import { Page } from "../ui/Page";
import { DrawCheck } from "./DrawCheck";
import { Replay } from "./Replay";

export async function loadGame(
  id: string,
): Promise<{ result?: pb.GameResult; endedAt?: bigint; reversed?: boolean }> {
  // A private table's games are listed only for their players, and a spectator has the last one already.
  const watched = session.table?.yourSeat === 0 ? session.table.lastResult : undefined;
  if (watched?.game?.id === id) return { result: watched };
  const { entries } = await query(
    { case: "listResults", value: { filter: { case: "gameId", value: id } } },
    "resultList",
  );
  return entries[0] ?? {};
}

export function FinishedGame({ id }: { id: string }) {
  return (
    <Page title={t.records.game(id)}>
      <Loaded key={id} load={() => loadGame(id)}>
        {({ result, endedAt, reversed }) =>
          result && (
            <>
              <section class="panel stack">
                <Outcome result={result} />
                {endedAt && <p class="faint centred">{when(endedAt)}</p>}
                {reversed && <p class="problem centred">{t.records.reversed}</p>}
                <ReviewButton result={result} />
              </section>
              <FromTheStart result={result} />
              {result.seed.length > 0 && <DrawCheck result={result} />}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function FromTheStart({ result }: { result: pb.GameResult }) {
  const [step, setStep] = useState(0);
  return <Replay {...{ result, step, setStep }} />;
}
