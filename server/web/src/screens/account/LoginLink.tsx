// "#/login/CODE", which may be followed by another route.
//
// WeChat loads a link before its user can choose "Open in Browser". So the code is spent by a tap, and stays in the
// address until then.
import { useState } from "preact/hooks";
import { replaceRoute, route } from "../../browser/router";
import { logIn, loginKey, session } from "../../client";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { Button } from "../../ui/Button";
import { LanguageButton } from "../../ui/Preferences";
import { Splash } from "./Welcome";

export function linkedLoginCode(): string {
  const [name, code = ""] = route();
  return name === "login" ? code : "";
}

export function LoginLink({ code }: { code: string }) {
  const [started, setStarted] = useState(false);
  const [problem, setProblem] = useState<unknown>();
  const { account, identified, table } = session;
  const goOn = () => replaceRoute(...route().slice(2));
  function start() {
    setStarted(true);
    logIn({ method: { case: "code", value: { code, key: loginKey() } } }).then(goOn, setProblem);
  }

  if (problem) {
    return (
      <Splash>
        <p role="alert">{explain(problem)}</p>
        <Button look="primary" onPress={goOn}>
          {t.common.ok}
        </Button>
      </Splash>
    );
  }
  if (started || (identified && !account)) return <Splash />;
  if (!account || (account.registered && !table?.yourSeat)) {
    return (
      <Splash>
        <p>{t.account.linkAdvice}</p>
        <Button look="primary" onPress={start}>
          {t.account.logInHere}
        </Button>
        <LanguageButton look="quiet" />
      </Splash>
    );
  }
  return (
    <Splash>
      <p>
        {t.account.loggedInAs}
        <b>
          <bdi>{account.name}</bdi>
        </b>
      </p>
      <p>{account.registered ? t.account.seatAtRisk : t.account.guestAtRisk}</p>
      <Button look="primary" onPress={goOn}>
        {t.account.keep}
      </Button>
      <Button onPress={start}>{t.account.useLink}</Button>
    </Splash>
  );
}
