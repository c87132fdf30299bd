import type { party as en } from "../en/party";

export const party: typeof en = {
  final: "王中王",
  table: (number) => `${number} 号桌`,
};
