// The tournament as it is seen from one of its tables.
import { useLayoutEffect, useState } from "preact/hooks";
import { ownDecision } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { t } from "../i18n";
import { playerName, signed } from "../i18n/names";
import { Outcome, ReviewButton } from "../screens/table/Outcome";
import { Sheet } from "../ui/Sheet";
import { Comparison } from "./Comparison";
import { followed, hasSeatThere, mayDirect, ownEntry, Phase } from "./following";
import { Organiser, PauseButton } from "./Organiser";
import { dealText, progressText, Standings, stateText } from "./Standings";
import { Overview } from "./TournamentPage";
import { words } from "./words";

/** In the top bar. It opens the tournament's page over the table, until it is the player's turn. */
export function Bar({ table }: { table: pb.TableSnapshot }) {
  const { tournament } = followed;
  const [open, setOpen] = useState(false);
  const turn = ownDecision(table)?.id;
  const directs = tournament !== undefined && mayDirect(tournament);
  useLayoutEffect(() => {
    if (turn && !directs) setOpen(false);
  }, [turn]);
  return (
    <>
      <button type="button" class="grow tournament-bar" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <h1 class="one-line">{tournament ? dealText(tournament) : t.lobby.tournaments}</h1>
        <small class="one-line">{tournament && stateText(tournament)}</small>
      </button>
      {open && tournament && (
        <Sheet title={turn ? t.table.yourTurn : tournament.setup.name} onClose={() => setOpen(false)}>
          <Overview tournament={tournament} />
        </Sheet>
      )}
    </>
  );
}

/** At an ordinary table, where an entrant has been passing the time. */
export function Awaited() {
  return hasSeatThere() ? (
    <p class="awaited" role="alert">
      {words().awaited}
    </p>
  ) : null;
}

/** While this table has no cards to play. */
export function Break({ table }: { table: pb.TableSnapshot }) {
  const w = words();
  const { tournament } = followed;
  if (!tournament) return <p class="state loading">{t.common.loading}</p>;
  const { lastResult, status, yourSeat, seats } = table;
  const held = status?.heldScores[yourSeat - 1];
  const others = seats
    .filter(({ number }) => number !== yourSeat)
    .map((seat) => playerName(seat, seat.number));
  const own = ownEntry(tournament);
  const ended = held === undefined && lastResult?.ending === pb.Ending.PLAYED ? lastResult : undefined;
  const struck = tournament.progress.voidTables.includes(own?.table ?? 0);
  const voided = struck || (held === undefined && lastResult?.ending === pb.Ending.VOID);
  // The table's result comes a moment before the comparison.
  const behind = ended && tournament.progress.phase === Phase.PLAYING;
  return (
    <div class="between-games">
      <div class="page-body">
        <div class="stack">
          {!ended && (
            <section class="panel stack centred">
              {held !== undefined && !struck ? (
                <>
                  <h2>{w.ownScore(signed(held))}</h2>
                  <p>{w.othersFirst}</p>
                </>
              ) : voided ? (
                <p>{w.voidHere}</p>
              ) : (
                <>
                  <h2>{own?.table ? `${w.table(own.table)} · ${w.seat(yourSeat)}` : w.seat(yourSeat)}</h2>
                  <p>{w.sitWith(t.common.list(others))}</p>
                </>
              )}
            </section>
          )}
          {!behind && <Comparison tournament={tournament} />}
          <Standings tournament={tournament} />
          {ended && (
            <section class="panel stack">
              <Outcome result={ended} />
              <div class="row">
                <ReviewButton result={ended} />
              </div>
            </section>
          )}
          {mayDirect(tournament) && <Organiser tournament={tournament} />}
        </div>
      </div>
      <footer class="stack">
        <p class="centred" role="status">
          {progressText(tournament)}
        </p>
        {mayDirect(tournament) && tournament.progress.paused && <PauseButton tournament={tournament} />}
      </footer>
    </div>
  );
}
