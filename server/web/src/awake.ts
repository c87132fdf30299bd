// Telling the server whether anybody is looking. A sleeping phone's browser may keep the connection open and answer
// the server's pings, and the player would then collect timeouts, or be dealt in, as if they were there.
import { onSessionEvent, session } from "./client";

const EVERY_MS = 4000;
const AWAKE_MS = 10_000;
const isPhone = matchMedia("(pointer: coarse)").matches;

function tell(): void {
  const { table } = session;
  if (!table?.yourSeat || session.phase !== "online") return;
  // A computer's hidden tab can still call its player to a game that begins.
  const away = document.hidden && (isPhone || table.game !== undefined);
  session.ping({ awakeMs: away ? 1 : AWAKE_MS });
}

export function sayWhetherAwake(): void {
  setInterval(tell, EVERY_MS);
  document.addEventListener("visibilitychange", tell);
  onSessionEvent(({ kind }) => kind === "synced" && tell());
}
