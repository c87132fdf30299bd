import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { logIn, loginKey } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import * as pb from "../../pb";
import { Form } from "../../ui/Form";
import { LanguageButton } from "../../ui/Preferences";
import { Link } from "../lobby/Link";

/** The teahouse's door: a moon gate with a bowl of tea. */
export function Splash({ children }: { children?: ComponentChildren }) {
  const games = Object.values(DISPLAYS).map((display) => display.text().title);
  return (
    <main class="door">
      <header>
        <svg viewBox="0 0 64 64" aria-hidden="true" fill="none" stroke="#e9c877" stroke-linecap="round">
          <circle cx="32" cy="32" r="31.5" stroke-width=".6" />
          <circle cx="32" cy="32" r="29" fill="#b3352b" stroke="none" />
          <path d="M15 31h34c0 11-6 16-13 17v2h-8v-2c-7-1-13-6-13-17z" fill="#fbf5e6" stroke="none" />
          <path d="M17 35h30M22 52h20" />
          <path
            class="steam"
            d="M25 26c-4-4 4-5 0-9M32 25c-4-5 4-7 0-13M39 26c-4-4 4-5 0-9"
            stroke-width="1.6"
          />
        </svg>
        <h1>{t.common.appName}</h1>
        <p>{games.join(" · ")}</p>
      </header>
      {children && <div class="panel stack">{children}</div>}
    </main>
  );
}

export function Welcome({ invited }: { invited: boolean }) {
  const [taken, setTaken] = useState(false);
  async function enter(name: string) {
    setTaken(false);
    await logIn({ method: { case: "guest", value: { name, key: loginKey() } } }).catch((problem) => {
      setTaken(problem.error?.code === pb.ErrorCode.NAME_TAKEN);
      throw problem;
    });
  }
  return (
    <Splash>
      <Form
        action={invited ? t.account.enterAndSit : t.account.enter}
        onSubmit={(field) => enter(field("name").trim())}
      >
        <label>
          {t.account.askName}
          <input
            name="name"
            maxLength={64}
            autocomplete="nickname"
            enterKeyHint="go"
            placeholder={t.account.anyName}
          />
        </label>
      </Form>
      {taken && <p class="faint">{t.account.takenAdvice}</p>}
      <footer class="row">
        <Link to={["login"]} look="button quiet">
          {t.account.haveAccount}
        </Link>
        <LanguageButton look="quiet" />
      </footer>
    </Splash>
  );
}
