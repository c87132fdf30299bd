import { session } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import * as pb from "../../pb";
import { seatIn } from "../../session/snapshot";

/** How a game of any kind ended. */
export function Outcome({ result }: { result: pb.GameResult }) {
  const display = DISPLAYS[result.view?.game.case ?? ""];
  if (result.ending === pb.Ending.VOID) return <p class="centred">{t.table.voidGame}</p>;
  if (!display) return <p class="centred">{t.table.unknownGame}</p>;
  return (
    <>
      {result.forNothing && <p class="for-nothing">{t.table.wasForNothing}</p>}
      <display.Result result={result} seat={seatIn(result.game, session.account?.id)} />
    </>
  );
}
