// The standings on a projector. It never logs in, so it displaces nobody.
import { useEffect, useState } from "preact/hooks";
import { explain } from "../i18n/explain";
import { percent, playerName } from "../i18n/names";
import { Splash } from "../screens/account/Welcome";
import { Projected } from "../ui/Projected";
import { QrCode } from "../ui/ShareLink";
import { followed, isOver, linkOf, type Tournament, takesEntries } from "./following";
import { Podium, progressText, ranked, summary } from "./Standings";
import { words } from "./words";

const ROWS = 12;
const PAGE = 2 * ROWS;
const PAGE_MS = 8000;

export function BigScreen() {
  const { tournament, problem } = followed;
  return tournament ? (
    <Board tournament={tournament} />
  ) : (
    <Splash>{problem ? explain(problem) : null}</Splash>
  );
}

function Board({ tournament }: { tournament: Tournament }) {
  const w = words();
  const [turns, setTurns] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTurns((before) => before + 1), PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  const entrants = ranked(tournament);
  const first = PAGE * (turns % (Math.ceil(entrants.length / PAGE) || 1));
  const { playingTables } = tournament.progress;
  const link = linkOf(tournament);
  return (
    <Projected look="tournament-screen">
      <header class="row">
        <h1 class="grow one-line">{tournament.setup.name}</h1>
        <b>{summary(tournament)}</b>
      </header>
      <div class="row">
        {isOver(tournament) && tournament.lastDeal ? (
          <aside class="stack winners">
            <Podium tournament={tournament} />
          </aside>
        ) : (
          takesEntries(tournament) && (
            <aside class="stack">
              <h2>{w.scan}</h2>
              <QrCode text={link} />
              <b>{w.entrants(entrants.length)}</b>
            </aside>
          )
        )}
        {/* Each line has its place by position, so that it slides there when the standings change. */}
        <ol class={entrants.length > ROWS ? "grow two-columns" : "grow"}>
          {entrants
            .map((each, place) => ({ each, at: place - first }))
            .filter(({ at }) => at >= 0 && at < PAGE)
            .sort((a, b) => a.each.accountId - b.each.accountId)
            .map(({ each, at }) => (
              <li
                key={each.accountId}
                class={each.place && each.place <= 3 ? "row leading" : "row"}
                style={{ top: `${(100 * (at % ROWS)) / ROWS}%`, left: at < ROWS ? 0 : "50.5%" }}
              >
                <span>{each.place || ""}</span>
                <bdi class="grow one-line">{playerName(each, 0)}</bdi>
                {playingTables.includes(each.table) && <small>{w.stillPlaying}</small>}
                {each.place > 0 && <b>{percent(each.percent)}</b>}
              </li>
            ))}
        </ol>
      </div>
      <h2 class="centred">{progressText(tournament)}</h2>
    </Projected>
  );
}
