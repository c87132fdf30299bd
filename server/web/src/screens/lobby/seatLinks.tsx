// Links that lead to a seat, and what to do when the seat is refused.
import { useLayoutEffect } from "preact/hooks";
import { Interrupted, Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { redraw } from "../../browser/redraw";
import { href, replaceRoute, route } from "../../browser/router";
import { session } from "../../client";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { sit, type WatchPlace, watch } from "../../seating";
import { Button } from "../../ui/Button";
import { offerRemedy } from "../../ui/remedy";
import { Sheet } from "../../ui/Sheet";

let refused: { place: WatchPlace; problem: unknown } | undefined;

function linkedPlace(): WatchPlace | undefined {
  const [kind, value] = route();
  if (!value) return undefined;
  if (kind === "room") return { case: "roomId", value };
  if (kind === "join") return { case: "code", value };
  if (kind === "table") return { case: "tableId", value: /^\d{1,9}$/.test(value) ? Number(value) : 0 };
  return undefined;
}

/** Whether the route is such a link. It is followed once, as soon as `ready`. */
export function useSeatLink(ready: boolean): boolean {
  const place = linkedPlace();
  const link = href(...route());
  useLayoutEffect(() => {
    if (ready && place) takeSeat(place).then(() => href(...route()) === link && replaceRoute());
  }, [ready, link]);
  return place !== undefined;
}

function seatedAt({ case: kind, value }: WatchPlace): boolean {
  const { table } = session;
  if (!table?.yourSeat || !kind) return false;
  const own = { roomId: table.room?.id, tableId: table.tableId, code: table.code }[kind];
  return String(own).toUpperCase() === String(value).toUpperCase();
}

/** Never rejects: `SeatRefusal` tells what went wrong. */
export async function takeSeat(place: WatchPlace): Promise<void> {
  dismiss();
  if (seatedAt(place)) return;
  try {
    await sit(place);
  } catch (problem) {
    if (!offerRemedy(problem, () => takeSeat(place))) refused = { place, problem };
    redraw();
  }
}

function dismiss(): void {
  refused = undefined;
  redraw();
}

export function SeatRefusal() {
  if (!refused || seatedAt(refused.place)) {
    refused = undefined;
    return null;
  }
  const { place, problem } = refused;
  const { TABLE_FULL, GAME_IN_PROGRESS, OUT_OF_GAME } = pb.ErrorCode;
  const watchable =
    problem instanceof Refusal && [TABLE_FULL, GAME_IN_PROGRESS, OUT_OF_GAME].includes(problem.error.code);
  function giveUp() {
    dismiss();
    replaceRoute();
  }
  return (
    <Sheet title={t.lobby.cannotSit} onClose={dismiss}>
      <p>{explain(problem)}</p>
      {watchable && (
        <Button look="primary" onPress={() => watch(place).then(dismiss)}>
          {t.lobby.watch}
        </Button>
      )}
      {problem instanceof Interrupted && <Button onPress={() => takeSeat(place)}>{t.common.retry}</Button>}
      <Button onPress={giveUp}>{session.table ? t.lobby.toMyTable : t.lobby.toLobby}</Button>
    </Sheet>
  );
}
