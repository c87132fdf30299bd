import { playIn } from "teahouse-client/internal/games/deal";
import { DECK, type Deal, dealIn } from "teahouse-client/internal/games/doudizhu/view";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import type { MomentKind } from "../landlord/Moment";
import type { Move, Variant } from "../landlord/variant";

const { GRAB, PLAY, OVER } = pb.Doudizhu_Phase;
const Kind = pb.Doudizhu_Kind;
const MOMENTS: Record<number, MomentKind> = {
  [Kind.PAIR_RUN]: "run",
  [Kind.TRIPLE_RUN]: "plane",
  [Kind.PLANE]: "plane",
  [Kind.BOMB]: "bomb",
  [Kind.JOKER_BOMB]: "rocket",
};

export const variant: Variant<Deal> = {
  deck: DECK,
  kittySize: 8,
  joinsSingles: false,
  dealIn,
  stage: ({ phase }) => (phase === OVER ? "over" : phase === PLAY ? "play" : "before"),
  answers({ phase }) {
    const words = t.doudizhu;
    const grab = phase === GRAB;
    const answer = (value: boolean): Move => ({
      game: { case: "doudizhu", value: { choice: { case: grab ? "grab" : "yieldRole", value } } },
    });
    return [
      { label: grab ? words.decline : words.yield, move: answer(!grab) },
      { label: grab ? words.grab : words.keep, move: answer(grab), gold: true },
    ];
  },
  move: (choice) => ({ game: { case: "doudizhu", value: { choice } } }),
  deedName({ deed }) {
    const words = t.doudizhu;
    if (deed.case === "grabbed") return deed.value ? words.grab : words.decline;
    if (deed.case === "yielded") return deed.value ? words.yield : words.keep;
    return deed.case === "played" ? (words.kinds[deed.value.kind - 1] ?? "") : words.pass;
  },
  moment: (action) => MOMENTS[playIn(action)?.kind ?? 0],
  handicap: (deal, seat) => (deal.yielder === seat ? t.doudizhu.noBombs : ""),
};
