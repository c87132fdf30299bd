import type * as pb from "../../pb.js";
import type { Draw } from "../../session/draw.js";
import type { Game } from "../game.js";

export const bobingView = (view: pb.GameView | undefined) => view?.game.value as pb.Bobing_View;

export const bobing: Game = {
  applyAction(view, action) {
    if (action.game.case !== "bobing") return;
    const game = bobingView(view);
    const { deed, players, stock, leader, settled } = action.game.value;
    if (deed) game.history.push(deed);
    for (const changed of players) {
      const place = game.players.findIndex(({ seat }) => seat === changed.seat);
      game.players[place < 0 ? game.players.length : place] = changed;
    }
    Object.assign(game, { stock, leader, settled });
  },

  historyLength: (view) => bobingView(view).history.length,
  firstDrawer: () => 0,
  lateJoiners: (view) => bobingView(view).history.filter(({ what }) => what.case === "joined").length,

  followsDraw({ view, game }, draw) {
    if (!view || !game) return false;
    const { openingDice, firstSeat, history } = bobingView(view);
    const seats = game.participants.map(({ seat }) => seat);
    const starters = [...new Set(seats.slice(0, seats.length - bobing.lateJoiners(view)))];
    const opening = thrown(draw, "opening", 2);
    const first = starters[(opening.reduce((sum, face) => sum + face) - 1) % starters.length];
    if (openingDice.join() !== opening.join() || firstSeat !== first) return false;
    const rolls = new Map<number, number>();
    return history.every(({ seat, what }) => {
      if (what.case !== "rolled") return true;
      const number = (rolls.get(seat) ?? 0) + 1;
      rolls.set(seat, number);
      return what.value.dice.join() === thrown(draw, `roll/${seat}/${number}`, 6).join();
    });
  },
};

function thrown(draw: Draw, label: string, dice: number): number[] {
  const below = draw.stream(label);
  return Array.from({ length: dice }, () => below(6) + 1);
}
