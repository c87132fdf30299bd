// Getting to a table, and getting its game going.

import type { MessageInitShape } from "teahouse-client";
import { ignoring } from "teahouse-client";
import { placeOf } from "teahouse-client/internal/session/snapshot";
import * as pb from "teahouse-client/pb";
import { load, save } from "./browser/storage";
import { ask, begin, getReady, onSessionEvent, session } from "./client";
import { DISPLAYS } from "./games/displays";
import { botLevel } from "./screens/BotLevel";

export type SitPlace = NonNullable<MessageInitShape<typeof pb.SitSchema>["place"]>;
export type WatchPlace = NonNullable<MessageInitShape<typeof pb.PlaceSchema>["place"]>;
export type RoomEntry = pb.RoomList_Entry & { room: pb.Room };

/** Whoever sits down wants to play, so they are ready at once. */
export async function sit(place: SitPlace, alone = false): Promise<void> {
  await ask({ case: "sit", value: { place, alone } });
  if (session.table?.room?.startsWhenReady) await getReady();
}

export async function watch(place: WatchPlace): Promise<void> {
  await ask({ case: "watch", value: { place: { place } } });
}

/** The game's rooms that should seat a newcomer now: the cheapest first, and then where most people wait. */
function openRooms(rooms: RoomEntry[], game: string): RoomEntry[] {
  const waiting = ({ room, players, games }: RoomEntry) =>
    room.singleTable ? players : Math.max(0, players - games * room.seats);
  const order = (a: RoomEntry, b: RoomEntry) =>
    a.room.minCoins - b.room.minCoins || a.room.stake - b.room.stake || waiting(b) - waiting(a);
  return rooms.filter((each) => each.room.game === game && !each.paused && hasSeat(each)).sort(order);
}

export function hasSeat({ room, players, games, rewards }: RoomEntry): boolean {
  return !room.singleTable || (players < room.seats && (!games || (room.lateJoin && !rewards)));
}

/** False if every one of them has filled up or begun a game since it was listed. */
async function sitInFirst(rooms: RoomEntry[], alone: boolean): Promise<boolean> {
  const { TABLE_FULL, GAME_IN_PROGRESS, OUT_OF_GAME } = pb.ErrorCode;
  for (const { room } of rooms) {
    const attempt = sit({ case: "roomId", value: room.id }, alone).then(() => true);
    if (await attempt.catch(ignoring(TABLE_FULL, GAME_IN_PROGRESS, OUT_OF_GAME))) return true;
  }
  return false;
}

/** False if no room has a seat. */
export function playWithPeople(game: string, rooms: RoomEntry[]): Promise<boolean> {
  return sitInFirst(openRooms(rooms, game), false);
}

export function suitsBots({ room, players, rewards, paused }: RoomEntry): boolean {
  return room.botsAllowed && !paused && !room.party && !rewards && !(room.singleTable && players);
}

/** At a table of the player's own in one of these rooms, or else at a private table. */
export async function playWithBots(game: string, rooms: RoomEntry[]): Promise<void> {
  const suitable = rooms.filter((each) => each.room.game === game && suitsBots(each));
  if (!(await sitInFirst(suitable, true))) await sit({ case: "openPrivate", value: { game } });
  const room = session.table?.room;
  if (!room) return;
  await addBots(DISPLAYS[game]?.botsFor(room) ?? 1);
  if (!room.startsWhenReady) await begin();
}

export async function addBots(count: number): Promise<void> {
  const value = { level: botLevel() };
  const addOne = () => ask({ case: "addBot", value }).catch(ignoring(pb.ErrorCode.TABLE_FULL));
  await Promise.all(Array.from({ length: count }, addOne));
}

/** A watch ends with its connection, and the server keeps no note of it. */
export function watchAgainAfterReload(): void {
  const remember = (place?: WatchPlace) => save("watching", place, "sessionStorage");
  onSessionEvent((event) => {
    if (event.kind === "leftTable") remember();
    if (event.kind === "synced") remember(event.table.yourSeat ? undefined : placeOf(event.table));
    if (event.kind !== "loggedIn" || session.table) return;
    queueMicrotask(() => {
      const place = load<WatchPlace>("watching", "sessionStorage"); // a seat that came with the login has cleared it
      if (place) watch(place).catch(() => remember());
    });
  });
}
