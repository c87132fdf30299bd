import { useEffect, useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { href } from "../../browser/router";
import { query } from "../../client";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { linkTo, ShareLink } from "../../ui/ShareLink";
import { Loaded } from "../lobby/Loaded";

export function MoveAccount() {
  const [count, setCount] = useState(0);
  return (
    <Page title={t.account.move}>
      <Loaded key={count} load={() => query({ case: "createLoginCode", value: {} }, "loginCode")}>
        {(answer) => <OneTimeLink answer={answer} />}
      </Loaded>
      <Button look="quiet" onPress={() => setCount(count + 1)}>
        {t.account.newLink}
      </Button>
    </Page>
  );
}

function OneTimeLink({ answer: { code, seconds } }: { answer: pb.LoginCode }) {
  const [left, setLeft] = useState(seconds);
  useEffect(() => {
    const deadline = Date.now() + 1000 * seconds;
    const timer = setInterval(() => setLeft((deadline - Date.now()) / 1000), 1000);
    return () => clearInterval(timer);
  }, [seconds]);
  if (left <= 0) return <p class="state">{t.account.linkExpired}</p>;
  return (
    <>
      <p>{t.account.moveAdvice(t.common.duration(left))}</p>
      <ShareLink url={linkTo(href("login", code))} />
    </>
  );
}
