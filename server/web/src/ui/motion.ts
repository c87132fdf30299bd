import { useRef } from "preact/hooks";
import { useSessionEvent } from "../client";

const BEHIND_MS = 80;
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

export function motionAllowed(): boolean {
  return !reduced.matches && !document.hidden;
}

/** Whether the table's latest change should be animated: not after a snapshot, nor while catching up. */
export function useLiveChange(): boolean {
  const latest = useRef({ live: false, at: 0 });
  useSessionEvent((event) => {
    if (event.kind === "synced") latest.current.live = false;
    if (event.kind === "updated" && event.update.events.some(({ kind }) => kind.case === "action")) {
      const at = performance.now();
      latest.current = { live: at - latest.current.at > BEHIND_MS && motionAllowed(), at };
    }
  });
  return latest.current.live;
}
