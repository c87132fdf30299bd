import { session } from "../client";
import { TableScreen } from "./table/TableScreen";

/** Chooses the screen, by the account, the table and the route. */
export function Screens() {
  return session.table ? <TableScreen key={session.table.tableId} table={session.table} /> : <Scaffold />;
}

import { replaceRoute, route } from "../browser/router";
// Temporary, until the lobby exists.
import { logIn, loginKey } from "../client";
import { sit } from "../seating";
import { Form } from "../ui/Form";

function Scaffold() {
  async function enter(name: string) {
    const [, room] = route();
    if (!session.account) await logIn({ method: { case: "guest", value: { name, key: loginKey() } } });
    if (room) await sit({ case: "roomId", value: room });
    replaceRoute();
  }
  return (
    <Form action="Enter" onSubmit={(field) => enter(field("name"))}>
      <input name="name" />
    </Form>
  );
}
