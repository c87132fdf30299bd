// Telling a player what happened while the page was closed, hidden or offline, and why they lost a seat.

import type { SessionEvent } from "teahouse-client";
import { gameOf } from "teahouse-client/internal/games/index";
import { seatIn } from "teahouse-client/internal/session/snapshot";
import * as pb from "teahouse-client/pb";
import { redraw } from "../browser/redraw";
import { route } from "../browser/router";
import { load, save } from "../browser/storage";
import { onSessionEvent, session } from "../client";
import { partyTable } from "../games/bobing/offer";
import { DISPLAYS } from "../games/displays";
import { t } from "../i18n";
import { explainRestriction } from "../i18n/explain";
import { costOf, erasedNames, namesIn } from "../i18n/names";
import { AdminMark } from "../ui/AdminMark";
import { Button } from "../ui/Button";
import { Sheet } from "../ui/Sheet";
import { toast } from "../ui/toasts";
import { takeSeat } from "./lobby/seatLinks";
import { nameOfTable } from "./party/Guest";
import { joining, showOwnPage } from "./party/joining";
import { Outcome, whyEscaped } from "./table/Outcome";
import { noteTold, wasTold } from "./told";
import { leadToTournament } from "./tournaments";

const MOST_MOVES_TOLD = 4;
const READING_A_RESULT_MS = 7000;

/** How far the player has seen. It is stored, so that it outlasts a reload. */
interface Seen {
  tableId: number;
  code?: string;
  tournament?: string;
  gameId: string;
  moves: number;
}

interface Notice {
  title(): string;
  text?(): string;
  result?: pb.GameResult;
  fromAdmin?: boolean;
  /** Of a private table to offer the way back to. */
  code?: string;
}

let notices: Notice[] = [];
let atParty = false;
/** The code of the one whose table the player last sat at. */
let tournament: string | undefined;
let loggingIn = false;
/** The last update was the last timeout that the player was allowed. */
let timedOut = false;
let endedAt = -Infinity;
let latestResult: pb.GameResult | undefined;

export function trackWhatIsMissed(): void {
  onSessionEvent(onEvent);
  document.addEventListener("visibilitychange", () => {
    if (session.current && session.table) noteSeen(session.table, "returned");
  });
}

export function Notices() {
  const [notice] = notices;
  if (!notice) return null;
  function close() {
    if (notice?.result) noteTold(notice.result);
    notices = notices.slice(1);
    redraw();
  }
  const { code } = notice;
  function sitAgain() {
    close();
    return takeSeat({ case: "code", value: code ?? "" });
  }
  return (
    <Sheet title={notice.title()} onClose={close}>
      {notice.text && (
        <p>
          <AdminMark shown={notice.fromAdmin} />
          <span>{notice.text()}</span>
        </p>
      )}
      {notice.result && (
        <section class="panel">
          <Outcome result={notice.result} />
        </section>
      )}
      {code && !session.table && (
        <Button look="gold" onPress={sitAgain}>
          {t.table.sitAgain}
        </Button>
      )}
      <Button look="primary" onPress={close}>
        {t.common.ok}
      </Button>
    </Sheet>
  );
}

function onEvent(event: SessionEvent): void {
  switch (event.kind) {
    case "loggedIn":
      tellNews(event.welcome);
      loggingIn = true;
      queueMicrotask(noteLostSeat); // once any snapshot in the same message has been taken
      break;
    case "announcement": {
      const { admin, text } = event.announcement;
      notices = [
        ...notices.slice(-9),
        { title: () => t.common.announcement(admin), text: () => text, fromAdmin: true },
      ];
      break;
    }
    case "restricted":
      if (event.restricted.kind.case === "mute") tellMute(event.restricted.kind.value);
      break;
    case "adjusted": {
      const { points, coins } = event.account;
      toast(
        t.account.adjusted(t.common.list([t.common.points(Number(points)), t.common.coins(Number(coins))])),
      );
      break;
    }
    case "gameEnded":
      if (event.missed || document.hidden) tellResult(event.result);
      else noteTold(event.result);
      break;
    case "synced":
      tournament = event.table.room?.tournament;
      atParty = partyTable() > 0;
      if (atParty) tellNewSeat(event.table);
      noteSeen(event.table, loggingIn ? "resumed" : "returned");
      break;
    case "updated":
      latestResult = event.update.events.some(({ kind }) => kind.case === "result")
        ? event.table.lastResult
        : undefined;
      for (const { kind } of event.update.events) {
        if (kind.case === "nameErased") erasedNames.set(kind.value.accountId, kind.value.name);
      }
      warnOfTimeout(event.table, event.update);
      keepResultInSight(event.table, event.update);
      noteSeen(event.table, "live");
      break;
    case "leftTable":
      if (atParty && route()[0] !== "organise") showOwnPage();
      onLeftTable(event.reason, event.seated);
      break;
  }
}

const fromAdmin = () => t.common.fromAdmin;
const whileAway = () => t.table.whileAway;

function tellNews({ escapedFrom, escapeCause, mute, correction }: pb.Welcome): void {
  const why = () => whyEscaped(escapeCause) || t.table.escapedByAbsence;
  if (escapedFrom) notices.push({ title: whileAway, text: () => why() + t.table.escapedWhileAway });
  if (mute) tellMute(mute);
  if (!correction) return;
  const [points, coins, { reason }] = [Number(correction.points), Number(correction.coins), correction];
  const plus = (amount: number, said: string) => (amount ? [(amount > 0 ? "+" : "") + said] : []);
  const change = () =>
    t.common.list([...plus(points, t.common.points(points)), ...plus(coins, t.common.coins(coins))]);
  const text = () => t.account.corrected(change()) + (reason && t.errors.reason(reason));
  notices.push({ title: whileAway, text, fromAdmin: true });
}

function tellMute(mute: pb.Restriction): void {
  const text = () => (Number(mute.seconds) ? explainRestriction("MUTED", mute) : t.common.unmuted);
  notices = [
    ...notices.filter(({ title }) => title !== fromAdmin),
    { title: fromAdmin, text, fromAdmin: true },
  ];
}

const yourSeat = () => t.party.yourSeat;

/** The organiser may seat a guest at any time. */
function tellNewSeat(table: pb.TableSnapshot): void {
  if (!table.yourSeat || joining.busy || load<Seen>("seen")?.tableId === table.tableId) return;
  const number = partyTable();
  const text = () => t.party.seatedAt(nameOfTable(number));
  notices = [...notices.filter(({ title }) => title !== yourSeat), { title: yourSeat, text }];
}

function tellResult(result: pb.GameResult): void {
  if (result.game?.duplicate) noteTold(result); // its tournament shows it, without covering the next deal
  if (!wasTold(result) && !notices.some((each) => each.result?.game?.id === result.game?.id)) {
    notices = [...notices.slice(-9), { title: whileAway, result }];
  }
}

function noteSeen(table: pb.TableSnapshot, how: "live" | "resumed" | "returned"): void {
  if (document.hidden || !table.yourSeat) return;
  const { view, game, lastResult } = table;
  const before = load<Seen>("seen");
  const moves = (view && gameOf(view)?.historyLength(view)) ?? 0;
  save("seen", {
    tableId: table.tableId,
    code: table.code,
    tournament: table.room?.tournament,
    gameId: game?.id ?? "",
    moves,
  } satisfies Seen);
  if (how === "live" || before?.tableId !== table.tableId) return;
  if (lastResult?.game?.id === before.gameId && seatIn(lastResult.game, session.account?.id))
    tellResult(lastResult);
  const display = DISPLAYS[view?.game.case ?? ""];
  const first = before.gameId === game?.id ? before.moves : 0;
  if (view && display && first < moves) {
    const from = Math.max(first, moves - MOST_MOVES_TOLD);
    const lines = Array.from({ length: moves - from }, (_, n) =>
      display.narrate(view, from + n, namesIn(game)),
    );
    toast(
      [t.table.whileAway, ...(from > first ? [t.table.earlierMoves(from - first)] : []), ...lines].join("\n"),
    );
  } else if (how === "resumed") {
    toast(t.table.backInSeat);
  }
}

/** After a reload the session knows of no earlier seat, but the browser does. */
function noteLostSeat(): void {
  loggingIn = false;
  if (!session.table && load<Seen>("seen")) onLeftTable(pb.SeatVacated_Reason.UNSPECIFIED, true);
  redraw();
}

function onLeftTable(reason: pb.SeatVacated_Reason, seated: boolean): void {
  tournament ??= load<Seen>("seen")?.tournament;
  if (tournament) {
    // Its own page says how things stand.
    save("seen", undefined);
    leadToTournament(tournament);
    return;
  }
  const Reason = pb.SeatVacated_Reason;
  const key = (
    {
      [Reason.UNSPECIFIED]: seated ? "leftWhileAway" : undefined,
      [Reason.LEFT]: undefined,
      [Reason.ESCAPED]: "leftEscaped",
      [Reason.OFFLINE]: "leftOffline",
      [Reason.SHORT_OF_COINS]: "leftShortOfCoins",
      [Reason.TABLE_CLOSED]: "leftClosed",
      [Reason.KICKED]: "leftKicked",
    } as const
  )[reason];
  const code = key === "leftWhileAway" ? load<Seen>("seen")?.code : undefined;
  const result = latestResult;
  save("seen", undefined);
  if (reason === Reason.ESCAPED && timedOut) {
    notices.push({
      title: () => t.table.youLeft,
      text: result ? undefined : () => t.table.escapedByTimeouts,
      result,
    });
  } else if (key) {
    notices.push({ title: () => t.table.youLeft, text: () => t.table[key], result, code });
  }
  latestResult = undefined;
}

/** Where anyone may begin the next game, they may do so before this player has seen who won the last. */
function keepResultInSight(table: pb.TableSnapshot, update: pb.TableUpdate): void {
  const { lastResult: result, room } = table;
  if (latestResult) endedAt = performance.now();
  const begun = update.events.some(({ kind }) => kind.case === "game");
  const unread = performance.now() - endedAt < READING_A_RESULT_MS && result?.ending === pb.Ending.PLAYED;
  if (
    begun &&
    unread &&
    !room?.startsWhenReady &&
    !room?.tournament &&
    seatIn(result.game, session.account?.id)
  ) {
    notices = [...notices.filter((each) => !each.result), { title: () => t.table.previousGame, result }];
    endedAt = -Infinity;
  }
}

function warnOfTimeout(table: pb.TableSnapshot, update: pb.TableUpdate): void {
  timedOut = false;
  for (const { kind } of update.events) {
    if (kind.case !== "timedOut") continue;
    const { seat, count, limit, price } = kind.value;
    timedOut = count >= limit;
    const cost = price && costOf(price);
    if (seat === table.yourSeat && !timedOut)
      toast(t.table.timedOut(count, limit) + (cost ? t.table.escapePrice(cost) : ""));
  }
}
