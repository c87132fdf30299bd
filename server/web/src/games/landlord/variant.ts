import type { MessageInitShape } from "teahouse-client";
import type { Action, Deal } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import type { MomentKind } from "./Moment";

export type Move = MessageInitShape<typeof pb.GameMoveSchema>;

/** A button that answers a question asked before play. */
export interface Answer {
  label: string;
  move: Move;
  gold?: boolean;
  barred?: boolean;
}

/** What the shared table and records need to know of one kind of Dou Dizhu. */
export interface Variant<D extends Deal = Deal> {
  deck: number[];
  kittySize: number;
  /** Whether single cards make straights and wings. */
  joinsSingles: boolean;
  dealIn(view: pb.GameView | undefined): D;
  stage(deal: D): "before" | "play" | "over";
  answers(deal: D): Answer[];
  move(choice: { case: "play"; value: { ranks: number[] } } | { case: "passTurn"; value: object }): Move;
  deedName(action: Action): string;
  moment(action: Action): MomentKind | undefined;
  /** What a seat may not do in this deal, in a word; empty if nothing. */
  handicap?(deal: D, seat: number): string;
}
