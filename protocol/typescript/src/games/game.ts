import type * as pb from "../pb.js";
import type { Draw } from "../session/draw.js";

/** What the session needs to know of a game. It holds no rules, and touches no DOM. */
export interface Game {
  /** Changes the view in place. */
  applyAction(view: pb.GameView, action: pb.GameAction): void;
  /** The number of entries in the view's history. */
  historyLength(view: pb.GameView): number;
  /** What the table's next draw carries over from this view; 0 for nothing. */
  firstDrawer(view: pb.GameView): number;
  /** Whether the cards or dice follow from the draw. `drawerBefore` is undefined if it is not known. */
  followsDraw(result: pb.GameResult, draw: Draw, drawerBefore: number | undefined): boolean;
  /** How many of the participants joined after the draw was fixed. */
  lateJoiners(view: pb.GameView): number;
}
