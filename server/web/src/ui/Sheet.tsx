import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { Button } from "./Button";
import { Icon } from "./Icon";

interface Props {
  title: string;
  /** Without it, only the sheet's own buttons end it. */
  onClose?(): void;
  children: ComponentChildren;
}

const open: { current?: () => void }[] = [];

/** Returns whether there was one that can be closed. */
export function closeTopSheet(): boolean {
  const close = open[open.length - 1]?.current;
  close?.();
  return close !== undefined;
}

/** A dialog that rises from the foot of a phone's screen. */
export function Sheet({ title, onClose, children }: Props) {
  const sheet = useRef<HTMLDivElement>(null);
  const close = useRef(onClose);
  close.current = onClose;
  useLayoutEffect(() => {
    open.push(close);
    const before = document.activeElement as HTMLElement | null;
    sheet.current?.focus();
    return () => {
      open.splice(open.indexOf(close), 1);
      before?.focus?.();
    };
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation(); // the keys of the screen behind are not meant
    if (event.key === "Escape" && !event.isComposing) onClose?.();
    if (event.key !== "Tab") return;
    const stops = [
      ...(sheet.current?.querySelectorAll<HTMLElement>("a, button:enabled, input, select") ?? []),
    ];
    const [first, last] = event.shiftKey
      ? [stops[stops.length - 1], stops[0]]
      : [stops[0], stops[stops.length - 1]];
    if (event.target === last || event.target === sheet.current) {
      event.preventDefault();
      first?.focus();
    }
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a tap outside is a short cut; the button and Escape do the same
    <div
      class="backdrop"
      onKeyDown={onKeyDown}
      onClick={({ target, currentTarget }) => target === currentTarget && onClose?.()}
    >
      <div class="sheet" role="dialog" aria-modal="true" aria-label={title} tabIndex={-1} ref={sheet}>
        <header class="row">
          <h2 class="grow">{title}</h2>
          {onClose && (
            <Button look="quiet" label={t.common.close} onPress={onClose}>
              <Icon name="close" />
            </Button>
          )}
        </header>
        <div class="stack">{children}</div>
      </div>
    </div>
  );
}
