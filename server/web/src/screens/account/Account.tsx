import { useEffect, useState } from "preact/hooks";
import { go, replaceRoute } from "../../browser/router";
import { ask, logOut, session } from "../../client";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { LanguageButton, SoundButton } from "../../ui/Preferences";
import { Sheet } from "../../ui/Sheet";
import { LinkRow } from "../lobby/Link";
import { Standing } from "../records/Profile";
import { DownloadData } from "./DeleteAccount";

export function Account() {
  const [warning, setWarning] = useState(false);
  useEffect(() => {
    ask({ case: "getAccount", value: {} }).catch(() => {}); // until then, the balances last told are shown
  }, []);
  const { account } = session;
  if (!account) return null;
  const leave = () => logOut().then(() => replaceRoute());
  function register() {
    setWarning(false);
    go("register");
  }
  return (
    <Page title={t.account.title}>
      <Standing account={account} />
      <nav class="panel rows">
        {account.registered ? (
          <LinkRow to={["password"]}>{t.account.changePassword}</LinkRow>
        ) : (
          <LinkRow to={["register"]}>
            <div>
              {t.account.register}
              <p class="faint">{t.account.guest}</p>
            </div>
          </LinkRow>
        )}
        <LinkRow to={["move"]}>{t.account.move}</LinkRow>
        <LinkRow to={["player", account.name]}>{t.records.ownProfile}</LinkRow>
        <LinkRow to={["ledger"]}>{t.records.ledger}</LinkRow>
        <LinkRow to={["login"]}>{t.account.otherAccount}</LinkRow>
        <LinkRow to={["delete"]}>{t.account.delete}</LinkRow>
      </nav>
      <DownloadData />
      <div class="halves">
        <SoundButton />
        <LanguageButton />
      </div>
      <Button onPress={account.registered ? leave : () => setWarning(true)}>{t.account.logOut}</Button>
      {warning && (
        <Sheet title={t.account.logOut} onClose={() => setWarning(false)}>
          <p>{t.account.guestAtRisk}</p>
          <Button look="primary" onPress={register}>
            {t.account.registerFirst}
          </Button>
          <Button onPress={leave}>{t.account.logOutAnyway}</Button>
        </Sheet>
      )}
    </Page>
  );
}
