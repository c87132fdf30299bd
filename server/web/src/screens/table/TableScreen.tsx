import { useEffect, useState } from "preact/hooks";
import { ignoring, seatAt } from "teahouse-client";
import { gameOf } from "teahouse-client/internal/games/index";
import * as pb from "teahouse-client/pb";
import { go } from "../../browser/router";
import { ask, session, useSessionEvent } from "../../client";
import { own, partyTable } from "../../games/bobing/offer";
import type { Display } from "../../games/display";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { namesIn, roomName } from "../../i18n/names";
import { GameRules, Later, parts } from "../../later";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { LanguageButton, SoundButton } from "../../ui/Preferences";
import { Sheet } from "../../ui/Sheet";
import { nameOfTable, OwnWinnings } from "../party/Guest";
import { peopleSeated, ReportButton } from "../Report";
import { BetweenGames, Invitation } from "./BetweenGames";
import { Chat } from "./Chat";
import { LeaveButton } from "./LeaveButton";
import { RunningScores } from "./RunningScores";
import "./table.css";

export function TableScreen({ table }: { table: pb.TableSnapshot }) {
  const display = DISPLAYS[table.room?.game ?? ""];
  const ended = useJustEnded(display);
  const inTournament = Boolean(table.room?.tournament);
  const Awaited = !inTournament && parts.tournament?.Awaited;
  const waiting = useWaitingForOthers(table);
  const [view, info] = table.view && !waiting ? [table.view, table.game] : [ended?.view, ended?.game];
  const name = partyTable()
    ? [nameOfTable(), own.party?.setup?.name].filter(Boolean).join(" · ")
    : roomName(table.room);
  const title = table.code ? t.table.privateTable(table.code) : name;
  return (
    <div class="table-screen">
      <header class="top-bar">
        <LeaveButton />
        {inTournament ? (
          <Later name="tournament">{({ Bar }) => <Bar table={table} />}</Later>
        ) : (
          <h1 class="grow one-line">{table.yourSeat ? title : `${t.table.watching} · ${title}`}</h1>
        )}
        {view && table.status?.forNothing && <span class="for-nothing">{t.table.forNothing}</span>}
        <TrusteeButton table={table} />
        <Chat />
        <Menu table={table} display={display} />
      </header>
      {Awaited && <Awaited />}
      <main class="table-body">
        {!display ? (
          <p class="panel">{t.table.unknownGame}</p>
        ) : view && info ? (
          <>
            <display.Play key={info.id} table={table} view={view} info={info} />
            <p class="for-screen-readers" aria-live="polite">
              {latestMove(display, view, info)}
            </p>
          </>
        ) : inTournament ? (
          <Later name="tournament">{({ Break }) => <Break table={table} />}</Later>
        ) : (
          <BetweenGames table={table} display={display} />
        )}
      </main>
    </div>
  );
}

/** The result of a game that ended before the player's eyes, until its last move has been seen. */
function useJustEnded(display: Display | undefined): pb.GameResult | undefined {
  const [result, setResult] = useState<pb.GameResult>();
  useSessionEvent((event) => {
    if (event.kind === "synced") setResult(undefined);
    if (event.kind !== "updated") return;
    for (const { kind } of event.update.events) {
      const played = kind.case === "result" && kind.value.ending === pb.Ending.PLAYED;
      if (played && !kind.value.game?.duplicate) setResult(kind.value);
    }
  });
  useEffect(() => {
    const timer = result && setTimeout(() => setResult(undefined), display?.endingMs(result));
    return () => clearTimeout(timer);
  }, [result, display]);
  return result;
}

const LAST_MOVE_MS = 1500;

/** In a tournament: this table has finished its deal, and its last move has been seen. */
function useWaitingForOthers({ status, game }: pb.TableSnapshot): boolean {
  const finished = status?.heldScores.length ? game?.id : undefined;
  const [seen, setSeen] = useState(finished);
  useEffect(() => {
    const timer = setTimeout(() => setSeen(finished), LAST_MOVE_MS);
    return () => clearTimeout(timer);
  }, [finished]);
  return finished !== undefined && seen === finished;
}

function latestMove(display: Display, view: pb.GameView, info: pb.GameInfo): string {
  const length = gameOf(view)?.historyLength(view);
  return length ? display.narrate(view, length - 1, namesIn(info)) : "";
}

function TrusteeButton({ table }: { table: pb.TableSnapshot }) {
  const seat = seatAt(table, table.yourSeat);
  if (!seat || !table.game || table.status?.heldScores.length) return null;
  if (table.room?.tournament && table.status?.autoPlay) return null;
  const toggle = () =>
    ask({ case: "setTrustee", value: { on: !seat.trustee } }).catch(ignoring(pb.ErrorCode.NO_GAME));
  return (
    <Button look={seat.trustee ? "gold trustee-on" : "quiet"} onPress={toggle}>
      {seat.trustee ? t.table.trusteeOff : t.table.trustee}
    </Button>
  );
}

function Menu({ table, display }: { table: pb.TableSnapshot; display: Display | undefined }) {
  const [open, setOpen] = useState<"menu" | "rules" | "invite" | "winnings">();
  const close = () => setOpen(undefined);
  return (
    <>
      <Button look="quiet" label={t.table.menu} onPress={() => setOpen("menu")}>
        <Icon name="menu" />
      </Button>
      {open === "menu" && (
        <Sheet title={t.table.menu} onClose={close}>
          <RunningScores scores={table.status?.runningScores ?? []} />
          {partyTable() > 0 && <Button onPress={() => setOpen("winnings")}>{t.party.winnings}</Button>}
          {partyTable() > 0 && session.account?.admin && (
            <Button
              onPress={() => {
                close();
                go("organise");
              }}
            >
              {t.party.organise}
            </Button>
          )}
          <Button onPress={() => setOpen("rules")}>{t.table.rules}</Button>
          {!table.room?.tournament && <Button onPress={() => setOpen("invite")}>{t.table.invite}</Button>}
          <ReportButton names={peopleSeated()} />
          {display?.Preferences && <display.Preferences />}
          <SoundButton />
          <LanguageButton />
        </Sheet>
      )}
      {open === "rules" && display && (
        <Sheet title={display.text().title} onClose={close}>
          <GameRules id={table.room?.game ?? ""} />
        </Sheet>
      )}
      {open === "winnings" && (
        <Sheet title={t.party.winnings} onClose={close}>
          <OwnWinnings bare />
        </Sheet>
      )}
      {open === "invite" && (
        <Sheet title={t.table.invite} onClose={close}>
          <Invitation table={table} />
        </Sheet>
      )}
    </>
  );
}
