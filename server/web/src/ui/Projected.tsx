import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { Button } from "./Button";
import { LanguageButton } from "./Preferences";
import "./projected.css";

/** The frame of a big screen. Its sizes are in em, a hundredth of the width. */
export function Projected({ look, children }: { look: string; children: ComponentChildren }) {
  const page = document.documentElement;
  return (
    <main class={`big-screen ${look}`}>
      {children}
      <nav class="row">
        <LanguageButton />
        <Button
          onPress={() =>
            document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen?.()
          }
        >
          {t.party.fullScreen}
        </Button>
      </nav>
    </main>
  );
}
