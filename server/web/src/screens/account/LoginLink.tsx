// "#/login/CODE", which may be followed by another route.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { replaceRoute, route } from "../../browser/router";
import { logIn, loginKey, session } from "../../client";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { Button } from "../../ui/Button";
import { Splash } from "./Welcome";

/** The link's code, which is taken out of the address at once, and a way to forget it. */
export function useLoginCode(): [string, () => void] {
  const [kept, keep] = useState("");
  const [name, second = "", ...rest] = route();
  const code = name === "login" ? second : "";
  useLayoutEffect(() => {
    if (!code) return;
    keep(code);
    replaceRoute(...rest);
  });
  return [code || kept, () => keep("")];
}

export function LoginLink({ code, onDone }: { code: string; onDone(): void }) {
  const [started, setStarted] = useState(false);
  const [problem, setProblem] = useState<unknown>();
  const { account, identified, table } = session;
  const free = account ? account.registered && !table?.yourSeat : !identified;
  function start() {
    setStarted(true);
    logIn({ method: { case: "code", value: { code, key: loginKey() } } }).then(onDone, setProblem);
  }
  useEffect(() => {
    if (free && !started) start();
  });

  if (problem) {
    return (
      <Splash>
        <p role="alert">{explain(problem)}</p>
        <Button look="primary" onPress={onDone}>
          {t.common.ok}
        </Button>
      </Splash>
    );
  }
  if (started || free || !account) return <Splash />;
  return (
    <Splash>
      <p>
        {t.account.loggedInAs}
        <b>
          <bdi>{account.name}</bdi>
        </b>
      </p>
      <p>{account.registered ? t.account.seatAtRisk : t.account.guestAtRisk}</p>
      <Button look="primary" onPress={onDone}>
        {t.account.keep}
      </Button>
      <Button onPress={start}>{t.account.useLink}</Button>
    </Splash>
  );
}
