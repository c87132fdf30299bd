import type { bobing as en } from "../en/bobing";

export const bobing: typeof en = {
  title: "bobing",
  tagline: "",
};
