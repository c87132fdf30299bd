import type { doudizhu as en } from "../en/doudizhu";

export const doudizhu: typeof en = {
  title: "doudizhu",
  tagline: "",
};
