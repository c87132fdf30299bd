// One deal's results among those who held the same cards.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { go } from "../browser/router";
import { session } from "../client";
import { percent, signed } from "../i18n/names";
import { Link } from "../screens/lobby/Link";
import { Loaded } from "../screens/lobby/Loaded";
import { Button } from "../ui/Button";
import { Choices } from "../ui/Choices";
import { fetchDeal, nameIn, type Tournament } from "./following";
import { words } from "./words";

const SHOWN_AT_FIRST = 8;

export const isVoid = ({ adjustment }: pb.Tournament_Result) => adjustment === pb.Tournament_Adjustment.VOID;

export const adjustmentText = ({ adjustment }: pb.Tournament_Result) =>
  words().adjustments[adjustment - 1] ?? "";

export function DealChoice({
  last,
  chosen,
  onChoose,
}: {
  last: number;
  chosen: number;
  onChoose(deal: number): void;
}) {
  return (
    <select
      aria-label={words().deal(chosen)}
      value={chosen}
      onChange={({ currentTarget }) => onChoose(Number(currentTarget.value))}
    >
      {Array.from({ length: last }, (_, place) => (
        <option key={last - place} value={last - place}>
          {words().deal(last - place)}
        </option>
      ))}
    </select>
  );
}

interface Props {
  tournament: Tournament;
  number: number;
  children(deal: pb.Tournament_Deal): ComponentChildren;
}

/** A deal that has ended. An earlier one is read again if the standings change, as when it is made void. */
export function WithDeal({ tournament, number, children }: Props) {
  const { code, lastDeal, entrants } = tournament;
  if (lastDeal?.number === number) return <>{children(lastDeal)}</>;
  return (
    <Loaded
      key={`${number}/${entrants.map(({ matchpoints }) => matchpoints)}`}
      load={() => fetchDeal(code, number)}
    >
      {children}
    </Loaded>
  );
}

/** The last deal, or an earlier one that is chosen. */
export function Comparison({ tournament }: { tournament: Tournament }) {
  const last = tournament.lastDeal?.number ?? 0;
  const [choice, setChoice] = useState({ last, number: last });
  const number = choice.last === last ? choice.number : last;
  if (!last) return null;
  return (
    <section class="panel stack comparison">
      <div class="row">
        <h3 class="grow">{words().sameCards}</h3>
        <DealChoice last={last} chosen={number} onChoose={(number) => setChoice({ last, number })} />
      </div>
      <WithDeal {...{ tournament, number }}>
        {(deal) => <Direction key={number} {...{ tournament, deal }} />}
      </WithDeal>
    </section>
  );
}

function Direction({ tournament, deal }: { tournament: Tournament; deal: pb.Tournament_Deal }) {
  const w = words();
  const own = deal.results.find(({ accountId }) => accountId === session.account?.id);
  const [chosen, choose] = useState("1");
  const [all, setAll] = useState(false);
  const results = deal.results
    .filter(({ direction }) => direction === (own?.direction ?? Number(chosen)))
    .sort((a, b) => Number(isVoid(a)) - Number(isVoid(b)) || b.score - a.score);
  const shown = results.filter((each, place) => all || place < SHOWN_AT_FIRST || each === own);
  const gameOf = ({ table }: pb.Tournament_Result) => (session.account && deal.gameIds[table - 1]) || "";
  const best = results.find((each) => !isVoid(each));
  const seats = Array.from({ length: tournament.setup.seats }, (_, place) => [place + 1, w.seat(place + 1)]);
  return (
    <>
      {!own && <Choices chosen={chosen} choices={Object.fromEntries(seats)} onChoose={choose} />}
      <ol class="scores">
        {shown.map((each) => {
          const line = (
            <>
              <bdi class="grow one-line">{nameIn(tournament, each)}</bdi>
              <span class="faint">{adjustmentText(each) || w.table(each.table)}</span>
              <span class="figure">{isVoid(each) ? "" : signed(each.score)}</span>
              <b class="share">{percent((100 * each.matchpoints) / deal.top)}</b>
            </>
          );
          return (
            <li key={each.table} aria-current={each === own}>
              {gameOf(each) ? (
                <Link to={["game", gameOf(each)]} look="row">
                  {line}
                </Link>
              ) : (
                <div class="row">{line}</div>
              )}
            </li>
          );
        })}
      </ol>
      {shown.length < results.length && (
        <Button look="quiet" onPress={() => setAll(true)}>
          {w.showAll}
        </Button>
      )}
      {best && gameOf(best) && (
        <Button look="primary" onPress={() => go("game", gameOf(best))}>
          {w.replayBest}
        </Button>
      )}
    </>
  );
}
