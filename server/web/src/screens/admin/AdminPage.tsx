import type { ComponentChildren } from "preact";
import { back } from "../../browser/router";
import { session } from "../../client";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { LanguageButton } from "../../ui/Preferences";
import { Link } from "../lobby/Link";
import "../organiser/organiser.css";
import "./admin.css";

interface Props {
  title: string;
  nav?: ComponentChildren;
  children: ComponentChildren;
}

/** Anyone but an admin is told how to become one. */
export function AdminPage({ title, nav, children }: Props) {
  const { account, identified } = session;
  return (
    <div class="page organiser admin">
      <header class="top-bar">
        <Button look="quiet" label={t.common.back} onPress={back}>
          <Icon name="back" />
        </Button>
        <h1 class="grow one-line">{title}</h1>
        <LanguageButton look="quiet" />
      </header>
      {account?.admin && nav && <nav>{nav}</nav>}
      <main class="page-body">
        <div class="stack">
          {account?.admin ? (
            children
          ) : identified && !account ? (
            <p class="state loading">{t.common.loading}</p>
          ) : (
            <section class="panel stack">
              <p>{staff.admin.notAdmin(account?.name ?? "NAME")}</p>
              <Link to={["login"]} look="button primary">
                {t.account.logIn}
              </Link>
            </section>
          )}
        </div>
      </main>
    </div>
  );
}
