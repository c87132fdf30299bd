import { onSessionEvent } from "../client";

const BEHIND_MS = 80;
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

let latest = { live: false, at: 0 };

export function motionAllowed(): boolean {
  return !reduced.matches && !document.hidden;
}

/** Whether the table's latest change should be animated: not after a snapshot, nor while catching up. */
export function isLiveChange(): boolean {
  return latest.live;
}

export function noteChange(): void {
  const at = performance.now();
  latest = { live: at - latest.at > BEHIND_MS && motionAllowed(), at };
}

export function trackChanges(): void {
  onSessionEvent((event) => {
    if (event.kind === "synced") latest.live = false;
    if (event.kind !== "updated") return;
    const kinds = event.update.events.map(({ kind }) => kind.case);
    if (kinds.includes("action")) noteChange();
    else if (kinds.includes("game")) latest = { live: motionAllowed(), at: 0 }; // the deal
  });
}
