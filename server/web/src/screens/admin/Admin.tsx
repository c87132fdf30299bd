// "#/admin", which may be followed by a tab.
import { replaceRoute } from "../../browser/router";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { Choices } from "../../ui/Choices";
import { Accounts } from "./Accounts";
import { AdminPage } from "./AdminPage";
import { Days } from "./Days";
import { Health, HealthAlert } from "./Health";
import { Invitations } from "./Invitations";
import { Reports } from "./Reports";

const TABS = new Map(
  Object.entries({
    accounts: Accounts,
    reports: Reports,
    days: Days,
    invitations: Invitations,
    server: Health,
  }),
);

export function Admin({ id }: { id: string }) {
  const Tab = TABS.get(id) ?? Accounts;
  const nav = (
    <Choices
      chosen={TABS.has(id) ? id : "accounts"}
      choices={staff.admin.tabs}
      onChoose={(tab) => replaceRoute("admin", tab)}
    />
  );
  return (
    <AdminPage title={t.lobby.admin} nav={nav}>
      {Tab !== Health && <HealthAlert />}
      <Tab />
    </AdminPage>
  );
}
