// Getting to a table, and getting its game going.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { ask, getReady, ignoring, onSessionEvent, session } from "./client";
import { DISPLAYS } from "./games/displays";
import * as pb from "./pb";
import { Refusal } from "./session/events";
import { seatAt } from "./session/snapshot";

export type SitPlace = NonNullable<MessageInitShape<typeof pb.SitSchema>["place"]>;
export type WatchPlace = NonNullable<MessageInitShape<typeof pb.PlaceSchema>["place"]>;

/** Whoever sits down wants to play, so they are ready at once. */
export async function sit(place: SitPlace, alone = false): Promise<void> {
  await ask({ case: "sit", value: { place, alone } });
  if (session.table?.room?.startsWhenReady) await getReady();
}

export async function watch(place: WatchPlace): Promise<void> {
  await ask({ case: "watch", value: { place: { place } } });
}

/** At a table of the player's own in the first of these rooms that has one free. */
export async function playWithBots([room, ...others]: [pb.Room, ...pb.Room[]]): Promise<void> {
  try {
    await sit({ case: "roomId", value: room.id }, true);
  } catch (problem) {
    const taken = problem instanceof Refusal && problem.error.code === pb.ErrorCode.TABLE_FULL;
    if (!taken || !others[0]) throw problem;
    return playWithBots([others[0], ...others.slice(1)]);
  }
  await addBots(DISPLAYS[room.game]?.botsFor(room) ?? 1);
  if (!room.startsWhenReady) await begin();
}

export async function addBots(count: number): Promise<void> {
  const addOne = () => ask({ case: "addBot", value: {} }).catch(ignoring(pb.ErrorCode.TABLE_FULL));
  await Promise.all(Array.from({ length: count }, addOne));
}

export async function begin(): Promise<void> {
  const value = { seedHash: session.table?.status?.seedHash };
  await ask({ case: "begin", value }).catch(ignoring(pb.ErrorCode.GAME_IN_PROGRESS, pb.ErrorCode.STALE_SEED));
}

/** Where anyone may begin a game at any moment, this browser adds its bytes to each draw as soon as it can. */
export function addBytesToEveryDraw(): void {
  onSessionEvent((event) => {
    const ended = event.kind === "updated" && event.update.events.some(({ kind }) => kind.case === "result");
    if (!ended && event.kind !== "synced") return;
    const { table } = event;
    const own = seatAt(table, table.yourSeat);
    if (own && !own.entropy.length && !table.game && !table.room?.startsWhenReady) {
      getReady().catch(() => {}); // the game is as playable without them
    }
  });
}
