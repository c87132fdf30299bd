// What the organiser can do.
import { useLayoutEffect, useState } from "preact/hooks";
import { redraw } from "../browser/redraw";
import { t } from "../i18n";
import { playerName } from "../i18n/names";
import { Button } from "../ui/Button";
import { Sheet } from "../ui/Sheet";
import { DealChoice, isVoid, WithDeal } from "./Comparison";
import { Confirm } from "./Confirm";
import { direct, followed, mayDirect, nameIn, Phase, Status, stillIn, type Tournament } from "./following";
import { outText } from "./Standings";
import { words } from "./words";

/** Kept here, since the screens that open it come and go with the deals. */
let open: "entrants" | "void" | undefined;

function setOpen(sheet?: typeof open): void {
  open = sheet;
  redraw();
}

export function OrganisersSheet() {
  const w = words();
  const { tournament } = followed;
  useLayoutEffect(() => () => setOpen(), []);
  if (!open || !tournament || !mayDirect(tournament)) return null;
  return (
    <Sheet title={open === "void" ? w.voiding : w.manage} onClose={() => setOpen()}>
      {open === "void" ? <Voiding tournament={tournament} /> : <Entrants tournament={tournament} />}
    </Sheet>
  );
}

export function PauseButton({ tournament: { code, progress } }: { tournament: Tournament }) {
  return (
    <Button
      look={progress.paused ? "gold" : ""}
      onPress={() => direct(code, { case: "paused", value: !progress.paused })}
    >
      {progress.paused ? words().resume : words().pause}
    </Button>
  );
}

export function Organiser({ tournament }: { tournament: Tournament }) {
  const w = words();
  const { code, progress, entrants, setup } = tournament;
  const waiting = progress.phase === Phase.WAITING;
  const asking = entrants.filter(({ status }) => status === Status.ASKING).length;
  return (
    <section class="panel stack">
      <h3>{w.organise}</h3>
      {waiting && (
        <Confirm
          look="primary"
          action={w.begin}
          question={w.beginQuestion(stillIn(tournament).length, progress.offline.length)}
          onConfirm={() => direct(code, { case: "begin", value: true })}
        />
      )}
      {(!waiting || setup.startsAt > 0) && <PauseButton tournament={tournament} />}
      {entrants.length > 0 && (
        <Button look={asking ? "gold" : ""} onPress={() => setOpen("entrants")}>
          {w.manage}
          {asking > 0 && ` (${asking})`}
        </Button>
      )}
      {progress.deal > 0 && <Button onPress={() => setOpen("void")}>{w.voiding}</Button>}
      <Confirm
        look="quiet"
        action={w.end}
        question={w.endQuestion}
        onConfirm={() => direct(code, { case: "end", value: true })}
      />
    </section>
  );
}

/** In an order that stays put under the organiser's finger. */
function Entrants({ tournament: { code, entrants, progress } }: { tournament: Tournament }) {
  const w = words();
  return (
    <ul class="scores">
      {[...entrants]
        .sort((a, b) => a.accountId - b.accountId)
        .map((each) => {
          const [name, value] = [playerName(each, 0), each.accountId];
          return (
            <li key={value} class="row">
              <bdi class="grow one-line">{name}</bdi>
              <span class="faint">
                {outText(each) || (progress.offline.includes(value) && t.table.offline)}
              </span>
              {[Status.ENTERED, Status.ASKING].includes(each.status) && (
                <Confirm
                  action={w.remove}
                  question={w.removeQuestion(name)}
                  onConfirm={() => direct(code, { case: "remove", value })}
                />
              )}
              {![Status.ENTERED, Status.WITHDRAWN].includes(each.status) && (
                <Button look="gold" onPress={() => direct(code, { case: "admit", value })}>
                  {w.admit}
                </Button>
              )}
            </li>
          );
        })}
    </ul>
  );
}

interface TableState {
  table: number;
  names: string[];
  playing: boolean;
  struck: boolean;
  mayCount: boolean;
}

const numbers = (count: number) => Array.from({ length: count }, (_, place) => place + 1);

/** The deal is the one that was chosen, even if the next has begun since. */
function Voiding({ tournament }: { tournament: Tournament }) {
  const { code, progress, entrants, lastDeal } = tournament;
  const [number, choose] = useState(progress.deal);
  const present = numbers(progress.tables).map((table) => ({
    table,
    names: entrants.filter((each) => each.table === table).map((each) => playerName(each, 0)),
    playing: progress.playingTables.includes(table),
    struck: progress.voidTables.includes(table),
    mayCount: false,
  }));
  return (
    <>
      <DealChoice last={progress.deal} chosen={number} onChoose={choose} />
      {number > (lastDeal?.number ?? 0) ? (
        <Tables code={code} deal={number} tables={present} />
      ) : (
        <WithDeal {...{ tournament, number }}>
          {({ results, gameIds }) => {
            const tables = numbers(gameIds.length).map((table) => {
              const own = results.filter((each) => each.table === table);
              const names = own.map((each) => nameIn(tournament, each));
              return {
                table,
                names,
                playing: false,
                struck: own.some(isVoid),
                mayCount: gameIds[table - 1] !== "",
              };
            });
            return <Tables code={code} deal={number} tables={tables} />;
          }}
        </WithDeal>
      )}
    </>
  );
}

function Tables({ code, deal, tables }: { code: string; deal: number; tables: TableState[] }) {
  const w = words();
  const strike = (table: number, undo = false) =>
    direct(code, { case: "void", value: { deal, table, undo } });
  const question = (playing: boolean, table?: number) =>
    `${w.deal(deal)}${table ? ` · ${w.table(table)}` : ""} — ${playing ? w.stopQuestion : w.voidQuestion}`;
  return (
    <>
      <ul class="scores">
        {tables.map(({ table, names, playing, struck, mayCount }) => (
          <li key={table} class="row">
            <div class="grow">
              {w.table(table)}{" "}
              <span class="problem">{struck ? w.adjustments[0] : playing && w.stillPlaying}</span>
              <p class="faint one-line">{t.common.list(names)}</p>
            </div>
            {!struck && (
              <Confirm
                action={w.makeVoid}
                question={question(playing, table)}
                onConfirm={() => strike(table)}
              />
            )}
            {struck && mayCount && <Button onPress={() => strike(table, true)}>{w.unvoid}</Button>}
          </li>
        ))}
      </ul>
      {tables.some(({ struck }) => !struck) ? (
        <Confirm
          action={w.voidAll}
          question={question(tables.some(({ playing }) => playing))}
          onConfirm={() => strike(0)}
        />
      ) : (
        tables.some(({ mayCount }) => mayCount) && <Button onPress={() => strike(0, true)}>{w.unvoid}</Button>
      )}
    </>
  );
}
