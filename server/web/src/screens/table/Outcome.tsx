import { seatIn } from "teahouse-client/internal/session/snapshot";
import * as pb from "teahouse-client/pb";
import { go } from "../../browser/router";
import { session } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";

/** Nothing for one who left, since they were asked. */
export function whyEscaped(cause: pb.EscapeCause | undefined): string {
  if (cause === pb.EscapeCause.TIMEOUTS) return t.table.escapedByTimeouts;
  return cause === pb.EscapeCause.OFFLINE ? t.table.escapedByAbsence : "";
}

/** How a game of any kind ended. */
export function Outcome({ result }: { result: pb.GameResult }) {
  const display = DISPLAYS[result.view?.game.case ?? ""];
  if (result.ending === pb.Ending.VOID) return <p class="centred">{t.table.voidGame}</p>;
  if (!display) return <p class="centred">{t.table.unknownGame}</p>;
  const seat = seatIn(result.game, session.account?.id);
  const why = whyEscaped(result.shares.find((share) => share.seat === seat)?.escapeCause);
  return (
    <>
      {why && <p class="problem">{why}</p>}
      {result.forNothing && <p class="for-nothing">{t.table.wasForNothing}</p>}
      <display.Result result={result} seat={seat} />
    </>
  );
}

export function ReviewButton({ result }: { result: pb.GameResult }) {
  const reviewable = DISPLAYS[result.view?.game.case ?? ""]?.ofSkill && result.ending === pb.Ending.PLAYED;
  return reviewable ? (
    <Button look="primary grow" onPress={() => go("review", result.game?.id ?? "")}>
      {t.table.review}
    </Button>
  ) : null;
}
