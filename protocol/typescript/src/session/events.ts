import type * as pb from "../pb.js";

export type SessionEvent =
  /** On a new connection, which has not logged in yet. */
  | { kind: "greeted" }
  | { kind: "party"; party: pb.Party }
  | { kind: "tournament"; tournament: pb.Tournament }
  | { kind: "tournamentProgress"; progress: pb.Tournament_Progress }
  | { kind: "loggedIn"; welcome: pb.Welcome }
  | { kind: "loginRefused"; error: pb.Error }
  /** The table was replaced by a snapshot: nothing should be animated. */
  | { kind: "synced"; table: pb.TableSnapshot }
  | { kind: "updated"; table: pb.TableSnapshot; update: pb.TableUpdate }
  /** Once for each game that the account played in. */
  | { kind: "gameEnded"; result: pb.GameResult; missed: boolean }
  /** The reason is unspecified if it happened while the connection was down, or to a spectator. */
  | { kind: "leftTable"; reason: pb.SeatVacated_Reason; seated: boolean }
  | { kind: "chat"; chat: pb.Chat }
  | { kind: "announcement"; announcement: pb.Announcement }
  | { kind: "restricted"; restricted: pb.Restricted }
  /** An admin has changed the points or coins. */
  | { kind: "adjusted"; account: pb.Account }
  | { kind: "redirected"; url: string }
  /** The server is too busy just now: call `retry` in a moment. */
  | { kind: "deferred" };
