// Routes live after the "#", so the page works under any path, and a code in a link reaches no proxy's log.
import { redraw } from "./redraw";

/** Relative to the players' page. */
export const STAFF_PAGE = "admin";

/** "#/room/bobing-1" is ["room", "bobing-1"]. */
export function route(): string[] {
  const path = location.hash.slice(1).split("?")[0] ?? ""; // messengers add their own queries
  try {
    return path.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** The party's, or a tournament's. */
export const isBigScreenRoute = () => ["screen", "standings"].includes(route()[0] ?? "");

export function href(...parts: (string | number)[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function go(...parts: (string | number)[]): void {
  history.pushState({ inside: true }, "", href(...parts));
  redraw();
}

/** Without adding to the browser's history. */
export function replaceRoute(...parts: (string | number)[]): void {
  history.replaceState(history.state, "", href(...parts));
  redraw();
}

export function back(): void {
  if (history.state?.inside) history.back();
  else replaceRoute();
}

let reloading = false;

export function reloadPage(): void {
  reloading = true;
  location.reload();
}

/** For "beforeunload": the browser asks before it leaves, unless the page itself is reloading. */
export function askBeforeLeaving(event: Event): void {
  if (reloading) return;
  event.preventDefault();
  event.returnValue = true; // for browsers before 2023
}

addEventListener("hashchange", redraw);
