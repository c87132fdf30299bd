import * as pb from "teahouse-client/pb";
import { Dice } from "../../games/bobing/Dice";
import { prizesIn } from "../../games/bobing/position";
import { t } from "../../i18n";
import { shownName } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { FINAL, tableName } from "../party/party";
import { AskFirst, type TabProps } from "./acts";

const { WAITING, PLAYING, FINISHED } = pb.Party_Status;

export function Tables({ party, act }: TabProps) {
  const words = staff.organiser;
  const final = party.tables.find((each) => each.number === FINAL);
  const others = party.tables.filter((each) => each !== final);
  const ready = others.reduce((sum, each) => sum + (each.status === WAITING ? each.guests : 0), 0) > 1;
  const winners = new Set(
    party.games.filter((each) => !each.struck && each.winner).map((each) => each.winner),
  );

  function nextStep(): keyof typeof words.next {
    const playing = party.tables.filter((each) => each.status === PLAYING);
    if (playing.length) return playing.every((each) => each.paused) ? "resume" : "play";
    if (final?.status === WAITING && final.guests > 1) return "beginFinal";
    if (ready) return "begin";
    if (winners.size > 1 && final?.status !== FINISHED) return "seatFinal";
    return others.some((each) => each.status === FINISHED) ? "prizes" : "invite";
  }
  const step = nextStep();
  return (
    <>
      <section class="panel stack" aria-label={words.everyTable}>
        <p>{words.next[step]}</p>
        <div class="row tabs">
          {ready && (
            <Button look="primary" onPress={() => act({ case: "begin", value: 0 })}>
              {words.beginAll}
            </Button>
          )}
          {(step === "seatFinal" || step === "beginFinal") && (
            <Button
              look={final?.guests ? "" : "primary"}
              onPress={() => act({ case: "seatFinal", value: true })}
            >
              {words.seatFinal}
            </Button>
          )}
          {step === "beginFinal" && (
            <Button look="primary" onPress={() => act({ case: "begin", value: FINAL })}>
              {words.beginFinal}
            </Button>
          )}
          <Controls tables={party.tables} number={0} subject={words.everyTable} act={act} />
        </div>
      </section>
      <div class="columns">
        {(final ? [final, ...others] : others).map((table) => (
          <Table key={table.number} party={party} act={act} table={table} />
        ))}
      </div>
    </>
  );
}

interface ControlsProps extends Pick<TabProps, "act"> {
  tables: pb.Party_Table[];
  /** 0 for all. */
  number: number;
  subject: string;
}

function Controls({ tables, number, subject, act }: ControlsProps) {
  const words = staff.organiser;
  const playing = tables.filter((each) => each.status === PLAYING);
  const label = (text: string) => (number ? text : words.all(text));
  const button = (kind: keyof typeof words.acts, applies: boolean) =>
    applies && <Button onPress={() => act({ case: kind, value: number })}>{label(words.acts[kind])}</Button>;
  const some = (flag: "paused" | "autoPlay", is: boolean) => playing.some((each) => each[flag] === is);
  const paused = tables.some((each) => each.paused);
  return (
    <>
      {button("pause", some("paused", false))}
      {button("resume", paused)}
      {button("skip", some("paused", false))}
      {button("finish", some("autoPlay", false))}
      {button("cancelFinish", some("autoPlay", true))}
      {playing.length > 0 && (
        <AskFirst
          label={label(words.stop)}
          subject={subject}
          warning={words.stopWarning}
          onPress={() => act({ case: "stop", value: number })}
        />
      )}
    </>
  );
}

function Table({ party, act, table }: TabProps & { table: pb.Party_Table }) {
  const words = staff.organiser;
  const { number, status, leader, claim } = table;
  const name = tableName(table);
  const paused = table.paused && status !== FINISHED;
  const begin = () => act({ case: "begin", value: number });
  const left = prizesIn(table.stock).reduce((sum, [, count]) => sum + count, 0);
  const all = party.setup?.prizes.slice(0, 6).reduce((sum, each) => sum + each.quantity, 0) ?? 0;
  return (
    <section class="panel stack" aria-label={name}>
      <header class="row">
        <h2 class="grow">{name}</h2>
        <span class="faint">
          {table.guests}/{table.seats}
        </span>
        <b class={`status status-${paused ? 0 : status}`}>
          {words.statuses[paused ? 0 : table.autoPlay ? 4 : status]}
        </b>
      </header>
      {status === PLAYING && (
        <div>
          {number !== FINAL && <progress max={all} value={all - left} />}
          <p class="faint">
            {words.progress(table.rolls, left)} · {t.bobing.turnOf(table.onTurn)}
          </p>
        </div>
      )}
      {claim && (
        <p class="row">
          <span class="grow">
            {status === PLAYING ? t.bobing.leading : words.winner} <bdi class="name">{shownName(leader)}</bdi>
          </span>
          <Dice dice={claim.dice} />
        </p>
      )}
      <div class="row tabs">
        {status === WAITING && (
          <Button disabled={table.guests < 2} onPress={begin}>
            {words.begin}
          </Button>
        )}
        {status === FINISHED && (
          <AskFirst
            label={words.again}
            subject={name}
            warning={number === FINAL ? words.againFinal : words.againWarning}
            onPress={begin}
          />
        )}
        <Controls tables={[table]} number={number} subject={name} act={act} />
      </div>
      {party.games
        .filter((game) => game.table === number)
        .map(({ id, endedAt, struck, lapsed, winner }) => (
          <div class="row faint" key={id}>
            <span class={struck ? "grow struck" : "grow"}>
              {new Date(1000 * Number(endedAt)).toTimeString().slice(0, 5)} ·{" "}
              <bdi>{winner || t.bobing.noChampion}</bdi>
            </span>
            {lapsed ? (
              words.lapsed
            ) : (
              <Button onPress={() => act({ case: "strike", value: { gameId: id, struck: !struck } })}>
                {struck ? words.unstrike : words.strike}
              </Button>
            )}
          </div>
        ))}
    </section>
  );
}
