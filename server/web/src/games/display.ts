import type { ComponentType } from "preact";
import type * as pb from "teahouse-client/pb";

export type NameOf = (seat: number) => string;

export interface PlayProps {
  table: pb.TableSnapshot;
  /** The table's, or for a moment after the game has ended, its result's. */
  view: pb.GameView;
  info: pb.GameInfo;
}

/** How a game is shown. */
export interface Display {
  /** In the current language. */
  text(): { title: string; tagline: string };
  /** A small picture for the lobby. */
  Emblem: ComponentType;
  /** The numbers of seats that a private table may have, the usual one first. */
  seatChoices: number[];
  /** How many bots make a good game for one person. */
  botsFor(room: pb.Room): number;
  /** Whether play takes skill, so that there are levels of bot, reviews and puzzles. */
  ofSkill?: boolean;
  /** The player's choices for this game, in the table's menu. */
  Preferences?: ComponentType;
  /** Fills the screen below the top bar while a game is in progress, for a player or a spectator. */
  Play: ComponentType<PlayProps>;
  /** How long `Play` stays after the game has ended, so that its last move can be seen. */
  endingMs(result: pb.GameResult): number;
  /** The outcome of a game that has a view. `seat` is the reader's, or 0. */
  Result: ComponentType<{ result: pb.GameResult; seat: number }>;
  /** A finished game after this many entries of its history. */
  Replay: ComponentType<{ result: pb.GameResult; step: number }>;
  /** One entry of the history, as a sentence. */
  narrate(view: pb.GameView, index: number, nameOf: NameOf): string;
  /** The rules in short, with pictures. */
}
