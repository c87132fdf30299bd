import type * as pb from "../pb.js";
import { bobing } from "./bobing/game.js";
import { classic } from "./classic/game.js";
import { doudizhu } from "./doudizhu/game.js";
import type { Game } from "./game.js";

const GAMES: Record<string, Game> = { doudizhu, bobing, classic };

/** Undefined for a game that this version does not know. */
export function gameOf(view: pb.GameView | undefined): Game | undefined {
  return GAMES[view?.game.case ?? ""];
}
