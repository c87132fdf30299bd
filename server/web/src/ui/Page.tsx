import type { ComponentChildren } from "preact";
import { back } from "../browser/router";
import { t } from "../i18n";
import { Button } from "./Button";
import { Icon } from "./Icon";

/** A screen that scrolls, under a title and a way back. */
export function Page({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="page">
      <header class="top-bar">
        <Button look="quiet" label={t.common.back} onPress={back}>
          <Icon name="back" />
        </Button>
        <h1 class="grow one-line">{title}</h1>
      </header>
      <main class="page-body">
        <div class="stack">{children}</div>
      </main>
    </div>
  );
}
