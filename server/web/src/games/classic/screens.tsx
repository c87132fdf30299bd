import { type Deal, dealIn, isBomb, MOST_DEALS, position } from "teahouse-client/internal/games/classic/view";
import { drawOf } from "teahouse-client/internal/session/draw";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import type { PlayProps } from "../display";
import { Position, Scores } from "../landlord/records";
import { Table } from "../landlord/Table";
import { variant } from "./variant";

export function Play({ table, view, info }: PlayProps) {
  const words = t.classic;
  const deal = variant.dealIn(view);
  const notice = (
    <p role="status">
      <b>{deal.deal > 1 ? words.redealt(deal.deal) : words.bidding}</b>
      {deal.deal === MOST_DEALS ? words.lastDeal : words.bidMeans}
    </p>
  );
  const feat = deal.spring ? springName(deal) : "";
  // The key puts back what was selected in an earlier deal.
  return (
    <Table
      key={deal.deal}
      {...{ table, info, deal, variant, notice, feat }}
      facts={<Stakes deal={deal} stake={table.room?.stake} />}
    />
  );
}

export function Result({ result, seat }: { result: pb.GameResult; seat: number }) {
  const deal = variant.dealIn(result.view);
  if (deal.oneDeal && !deal.landlord) return <p class="centred">{t.classic.passedOut}</p>;
  const bombs = deal.history.filter(isBomb).length;
  const { bid, cap } = deal;
  const ranAway = result.ending === pb.Ending.ESCAPE;
  const uncapped = bid * 2 ** (bombs + Number(deal.spring) + Number(ranAway));
  const terms = [
    t.classic.highest(bid),
    bombs > 0 && t.classic.bombs(bombs, 2 ** bombs),
    deal.spring && `${springName(deal)} (×2)`,
    ranAway && t.classic.escapeDoubles,
  ];
  const factor = Math.min(uncapped, cap || Infinity);
  const note = factor < uncapped && t.classic.cappedAt(cap);
  return <Scores {...{ result, deal, variant, seat, terms, factor, note }} />;
}

export function Replay({ result, step }: { result: pb.GameResult; step: number }) {
  const { game, seed, view } = result;
  const draw = game && !game.scripted ? drawOf(seed, game) : undefined;
  const deal = position(dealIn(view), step, draw);
  return (
    <Position {...{ result, deal, variant }}>
      <Stakes deal={deal} />
    </Position>
  );
}

function springName({ hands, landlord }: Deal): string {
  return hands.some(({ seat, count }) => seat === landlord && !count)
    ? t.classic.spring
    : t.classic.antiSpring;
}

/** The multiplier includes the bid, so it stands beside the stake and never beside the bid. */
function Stakes({ deal: { bid, multiplier, cap }, stake }: { deal: Deal; stake?: number }) {
  const words = t.classic;
  const capped = cap > 0 && multiplier >= cap;
  return (
    <>
      <span class="marked">{stake ? words.stake(stake) : multiplier > 0 && words.multiplier}</span>
      {bid > 0 && !multiplier && <span>{words.highest(bid)}</span>}
      {multiplier > 0 && (
        <b key={multiplier} class="multiplier" title={words.multiplier}>
          ×{multiplier}
        </b>
      )}
      {cap > 0 && (
        <span class={capped ? "tag warning" : ""}>{capped ? words.capped : `(${t.lobby.cap(cap)})`}</span>
      )}
    </>
  );
}
