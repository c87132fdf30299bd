import type { ComponentChildren } from "preact";
import * as pb from "teahouse-client/pb";
import { query } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { playerName, roomName } from "../../i18n/names";
import { hasSeat, playWithBots, type RoomEntry, suitsBots, watch } from "../../seating";
import { AdminMark } from "../../ui/AdminMark";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { Link } from "./Link";
import { type Cursor, Listing, Loaded } from "./Loaded";
import { takeSeat } from "./seatLinks";

let latest: RoomEntry[] | undefined;

async function listRooms(): Promise<RoomEntry[]> {
  const { rooms } = await query({ case: "listRooms", value: {} }, "roomList");
  latest = rooms.filter((each): each is RoomEntry => (each.room?.game ?? "") in DISPLAYS);
  return latest;
}

/** The rooms of the games that this page knows, kept up to date. */
export function WithRooms({ children }: { children(rooms: RoomEntry[]): ComponentChildren }) {
  return (
    <Loaded load={listRooms} initial={latest} live>
      {children}
    </Loaded>
  );
}

export function gameTitle(game: string): string {
  return DISPLAYS[game]?.text?.().title ?? game;
}

/** A room's name is the operator's, in any language, so this says what it is in the reader's. */
function describe(room: pb.Room): string {
  return [
    t.lobby.roomKind(gameTitle(room.game), room.seats),
    room.stakes === pb.Stakes.COINS && t.lobby.forCoins,
    room.stake > 1 && `${t.lobby.stake} ${room.stake}`,
    room.options.cap && t.lobby.cap(room.options.cap),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function RoomList({ rooms }: { rooms: RoomEntry[] }) {
  return (
    <div class="panel rows">
      {!rooms.length && <p class="state">{t.lobby.noRooms}</p>}
      {rooms.map((entry) => {
        const { room, players, games, paused } = entry;
        const place = { case: "roomId", value: room.id } as const;
        const doing = paused ? t.lobby.paused : games > 0 && t.lobby.playing;
        return (
          <div class="row" key={room.id}>
            <Link to={["tables", room.id]} look="grow">
              <b>{roomName(room)} ›</b>
              <p class="faint">{describe(room)}</p>
              <p class={players ? "faint busy" : "faint"}>
                {t.lobby.people(players)}
                {doing && ` · ${doing}`}
              </p>
            </Link>
            {hasSeat(entry) ? (
              <Button look={players ? "primary" : ""} onPress={() => takeSeat(place)}>
                {t.lobby.sit}
              </Button>
            ) : (
              <Button onPress={() => watch(place)}>{t.lobby.watch}</Button>
            )}
          </div>
        );
      })}
    </div>
  );
}

export function Rooms({ id }: { id: string }) {
  return (
    <Page title={`${gameTitle(id)} · ${t.lobby.rooms}`}>
      <WithRooms>{(rooms) => <RoomList rooms={rooms.filter(({ room }) => room.game === id)} />}</WithRooms>
    </Page>
  );
}

export function Tables({ id }: { id: string }) {
  async function load(page: Cursor) {
    const { tables, next } = await query({ case: "listTables", value: { roomId: id, page } }, "tableList");
    return { entries: tables, next };
  }
  return (
    <Page title={t.lobby.tables}>
      <WithRooms>
        {(rooms) => {
          const entry = rooms.find(({ room }) => room.id === id);
          return entry && <RoomActions entry={entry} />;
        }}
      </WithRooms>
      <Listing key={id} live empty={t.lobby.noTables} load={load}>
        {(table) => <TableRow key={table.tableId} table={table} />}
      </Listing>
    </Page>
  );
}

function RoomActions({ entry }: { entry: RoomEntry }) {
  const { room } = entry;
  return (
    <>
      <div class="centred">
        <h2>{roomName(room)}</h2>
        <p class="faint">{describe(room)}</p>
      </div>
      <div class="row">
        {hasSeat(entry) && (
          <Button look="primary grow" onPress={() => takeSeat({ case: "roomId", value: room.id })}>
            {t.lobby.withPeople}
          </Button>
        )}
        {suitsBots(entry) && (
          <Button look="grow" onPress={() => playWithBots(room.game, [entry])}>
            {t.lobby.withBots}
          </Button>
        )}
      </div>
    </>
  );
}

function TableRow({ table }: { table: pb.TableList_Entry }) {
  const place = { case: "tableId", value: table.tableId } as const;
  return (
    <div class="row">
      <div class="grow">
        <b>{t.lobby.table(table.tableId)}</b>
        {table.playing && <span class="faint busy"> {t.lobby.playing}</span>}
        <p class="faint">
          {table.seats.map((seat, index) => (
            <>
              {index > 0 && " · "}
              <AdminMark shown={seat.admin} />
              <bdi>{playerName(seat, seat.number)}</bdi>
            </>
          ))}
        </p>
      </div>
      <Button onPress={() => watch(place)}>{t.lobby.watch}</Button>
      {table.open && (
        <Button look="primary" onPress={() => takeSeat(place)}>
          {t.lobby.sit}
        </Button>
      )}
    </div>
  );
}
