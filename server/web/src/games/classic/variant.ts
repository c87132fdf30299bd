import { type Deal, dealIn, present } from "teahouse-client/internal/games/classic/view";
import { ONE_DECK, playIn } from "teahouse-client/internal/games/deal";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import type { MomentKind } from "../landlord/Moment";
import type { Variant } from "../landlord/variant";

const { PLAY, OVER } = pb.Classic_Phase;
const Kind = pb.Classic_Kind;
const MOMENTS: Record<number, MomentKind> = {
  [Kind.STRAIGHT]: "run",
  [Kind.PAIR_RUN]: "run",
  [Kind.TRIPLE_RUN]: "plane",
  [Kind.PLANE_SINGLES]: "plane",
  [Kind.PLANE_PAIRS]: "plane",
  [Kind.BOMB]: "bomb",
  [Kind.ROCKET]: "rocket",
};

export const variant: Variant<Deal> = {
  deck: ONE_DECK,
  kittySize: 3,
  joinsSingles: true,
  dealIn: (view) => present(dealIn(view)),
  stage: ({ phase }) => (phase === OVER ? "over" : phase === PLAY ? "play" : "before"),
  answers: ({ bid }) =>
    [0, 1, 2, 3].map((value) => ({
      label: t.classic.bid(value),
      move: { game: { case: "classic", value: { choice: { case: "bid", value } } } },
      gold: value > 0,
      barred: value > 0 && value <= bid,
    })),
  move: (choice) => ({ game: { case: "classic", value: { choice } } }),
  deedName({ deed }) {
    if (deed.case === "bid") return t.classic.bid(deed.value);
    return deed.case === "played" ? (t.classic.kinds[deed.value.kind - 1] ?? "") : t.doudizhu.pass;
  },
  moment: (action) => MOMENTS[playIn(action)?.kind ?? 0],
};
