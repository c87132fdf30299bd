// The results that this browser's player has seen, so that none is shown as news twice.

import { bytesToHex } from "teahouse-client/internal/random";
import type * as pb from "teahouse-client/pb";
import { load, save } from "../browser/storage";
import { session } from "../client";

const MOST_KEPT = 20;

/** By its seed: a new database uses the same ids again. */
const keyOf = (result: pb.GameResult) => bytesToHex(result.seed).slice(0, 16);

export const gamesTold = () => load<string[]>("told") ?? [];

export const wasTold = (result: pb.GameResult) => gamesTold().includes(keyOf(result));

export function noteTold(result: pb.GameResult): void {
  if (!wasTold(result)) save("told", [...gamesTold(), keyOf(result)].slice(-MOST_KEPT));
  session.ping({ seenGame: result.game?.id }); // for their other devices
}
