export { account } from "./account";
export { bobing } from "./bobing";
export { common } from "./common";
export { doudizhu } from "./doudizhu";
export { errors } from "./errors";
export { lobby } from "./lobby";
export { records } from "./records";
export { table } from "./table";
