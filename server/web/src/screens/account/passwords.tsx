import { useState } from "preact/hooks";
import { ErrorCode } from "teahouse-client/pb";
import { back, replaceRoute } from "../../browser/router";
import { ask, connection, logIn, loginKey, session } from "../../client";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { LanguageButton } from "../../ui/Preferences";
import { toast } from "../../ui/toasts";
import { Splash } from "./Welcome";

function Name({ initial }: { initial?: string }) {
  return (
    <label>
      {t.account.name}
      <input name="username" required maxLength={64} autocomplete="username" defaultValue={initial} />
    </label>
  );
}

export function Password({ kind, label }: { kind: "current" | "new"; label: string }) {
  return (
    <label>
      {label}
      <input name={kind} type="password" required maxLength={256} autocomplete={`${kind}-password`} />
    </label>
  );
}

export function LogIn() {
  const [displacesGuest] = useState(session.account?.registered === false);
  async function submit(field: (name: string) => string) {
    const value = { name: field("username").trim(), password: field("current") };
    await logIn({ method: { case: "password", value } });
    back();
  }
  return (
    <Page title={t.account.logIn}>
      {displacesGuest && <p class="problem">{t.account.guestAtRisk}</p>}
      {connection.refusal?.code === ErrorCode.BANNED && <p class="problem">{t.account.bannedAtRisk}</p>}
      <Form action={t.account.logIn} onSubmit={submit}>
        <Name />
        <Password kind="current" label={t.account.password} />
      </Form>
      <p class="faint">{t.account.forgotten}</p>
      <p class="faint">{t.account.noPassword}</p>
    </Page>
  );
}

/** "#/login/CODE/password", from an admin. The code is spent only with a password that the server takes. */
export function NewPassword({ code }: { code: string }) {
  async function submit(field: (name: string) => string) {
    await logIn({ method: { case: "code", value: { code, key: loginKey(), newPassword: field("new") } } });
    toast(t.account.passwordSaved);
    replaceRoute();
  }
  return (
    <Splash>
      <p>{t.account.resetAdvice}</p>
      {session.account?.registered === false && <p class="problem">{t.account.guestAtRisk}</p>}
      <Form action={t.account.saveAndLogIn} onSubmit={submit}>
        <Password kind="new" label={t.account.newPassword} />
      </Form>
      <footer class="row">
        <Button look="quiet" onPress={() => replaceRoute()}>
          {t.common.cancel}
        </Button>
        <LanguageButton look="quiet" />
      </footer>
    </Splash>
  );
}

export function Register() {
  return (
    <Page title={t.account.register}>
      <p class="faint">{t.account.registerAdvice}</p>
      <RegisterForm onDone={back} />
    </Page>
  );
}

export function RegisterForm({ onDone }: { onDone(): void }) {
  async function submit(field: (name: string) => string) {
    const name = field("username").trim();
    const value = { name: name === session.account?.name ? "" : name, password: field("new") };
    await ask({ case: "register", value });
    toast(t.account.passwordSaved);
    onDone();
  }
  return (
    <Form action={t.account.register} onSubmit={submit}>
      <Name initial={session.account?.name} />
      <Password kind="new" label={t.account.newPassword} />
    </Form>
  );
}

export function ChangePassword() {
  async function submit(field: (name: string) => string) {
    await ask({
      case: "changePassword",
      value: { oldPassword: field("current"), newPassword: field("new") },
    });
    toast(t.account.passwordSaved);
    back();
  }
  return (
    <Page title={t.account.changePassword}>
      <p class="faint">{t.account.changeAdvice}</p>
      <Form action={t.account.changePassword} onSubmit={submit}>
        <Password kind="current" label={t.account.oldPassword} />
        <Password kind="new" label={t.account.newPassword} />
      </Form>
    </Page>
  );
}
