import type { lobby as en } from "../en/lobby";

export const lobby: typeof en = {
  title: "lobby",
  tagline: "",
};
