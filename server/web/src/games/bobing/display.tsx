import { t } from "../../i18n";
import type { Display } from "../display";

export const bobingDisplay: Display = {
  text: () => t.bobing,
  Emblem: () => null,
  seatChoices: [3, 4],
  botsFor: (room) => Math.min(3, room.seats - 1),
  Play: () => null,
  endingMs: () => 1000,
  Result: () => null,
  Replay: () => null,
  narrate: () => "",
  Rules: () => null,
};
