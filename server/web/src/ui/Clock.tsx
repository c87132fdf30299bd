import { useEffect, useReducer } from "preact/hooks";
import { ownDecision } from "teahouse-client";
import { playNotes } from "../browser/sound";
import { session } from "../client";
import { clocksRun, secondsLeft } from "../clocks";
import { t } from "../i18n";

const URGENT_S = 5;

/** Renders its component again several times a second. */
export function useTicking(): void {
  const [, tick] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 200);
    return () => clearInterval(timer);
  }, []);
}

/** The time left for the table's open decision. Nothing if it has no clock. */
export function Clock() {
  useTicking();
  const { table } = session;
  const told = table?.decision?.remainingMs;
  const seconds = secondsLeft(told ?? 0);
  const urgent = clocksRun() && told !== undefined && seconds <= URGENT_S;
  const warn = urgent && seconds > 0 && table !== undefined && ownDecision(table) !== undefined;
  useEffect(() => {
    if (warn) playNotes([{ hz: 1200 - 60 * seconds, seconds: 0.06, wave: "square", volume: 0.05 }]);
  }, [warn, seconds]);

  return told === undefined ? null : (
    <span class={urgent ? "clock urgent" : "clock"} role="timer" aria-label={t.common.secondsLeft(seconds)}>
      {seconds}
    </span>
  );
}
