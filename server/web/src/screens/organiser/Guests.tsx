import { useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { shownName } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { FINAL, tableName } from "../party/party";
import { type Act, AskFirst, OneTimeLink, type TabProps, useSearch } from "./acts";

const seat = ({ accountId }: pb.Party_Guest, table: number): Act => ({
  case: "move",
  value: { accountId, table },
});

/** Those who get no game unless the organiser acts. It stays in sight on every tab. */
export function Latecomers({ party, act }: TabProps) {
  const words = staff.organiser;
  const playing = party.tables.filter((each) => each.status === pb.Party_Status.PLAYING);
  const [emptiest] = playing
    .filter((each) => each.guests < each.seats && each.number !== FINAL)
    .sort((a, b) => a.guests - b.guests);
  const waiting = party.guests.filter((guest) => guest.leftOut);
  return waiting.length ? (
    <section class="panel notice latecomers row tabs" role="status">
      <b>{words.latecomers}</b>
      {waiting.map((guest) => {
        const table = playing.find((each) => each.number === guest.table) ?? emptiest;
        return table ? (
          <Button key={guest.accountId} look="primary" onPress={() => act(seat(guest, table.number))}>
            {words.admit(guest.name, tableName(table))}
          </Button>
        ) : (
          <span key={guest.accountId}>{words.noSeatFor(guest.name)}</span>
        );
      })}
    </section>
  ) : null;
}

export function Guests({ party, act }: TabProps) {
  const words = staff.organiser;
  const [search, matches] = useSearch();
  const [chosenId, choose] = useState(0);
  const chosen = party.guests.find((each) => each.accountId === chosenId);
  const groups = [...party.tables, undefined].flatMap((table) => {
    const title = table ? tableName(table) : words.removed;
    const guests = party.guests.filter(
      (each) =>
        (table ? !each.removed && each.table === table.number : each.removed) && matches(each.name, title),
    );
    return guests.length ? (
      <section class="panel rows" key={table?.number ?? 0} aria-label={title}>
        <header class="row">
          <h2 class="grow">{title}</h2>
          <span class="faint">{table && `${table.guests}/${table.seats}`}</span>
        </header>
        {guests.map(({ accountId, name, online, seated, removed }) => (
          <button type="button" class="row" key={accountId} onClick={() => choose(accountId)}>
            <bdi class="grow">{shownName(name)}</bdi>
            {!seated && !removed && <span class="problem">{words.unseated}</span>}
            <span class={online ? "busy" : "faint"}>{online ? words.online : words.offline}</span>
            <Icon name="forward" />
          </button>
        ))}
      </section>
    ) : (
      []
    );
  });
  return (
    <>
      {search}
      {groups.length ? <div class="columns">{groups}</div> : <p class="state">{words.nobody}</p>}
      {chosen && <GuestSheet party={party} act={act} guest={chosen} onClose={() => choose(0)} />}
    </>
  );
}

function GuestSheet({ party, act, guest, onClose }: TabProps & { guest: pb.Party_Guest; onClose(): void }) {
  const words = staff.organiser;
  const { accountId, name, removed } = guest;
  const [linking, setLinking] = useState(false);
  const finish = (wish: Act) => act(wish).then(onClose);
  return (
    <Sheet title={name} onClose={onClose}>
      {linking ? (
        <OneTimeLink party={party} accountId={accountId} />
      ) : (
        <>
          <h3>{removed ? words.putBack : words.moveTo}</h3>
          <div class="row tabs">
            {party.tables.map((table) => (
              <Button
                key={table.number}
                disabled={guest.seated && table.number === guest.table}
                onPress={() => finish(seat(guest, table.number))}
              >
                {tableName(table)} {table.guests}/{table.seats}
              </Button>
            ))}
          </div>
          <Form
            inline
            action={words.rename}
            onSubmit={(field) => finish({ case: "rename", value: { accountId, name: field("name") } })}
          >
            <input name="name" aria-label={words.newName} placeholder={words.newName} autocomplete="off" />
          </Form>
          {!removed && (
            <div class="row tabs">
              <Button onPress={() => setLinking(true)}>{words.seatLink}</Button>
              <AskFirst
                label={words.remove}
                subject={name}
                warning={words.removeWarning}
                onPress={() => finish({ case: "remove", value: accountId })}
              />
            </div>
          )}
        </>
      )}
    </Sheet>
  );
}
