import { seatAt } from "teahouse-client";
import { session } from "../../client";
import { secondsLeft } from "../../clocks";
import { t } from "../../i18n";
import { useTicking } from "../../ui/Clock";
import { LeaveButton } from "./LeaveButton";

/** The server makes an idle player ready. This counts down to that, and over another screen offers to leave. */
export function AutoStart({ covered = false }: { covered?: boolean }) {
  const { table, readyInMs } = session;
  const seat = table && seatAt(table, table.yourSeat);
  const ms = seat && !seat.ready && !table.game ? readyInMs[seat.number] : undefined;
  return ms === undefined ? null : <Countdown ms={ms} covered={covered} />;
}

function Countdown({ ms, covered }: { ms: number; covered: boolean }) {
  useTicking();
  const text = t.table.autoStart(secondsLeft(ms));
  return covered ? (
    <aside class="row still-seated">
      <p class="grow">{text}</p>
      <LeaveButton />
    </aside>
  ) : (
    <p class="centred auto-start">{text}</p>
  );
}
