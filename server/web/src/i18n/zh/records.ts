import type { records as en } from "../en/records";

export const records: typeof en = {
  title: "records",
  tagline: "",
};
