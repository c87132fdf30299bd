import type * as pb from "../pb";
import { bobing } from "./bobing/game";
import { classic } from "./classic/game";
import { doudizhu } from "./doudizhu/game";
import type { Game } from "./game";

const GAMES: Record<string, Game> = { doudizhu, bobing, classic };

/** Undefined for a game that this page does not know. */
export function gameOf(view: pb.GameView | undefined): Game | undefined {
  return GAMES[view?.game.case ?? ""];
}
