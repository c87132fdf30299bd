// Every message and enum of protocol v1. A 64-bit field is a bigint, or a string on older Safari: read it with Number().
export * from "./generated/teahouse_protocol/v1/account_pb.js";
export * from "./generated/teahouse_protocol/v1/admin_pb.js";
export * from "./generated/teahouse_protocol/v1/bobing_pb.js";
export * from "./generated/teahouse_protocol/v1/classic_pb.js";
export * from "./generated/teahouse_protocol/v1/doudizhu_pb.js";
export * from "./generated/teahouse_protocol/v1/envelope_pb.js";
export * from "./generated/teahouse_protocol/v1/error_pb.js";
export * from "./generated/teahouse_protocol/v1/game_pb.js";
export * from "./generated/teahouse_protocol/v1/moderation_pb.js";
export * from "./generated/teahouse_protocol/v1/party_pb.js";
export * from "./generated/teahouse_protocol/v1/records_pb.js";
export * from "./generated/teahouse_protocol/v1/room_pb.js";
export * from "./generated/teahouse_protocol/v1/study_pb.js";
export * from "./generated/teahouse_protocol/v1/table_pb.js";
export * from "./generated/teahouse_protocol/v1/tournament_pb.js";
