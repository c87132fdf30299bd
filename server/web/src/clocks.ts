// The table's countdowns, drawn from the server's deadlines on a clock that the user cannot set.
import { onSessionEvent, session } from "./client";

let toldAt = 0;
let elapsedMs = 0;

export function trackClocks(): void {
  onSessionEvent(({ kind }) => {
    if (kind === "synced" || kind === "updated") [toldAt, elapsedMs] = [performance.now(), 0];
  });
}

/** They stand still during a pause, and while the server cannot be heard. */
export function clocksRun(): boolean {
  return session.current && !session.table?.status?.pause && !session.status?.storageFailing;
}

/** Of a time that came with the last snapshot or update. */
export function secondsLeft(toldMs: number): number {
  if (clocksRun()) elapsedMs = performance.now() - toldAt;
  return Math.max(0, Math.ceil((toldMs - elapsedMs) / 1000));
}
