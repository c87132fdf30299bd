import { bobingView } from "teahouse-client/internal/games/bobing/game";
import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import type { Display } from "../display";
import { Bowl } from "./Bowl";
import { CELEBRATION_MS } from "./Celebration";
import { TUMBLE_MS } from "./landing";
import { isolated, narrate } from "./names";
import { Play } from "./Play";
import { positionAt } from "./position";
import { Result } from "./Result";
import { LeadingClaim, Players, Stock } from "./Standing";
import { Caption, LatestDice } from "./Throw";

export const bobingDisplay: Display = {
  text: () => t.bobing,
  Emblem: () => <Bowl dice={[4, 4, 1, 4, 4, 1]} />,
  seatChoices: [12, 6],
  botsFor: (room) => Math.min(3, room.seats - 1),
  Play,
  endingMs: () => TUMBLE_MS + CELEBRATION_MS,
  Result,
  Replay,
  narrate: (view, index, nameOf) => narrate(bobingView(view), index, isolated(nameOf)),
};

function Replay({ result, step }: { result: pb.GameResult; step: number }) {
  const view = positionAt(bobingView(result.view), step);
  const nameOf = namesIn(result.game);
  return (
    <div class="bobing-replay">
      <div class="bobing-bowl">
        <LatestDice view={view} />
      </div>
      <Caption view={view} nameOf={nameOf} />
      <Stock view={view} />
      <LeadingClaim view={view} nameOf={nameOf} />
      <Players view={view} nameOf={nameOf} onTurn={view.history[step - 1]?.seat} />
    </div>
  );
}
