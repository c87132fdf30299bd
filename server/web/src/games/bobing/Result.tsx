import { bobingView } from "teahouse-client/internal/games/bobing/game";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import type { NameOf } from "../display";
import { Cake } from "./Cake";
import { Plaque } from "./Celebration";
import { championTitle, outName, prizeName, rollName } from "./names";
import { giftName } from "./offer";
import { PRIZES, playerAt, prizesIn } from "./position";

export function Result({ result, seat }: { result: pb.GameResult; seat: number }) {
  const view = bobingView(result.view);
  const nameOf = namesIn(result.game);
  const claim = playerAt(view, view.leader)?.claim;
  return (
    <div class="stack">
      {claim ? (
        <Plaque
          title={championTitle()}
          remark={giftName("zhuangyuan")}
          name={nameOf(view.leader)}
          roll={claim}
        />
      ) : (
        <h2 class="centred">{t.bobing.noChampion}</h2>
      )}
      {result.ending === pb.Ending.STOPPED && <p class="faint centred">{t.bobing.stopped}</p>}
      <Winnings view={view} nameOf={nameOf} seat={seat} shares={result.rewarded ? result.shares : []} />
    </div>
  );
}

interface Props {
  view: pb.Bobing_View;
  nameOf: NameOf;
  seat: number;
  shares?: pb.GameResult_Share[];
}

/** Everyone's prizes by name: the reader's first, then by who has the greater ones. */
export function Winnings({ view, nameOf, seat, shares }: Props) {
  const players = [...view.players].sort(
    (a, b) =>
      Number(b.seat === seat) - Number(a.seat === seat) ||
      PRIZES.reduce((order, prize) => (b.cakes?.[prize] ?? 0) - (a.cakes?.[prize] ?? 0) || order, 0),
  );
  return (
    <ul class="winnings">
      {players.map((player) => {
        const prizes = prizesIn(player.cakes).reverse();
        const share = shares?.find((each) => each.seat === player.seat);
        const notes = [
          player.seat === seat && t.common.you,
          player.sixRed ? t.bobing.rolls.SIX_RED : player.claim && rollName(player.claim),
          player.out && outName(player.out),
        ];
        return (
          <li key={player.seat} class={player.seat === seat ? "own" : ""}>
            <p class="row">
              <span class="grow">
                <b>
                  <bdi>{nameOf(player.seat)}</bdi>
                </b>{" "}
                <span class="faint">{notes.filter(Boolean).join(" · ")}</span>
              </span>
              {share && <b class="coins-won">+{t.common.coins(share.coins)}</b>}
            </p>
            <p class="row prizes">
              {prizes.map(([prize, count]) => (
                <span key={prize}>
                  <Cake prize={prize} /> {giftName(prize) || prizeName(prize)} ×{count}
                </span>
              ))}
              {prizes.length === 0 && <span class="faint">{t.bobing.noCakes}</span>}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
