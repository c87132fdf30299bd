import { useEffect } from "preact/hooks";
import { ownDecision, seatAt } from "teahouse-client";
import { playNotes } from "../browser/sound";
import { session } from "../client";
import { clubName } from "../club";
import { t } from "../i18n";

/** Signals the player's turn by a chime, and in the tab's title. */
export function useTurnSignal(): void {
  const { table } = session;
  const own =
    table && session.current && !seatAt(table, table.yourSeat)?.trustee ? ownDecision(table) : undefined;
  const title = own ? `● ${t.table.yourTurn} ${clubName()}` : clubName();
  const turn = own && `${table?.tableId}:${own.id}`;
  // Set while rendering: a hidden tab, which needs it most, may put effects off.
  if (document.title !== title) document.title = title;
  useEffect(() => {
    if (turn) playNotes([{ hz: 784 }, { hz: 1047, at: 0.12, seconds: 0.4 }]);
  }, [turn]);
}
