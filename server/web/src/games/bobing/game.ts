import type { Game } from "../game";

export const bobing: Game = {
  applyAction() {},
  historyLength: (view) => view.game.value?.history.length ?? 0,
  firstDrawer: () => 0,
  followsDraw: () => false,
  lateJoiners: () => 0,
};
