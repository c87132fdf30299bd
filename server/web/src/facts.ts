// What the protocol states once for every client, beside its .proto files.
export { default as CAUSES } from "../../../protocol/teahouse_protocol/v1/causes.json";
export { default as PARTY } from "../../../protocol/teahouse_protocol/v1/party.json";
export { default as SPREADSHEET } from "../../../protocol/teahouse_protocol/v1/spreadsheet.json";
export { default as TOURNAMENT } from "../../../protocol/teahouse_protocol/v1/tournament.json";
