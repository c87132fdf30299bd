// State lives in a few plain objects. Whoever changes one calls `redraw`, and the whole page is rendered again.
import { useLayoutEffect, useReducer } from "preact/hooks";

let listener = () => {};

export function redraw(): void {
  listener();
}

/** For the root component. */
export function useRedraws(): void {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    listener = render;
  }, []);
}
