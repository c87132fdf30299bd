import { useState } from "preact/hooks";
import { ignoring } from "teahouse-client";
import { placeOf, seatAt, seatIn } from "teahouse-client/internal/session/snapshot";
import * as pb from "teahouse-client/pb";
import { go, href } from "../../browser/router";
import { ask, begin, getReady, session } from "../../client";
import { inFinal, own, partyTable } from "../../games/bobing/offer";
import type { Display } from "../../games/display";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { playerName } from "../../i18n/names";
import { addBots, sit } from "../../seating";
import { AdminMark } from "../../ui/AdminMark";
import { Avatar } from "../../ui/Avatar";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { linkTo, ShareLink } from "../../ui/ShareLink";
import { Sheet } from "../../ui/Sheet";
import { KeepAccount } from "../account/KeepAccount";
import { BotLevelChoice, levelName } from "../BotLevel";
import { OwnWinnings, TableCard } from "../party/Guest";
import { join } from "../party/joining";
import { FINAL, guestLink } from "../party/party";
import { ReportButton } from "../Report";
import { titleName } from "../records/wording";
import { AutoStart } from "./AutoStart";
import { Outcome, ReviewButton } from "./Outcome";
import { RunningScores } from "./RunningScores";

export function BetweenGames({ table, display }: { table: pb.TableSnapshot; display: Display }) {
  const { room, lastResult, yourSeat } = table;
  if (!room) return null;
  const showResult = lastResult && (!yourSeat || seatIn(lastResult.game, session.account?.id) > 0);
  const alone = table.seats.length === 1 && !showResult;
  return (
    <div class="between-games">
      <div class="page-body">
        <div class="stack">
          {partyTable() > 0 && !showResult && <TableCard />}
          {partyTable() > 0 && own.party?.winnings.length ? <OwnWinnings /> : null}
          <RunningScores scores={table.status?.runningScores ?? []} />
          {showResult && (
            <section class="panel stack">
              <Outcome result={lastResult} />
              <Button onPress={() => go("game", lastResult.game?.id ?? "")}>{t.table.lastGame}</Button>
            </section>
          )}
          {table.code && (
            <p class="centred">
              {t.table.gameAndSeats(display.text().title, room.seats)}
              {display.ofSkill && ` · ${t.classic.stake(room.stake)}`}
            </p>
          )}
          {showResult && yourSeat > 0 && !partyTable() && <KeepAccount />}
          <Seats table={table} room={room} />
          {table.code && alone && (
            <section class="panel">
              <Invitation table={table} />
            </section>
          )}
        </div>
      </div>
      <footer class="stack">
        {table.status?.forNothing && (
          <p class="for-nothing" role="status">
            {t.table.forNothingNext}
          </p>
        )}
        <FillSeats table={table} room={room} display={display} />
        <AutoStart />
        <div class="row next-step">
          {showResult && <ReviewButton result={lastResult} />}
          <div class="stack">
            <NextStep table={table} room={room} />
          </div>
        </div>
      </footer>
    </div>
  );
}

export function Invitation({ table }: { table: pb.TableSnapshot }) {
  const number = partyTable();
  if (number) return <ShareLink url={guestLink(own.party?.setup, number === FINAL ? 0 : number)} />;
  const route = table.code ? href("join", table.code) : href("table", table.tableId);
  return (
    <div class="stack">
      {table.code && (
        <p class="centred">
          <span class="faint">{t.table.tableCode} </span>
          <span class="table-code">{table.code}</span>
        </p>
      )}
      <ShareLink url={linkTo(table.room?.singleTable ? href("room", table.room.id) : route)} />
    </div>
  );
}

interface Props {
  table: pb.TableSnapshot;
  room: pb.Room;
}

function Seats({ table, room }: Props) {
  const free = room.seats - table.seats.length;
  return (
    <ul class="panel seat-list">
      {table.seats.map((seat) => (
        <SeatRow key={seat.number} seat={seat} table={table} room={room} />
      ))}
      {free > 0 && !inFinal() && <li class="row faint">{t.table.emptySeats(free)}</li>}
    </ul>
  );
}

function FillSeats({ table, room, display }: Props & { display: Display }) {
  const [inviting, setInviting] = useState(false);
  const free = room.seats - table.seats.length;
  const bots = table.yourSeat > 0 && !partyTable() && room.botsAllowed && !table.status?.rewards;
  const fill = room.startsWhenReady && display.botsFor(room) >= free;
  return (
    <>
      {" "}
      {free > 0 && table.yourSeat > 0 && !inFinal() && (
        <div class="row">
          <Button look="grow" onPress={() => setInviting(true)}>
            {t.table.invite}
          </Button>
          {bots && (
            <Button look="grow" onPress={() => addBots(fill ? free : 1)}>
              {fill ? t.table.fillWithBots : t.table.addBot}
            </Button>
          )}
        </div>
      )}
      {free > 0 && bots && display.ofSkill && <BotLevelChoice />}
      {inviting && (
        <Sheet title={t.table.invite} onClose={() => setInviting(false)}>
          <Invitation table={table} />
        </Sheet>
      )}
    </>
  );
}

function SeatRow({ seat, table, room }: Props & { seat: pb.Seat }) {
  const name = playerName(seat, seat.number);
  const remove = () =>
    ask({ case: "removeBot", value: { seat: seat.number } }).catch(ignoring(pb.ErrorCode.NO_SUCH_SEAT));
  return (
    <li class="row">
      <Avatar player={seat} seat={seat.number} />
      <div class="grow">
        <p class="one-line">
          <AdminMark shown={seat.admin} />
          <bdi>{name}</bdi>
          {seat.number === table.yourSeat && <span class="faint"> · {t.common.you}</span>}
        </p>
        {seat.bot > 0 && DISPLAYS[room.game]?.ofSkill && <p class="faint">{levelName(seat.bot)}</p>}
        {!seat.bot && room.stakes !== pb.Stakes.NONE && (
          <p class="faint one-line">
            {titleName(seat.title)} · {t.common.points(Number(seat.points))}
            {room.stakes === pb.Stakes.COINS && ` · ${t.common.coins(Number(seat.coins))}`}
          </p>
        )}
      </div>
      {!seat.online ? (
        <span class="faint">{t.table.offline}</span>
      ) : (
        room.startsWhenReady && (
          <span class={seat.ready ? "is-ready" : "faint"}>
            {seat.ready ? t.table.ready : t.table.notReady}
          </span>
        )
      )}
      {!seat.bot && !room.party && <ReportButton small names={[seat.name]} />}
      {seat.bot > 0 && table.yourSeat > 0 && (
        <Button look="quiet" label={t.table.removeBot(name)} onPress={remove}>
          <Icon name="close" />
        </Button>
      )}
    </li>
  );
}

function NextStep({ table, room }: Props) {
  const seat = seatAt(table, table.yourSeat);
  const free = room.seats - table.seats.length;
  if (!seat) {
    return free > 0 ? (
      <Button look="gold" onPress={() => (partyTable() ? join() : sit(placeOf(table)))}>
        {t.table.sitDown}
      </Button>
    ) : null;
  }
  if (room.party)
    return (
      <p class="centred">
        {partyTable() &&
        own.party?.tables.find(({ number }) => number === partyTable())?.status === pb.Party_Status.FINISHED
          ? t.party.greeting
          : t.table.waitingForHost}
      </p>
    );
  if (!room.startsWhenReady) {
    return (
      <>
        {table.seats.length < 2 && <p class="centred">{t.table.anyoneMayBegin}</p>}
        <Button look="gold" disabled={table.seats.length < 2} onPress={begin}>
          {t.table.begin}
        </Button>
      </>
    );
  }
  if (seat.ready) {
    return (
      <p class="centred" role="status">
        {free > 0 ? t.table.waitingForPlayers(free) : t.table.waitingForReady}
      </p>
    );
  }
  return (
    <Button look="gold" onPress={getReady}>
      {t.table.start}
    </Button>
  );
}
