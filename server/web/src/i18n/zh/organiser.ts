import type { organiser as en } from "../en/organiser";

export const organiser: typeof en = {
  title: "主持人",
};
