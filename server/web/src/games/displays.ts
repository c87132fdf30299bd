import { bobingDisplay } from "./bobing/display";
import { classicDisplay } from "./classic/display";
import type { Display } from "./display";
import { doudizhuDisplay } from "./doudizhu/display";

/** By the game's name. Rooms and results of any other game are left out, or shown without their view. */
export const DISPLAYS: Record<string, Display> = {
  doudizhu: doudizhuDisplay,
  bobing: bobingDisplay,
  classic: classicDisplay,
};
