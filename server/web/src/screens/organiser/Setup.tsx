import { useEffect, useRef } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { randomHex } from "../../browser/random";
import { redraw } from "../../browser/redraw";
import { replaceRoute } from "../../browser/router";
import { save as keep, load } from "../../browser/storage";
import { session } from "../../client";
import { PARTY } from "../../facts";
import { explainError } from "../../i18n/explain";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Form } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { toast } from "../../ui/toasts";
import { rankName, tableName } from "../party/party";
import { AskFirst, refusalIn, type TabProps } from "./acts";

const { usual_quantities: USUAL_QUANTITIES, usual_seats: USUAL_SEATS, most_tables: MOST_TABLES } = PARTY;

const NEW_DOOR_CODE = `${Number.parseInt(randomHex(4), 16) % 1e6}`.padStart(6, "0");

/** Numbers are kept as they were typed. */
function draftOf(setup: pb.Party_Setup | undefined) {
  return {
    name: setup?.name ?? "",
    doorCode: setup?.doorCode ?? NEW_DOOR_CODE,
    pageUrl: setup?.pageUrl ?? session.greeting?.pageUrls[0] ?? "",
    tables: (setup?.tables ?? [{ number: 0, name: "", seats: USUAL_SEATS }]).map(
      ({ number, name, seats }) => ({
        number,
        name,
        seats: `${seats}`,
      }),
    ),
    prizes: USUAL_QUANTITIES.map((usual, place) => {
      const prize = setup?.prizes[place];
      return { rank: place + 1, name: prize?.name ?? "", quantity: `${prize?.quantity ?? usual}` };
    }),
  };
}

/** What has been typed and not saved. It outlives the form, and a reload. */
let unsaved = load<ReturnType<typeof draftOf>>("setup", "sessionStorage");
let refusal: pb.Error | undefined;

export const isUnsaved = () => unsaved !== undefined;

/** What is no whole number becomes one that is too large, so that the server names the field and its range. */
function wholeNumber(typed: string): number {
  const digits = typed.normalize("NFKC").trim();
  return /^\d{1,6}$/.test(digits) ? Number(digits) : 1e6;
}

export function Setup({ party, act }: Partial<TabProps> & Pick<TabProps, "act">) {
  const words = staff.organiser;
  const draft = unsaved ?? draftOf(party?.setup);
  const { tables, prizes } = draft;
  const alert = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    alert.current?.scrollIntoView({ block: "center" });
    document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [refusal]);

  function edit(change: () => unknown) {
    change();
    unsaved = { ...draft };
    keep("setup", unsaved, "sessionStorage");
    redraw();
  }
  function editTables(change: () => unknown) {
    refusal = undefined; // it names a table by its place
    edit(change);
  }
  function addTables(count: number) {
    const seats = tables[tables.length - 1]?.seats ?? `${USUAL_SEATS}`;
    const added = Array.from({ length: Math.min(count, MOST_TABLES - tables.length) });
    editTables(() => tables.push(...added.map(() => ({ number: 0, name: "", seats }))));
  }
  function discard() {
    unsaved = refusal = undefined;
    keep("setup", undefined, "sessionStorage");
    redraw();
  }
  async function save() {
    const sent = unsaved;
    const value = {
      ...draft,
      tables: tables.map((each) => ({ ...each, seats: wholeNumber(each.seats) })),
      prizes: prizes.map((each) => ({ ...each, quantity: wholeNumber(each.quantity) })),
    };
    try {
      await act({ case: "setUp", value });
    } catch (problem) {
      refusal = refusalIn(problem);
      redraw();
      if (!refusal?.field) throw problem;
      return;
    }
    if (unsaved !== sent) return;
    discard();
    toast(words.saved);
    if (!party?.guests.length) replaceRoute("organise", "invite");
  }

  /** `field` is the server's name for it. */
  function input<K extends string>(
    owner: Record<K, string>,
    key: K,
    field: string,
    label: string,
    hint = "",
  ) {
    const numeric = key === "seats" || key === "quantity";
    return (
      <input
        name={field}
        class={numeric ? "number" : ""}
        inputMode={numeric ? "numeric" : undefined}
        autocomplete="off"
        aria-label={label}
        aria-invalid={refusal?.field === field}
        placeholder={hint}
        value={owner[key]}
        onInput={({ currentTarget }) => edit(() => Object.assign(owner, { [key]: currentTarget.value }))}
      />
    );
  }
  /** Why this field, or one in this row, was refused. */
  function why(row: string) {
    return (
      refusal?.field.split(".", 2).join(".") === row && (
        <p class="problem" role="alert" ref={alert}>
          {explainError(refusal)}
        </p>
      )
    );
  }
  const addresses = Object.fromEntries((session.greeting?.pageUrls ?? []).map((url) => [url, url]));

  return (
    <>
      <Form action={words.save} onSubmit={save}>
        <div class="columns">
          <section class="panel stack">
            <h2>{words.partyName}</h2>
            {input(draft, "name", "name", words.partyName, words.partyExample)}
            {why("name")}
            <header class="row">
              <h2 class="grow">{words.tabs.tables}</h2>
              <span class="faint">{words.seats}</span>
            </header>
            {tables.map((table, place) => {
              const row = `tables.${place + 1}`;
              const name = tableName({ number: table.number || place + 1 });
              const hint = table.number ? name : words.tableExample;
              return (
                <div key={row}>
                  <div class="row">
                    <Button
                      look="quiet"
                      label={`${words.removeTable} ${name}`}
                      disabled={tables.length < 2}
                      onPress={() => editTables(() => tables.splice(place, 1))}
                    >
                      <Icon name="close" />
                    </Button>
                    {input(table, "name", `${row}.name`, name, hint)}
                    {input(table, "seats", `${row}.seats`, `${name} ${words.seats}`)}
                  </div>
                  {why(row)}
                </div>
              );
            })}
            {why("tables")}
            <div class="row tabs">
              {[1, 5].map((count) => (
                <Button key={count} disabled={tables.length >= MOST_TABLES} onPress={() => addTables(count)}>
                  {words.addTables(count)}
                </Button>
              ))}
            </div>
            <p class="faint">
              {words.capacity(
                tables.length,
                tables.reduce((sum, each) => sum + (wholeNumber(each.seats) % 1e6), 0),
              )}
            </p>
          </section>
          <section class="panel stack">
            <header class="row">
              <h2 class="grow">{words.tabs.prizes}</h2>
              <span class="faint">{words.perTable}</span>
            </header>
            {[...prizes].reverse().map((prize) => {
              const [row, name] = [`prizes.${prize.rank}`, rankName(prize.rank)];
              return (
                <div key={row}>
                  <div class="row prize">
                    <b>{name}</b>
                    {input(prize, "name", `${row}.name`, `${name} ${words.prize}`, words.prize)}
                    {input(prize, "quantity", `${row}.quantity`, `${name} ${words.count}`)}
                  </div>
                  {why(row)}
                </div>
              );
            })}
            <p class="faint">{words.finalAdvice}</p>
          </section>
          <section class="panel stack">
            <h2>{words.doorCode}</h2>
            {input(draft, "doorCode", "door_code", words.doorCode)}
            {why("door_code") || <p class="faint">{words.doorCodeAdvice}</p>}
          </section>
          <section class="panel stack">
            <h2>{words.address}</h2>
            <Choices
              chosen={draft.pageUrl}
              choices={addresses}
              onChoose={(pageUrl) => edit(() => Object.assign(draft, { pageUrl }))}
            />
            {input(draft, "pageUrl", "page_url", words.address)}
            {why("page_url") || <p class="faint">{words.addressAdvice}</p>}
          </section>
        </div>
      </Form>
      {party && (
        <div class="row tabs">
          <Button disabled={!unsaved} onPress={discard}>
            {words.discard}
          </Button>
          <AskFirst
            label={words.afresh}
            subject={party.setup?.name ?? ""}
            warning={words.afreshWarning}
            onPress={() => act({ case: "startAfresh", value: true })}
          />
        </div>
      )}
    </>
  );
}
