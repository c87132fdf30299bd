import { useState } from "preact/hooks";
import { isLoginKept } from "../../browser/login";
import { session } from "../../client";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Sheet } from "../../ui/Sheet";
import { gamesTold } from "../told";
import { RegisterForm } from "./passwords";

const GAMES_WORTH_KEEPING = 3;

/** Offers a password once a guest account has something to lose, and warns if the browser will forget it. */
export function KeepAccount() {
  const [open, setOpen] = useState(false);
  const kept = isLoginKept();
  if (session.account?.registered || (kept && gamesTold().length < GAMES_WORTH_KEEPING)) return null;
  return (
    <section class="panel stack">
      <p class={kept ? "faint" : "problem"}>{kept ? t.account.keepAdvice : t.account.notKept}</p>
      <Button onPress={() => setOpen(true)}>{t.account.setPassword}</Button>
      {open && (
        <Sheet title={t.account.register} onClose={() => setOpen(false)}>
          <RegisterForm onDone={() => setOpen(false)} />
        </Sheet>
      )}
    </section>
  );
}
