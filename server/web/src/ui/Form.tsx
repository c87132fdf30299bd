import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { explain } from "../i18n/explain";
import { useAction } from "./Button";

interface Props {
  /** `field` returns what is typed in the input of that name. */
  onSubmit(field: (name: string) => string): unknown;
  /** The submit button's text. */
  action: string;
  children: ComponentChildren;
  /** The button stands beside the inputs, and what was sent is taken out of them. */
  inline?: boolean;
}

/** Its inputs are never rewritten while someone types, and keep their text when the server refuses it. */
export function Form({ onSubmit, action, children, inline }: Props) {
  const [problem, setProblem] = useState<unknown>();
  const { run, busy } = useAction(setProblem);
  function submit(event: Event) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const data = new FormData(form);
    run(async () => {
      setProblem(undefined);
      await onSubmit((name) => String(data.get(name) ?? ""));
      for (const input of inline ? form.querySelectorAll("input") : []) {
        const sent = String(data.get(input.name)); // what has been typed since then stays
        if (input.value.startsWith(sent)) input.value = input.value.slice(sent.length);
      }
    });
  }
  const button = (
    <button type="submit" class="button primary" aria-busy={busy} style={{ flex: "none" }}>
      {action}
    </button>
  );
  return (
    <form class="stack" onSubmit={submit} onKeyDown={keepComposing}>
      {inline ? (
        <div class="row">
          {children}
          {button}
        </div>
      ) : (
        children
      )}
      {problem !== undefined && (
        <p class="problem" role="alert">
          {explain(problem)}
        </p>
      )}
      {!inline && button}
    </form>
  );
}

/** The Enter that confirms Chinese input must not also send the form. Safari tells only by the key code. */
function keepComposing(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
}
