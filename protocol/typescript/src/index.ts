// All that README.md describes. Other modules may change.
export { create, type MessageInitShape, toJson } from "@bufbuild/protobuf";
export { type BotOptions, Client, type PrivateOptions, type Strategy } from "./client.js";
export { connect } from "./connect.js";
export type { ClientEvent, Options } from "./connection.js";
export { BadAddress, ClientError, Closed, Interrupted, ignoring, Refusal, Unreachable } from "./errors.js";
export { letterOf, rankOf } from "./games/cards.js";
export { cardsOf } from "./games/moves.js";
export type { Move, ReceiptStore } from "./net/link.js";
export type { WebSocketClass, WebSocketLike } from "./net/socket.js";
export * as pb from "./pb.js";
export type { SessionEvent } from "./session/events.js";
export { type Receipt, type Verdict, verify } from "./session/receipts.js";
export type { Login, Request } from "./session/session.js";
export { ownDecision, seatAt } from "./session/snapshot.js";
export { wechat } from "./wechat/adapter.js";
