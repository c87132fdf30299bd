import { useEffect, useReducer } from "preact/hooks";
import { playNotes } from "../browser/sound";
import { connection, session } from "../client";
import { t } from "../i18n";
import { ownDecision } from "../session/snapshot";

const URGENT_S = 5;

/** The time left for the table's open decision, drawn from its deadline. Nothing if it has no clock. */
export function Clock() {
  const [, tick] = useReducer<number, void>((count) => count + 1, 0);
  const { table } = session;
  const frozen = table?.status?.pause ? table.decision?.remainingMs : undefined;
  const left = frozen ?? (connection.deadline === undefined ? undefined : connection.deadline - Date.now());
  const seconds = Math.max(0, Math.ceil((left ?? 0) / 1000));
  const urgent = frozen === undefined && left !== undefined && seconds <= URGENT_S;
  const warn = urgent && seconds > 0 && table !== undefined && ownDecision(table) !== undefined;

  useEffect(() => {
    const timer = setInterval(tick, 200);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => {
    if (warn) playNotes([{ hz: 1200 - 60 * seconds, seconds: 0.06, wave: "square", volume: 0.05 }]);
  }, [warn, seconds]);

  return left === undefined ? null : (
    <span class={urgent ? "clock urgent" : "clock"} role="timer" aria-label={t.common.secondsLeft(seconds)}>
      {seconds}
    </span>
  );
}
