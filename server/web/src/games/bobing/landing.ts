// The screen follows the server by at most one tumble, so that nothing is told before the dice land.
import { useLayoutEffect, useReducer, useRef } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { useSessionEvent } from "../../client";
import { isLiveChange } from "../../ui/motion";
import { chime, rattle } from "./moments";
import { rollOf } from "./position";

export const TUMBLE_MS = 550;
/** Dice that have landed lie at least this long. */
const REST_MS = 350;

interface Landing {
  /** The game as far as it has been told. */
  shown: pb.Bobing_View;
  /** The game once the dice now in the air have landed. */
  tumbling?: pb.Bobing_View;
  /** The last roll shown was seen to land. */
  landed: boolean;
  /** This much of the history came in a snapshot, and is no news. */
  known: number;
}

const copy = (view: pb.Bobing_View) => ({ ...view, players: [...view.players], history: [...view.history] });
const startAt = (view: pb.Bobing_View) => ({
  shown: copy(view),
  landed: false,
  known: view.history.length,
  resting: false,
  heard: view.history.length,
  heardAt: -TUMBLE_MS,
  hurried: false,
});

/** Rolls that come faster than dice can tumble are sampled without one, apart from those of `ownSeat`. */
export function useLanding(view: pb.Bobing_View, ownSeat: number): Landing {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  const live = isLiveChange();
  const ref = useRef<Landing & ReturnType<typeof startAt>>();
  useSessionEvent(({ kind }) => {
    if (kind === "synced") ref.current = undefined;
  });
  ref.current ??= startAt(view);
  const state = ref.current;

  const count = view.history.length;
  if (count !== state.heard) {
    const now = performance.now();
    Object.assign(state, { heard: count, heardAt: now, hurried: now - state.heardAt < TUMBLE_MS });
  }
  if (count !== state.shown.history.length && !state.tumbling && !state.resting) {
    const deed = view.history[count - 1];
    if (live && rollOf(deed) && (!state.hurried || deed?.seat === ownSeat)) state.tumbling = copy(view);
    else Object.assign(state, { shown: copy(view), landed: false, resting: state.hurried });
  }

  const { shown, tumbling, resting } = state;
  useLayoutEffect(() => {
    if (!tumbling && !resting) return;
    if (tumbling) rattle();
    function next() {
      if (tumbling) chime(tumbling.history[tumbling.history.length - 1]);
      const change = { shown: tumbling, tumbling: undefined, landed: true, resting: true };
      Object.assign(state, tumbling ? change : { resting: false });
      render();
    }
    const timer = setTimeout(next, tumbling ? TUMBLE_MS : REST_MS);
    return () => clearTimeout(timer);
  }, [state, shown, tumbling, resting]);
  return state;
}
