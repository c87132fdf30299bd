import { type Action, playIn } from "teahouse-client/internal/games/deal";
import { type Note, playNotes } from "../../browser/sound";
import { useSessionEvent } from "../../client";
import { FEW_CARDS } from "./Seat";
import type { Variant } from "./variant";

const tune = (pitches: number[], gap: number, rest: Partial<Note> = {}): Note[] =>
  pitches.map((hz, place) => ({ wave: "triangle", ...rest, hz, at: (rest.at ?? 0) + place * gap }));

function notesFor(variant: Variant, action: Action, cardsLeft: number): Note[] {
  const play = playIn(action);
  if (!play)
    return action.deed.case !== "passed" && action.deed.value
      ? tune([392, 523, 659], 0.08)
      : tune([220], 0, { seconds: 0.1 });
  const laid = ["bomb", "rocket"].includes(variant.moment(action) ?? "")
    ? tune([140, 104, 82, 62, 49], 0.04, { wave: "sawtooth", seconds: 0.7, volume: 0.14 })
    : tune([620, 700, 780, 860].slice(0, play.cards.length), 0.04, { seconds: 0.05 });
  const warning =
    cardsLeft > 0 && cardsLeft <= FEW_CARDS ? tune([988, 740, 988], 0.11, { at: 0.3, volume: 0.1 }) : [];
  return [...laid, ...warning];
}

export function useSounds(variant: Variant): void {
  useSessionEvent((event) => {
    if (event.kind !== "updated" || document.hidden) return;
    const { table, update } = event;
    for (const { kind } of update.events) {
      if (kind.case === "action" && kind.value.game.value && "endsTrick" in kind.value.game.value) {
        const action = kind.value.game.value;
        playNotes(
          notesFor(
            variant,
            action,
            variant.dealIn(table.view).hands.find(({ seat }) => seat === action.seat)?.count ?? 0,
          ),
        );
      } else if (kind.case === "result") {
        const lost = kind.value.shares.some(({ seat, won }) => seat === table.yourSeat && !won);
        playNotes(tune(lost ? [440, 392, 294] : [523, 587, 659, 784, 1047], 0.12, { at: 0.3, seconds: 0.4 }));
      }
    }
  });
}
