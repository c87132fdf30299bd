import type { ComponentChildren } from "preact";
import { go, href } from "../../browser/router";
import { Icon } from "../../ui/Icon";

interface Props {
  to: string[];
  children: ComponentChildren;
}

/** To another screen, whose way back then leads here. */
export function Link({ to, look, children }: Props & { look: string }) {
  function follow(event: MouseEvent) {
    event.preventDefault();
    go(...to);
  }
  return (
    <a class={look} href={href(...to)} onClick={follow}>
      {children}
    </a>
  );
}

export function LinkRow({ to, children }: Props) {
  return (
    <Link to={to} look="row">
      <div class="row grow">{children}</div>
      <Icon name="forward" />
    </Link>
  );
}
