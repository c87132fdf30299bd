import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { explain } from "../i18n/explain";
import { offerRemedy } from "./remedy";
import { toast } from "./toasts";

/** Runs one action at a time, so that a tap sent twice acts once. A failure goes to `report`. */
export function useAction(report = (problem: unknown) => toast(explain(problem))) {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  async function run(action: () => unknown): Promise<void> {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await action();
    } catch (problem) {
      if (!offerRemedy(problem, () => run(action))) report(problem);
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return { run, busy };
}

/** A second tap this soon is part of the first, even if the server has answered between them. */
const DOUBLE_TAP_MS = 300;

interface Props {
  /** If it returns a promise, further taps are ignored until that settles. */
  onPress(): unknown;
  children: ComponentChildren;
  /** "primary", "gold" or "quiet", and any class of the screen's own. */
  look?: string;
  label?: string;
  disabled?: boolean;
}

export function Button({ onPress, children, look = "", label, disabled }: Props) {
  const { run, busy } = useAction();
  const lastRequest = useRef(-DOUBLE_TAP_MS);
  function press({ timeStamp }: MouseEvent) {
    if (timeStamp - lastRequest.current < DOUBLE_TAP_MS) return;
    run(() => {
      const outcome = onPress();
      if (outcome instanceof Promise) lastRequest.current = timeStamp;
      return outcome;
    });
  }
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={label}
      aria-busy={busy}
      disabled={disabled}
      onClick={press}
    >
      {children}
    </button>
  );
}
