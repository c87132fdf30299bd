import { t } from "../../i18n";
import type * as pb from "../../pb";
import { Draw } from "../../session/draw";
import type { PlayProps } from "../display";
import { Position, Scores } from "../landlord/records";
import { Table } from "../landlord/Table";
import { variant } from "./variant";
import { type Deal, dealIn, isBomb, MOST_DEALS, position } from "./view";

export function Play({ table, view, info }: PlayProps) {
  const words = t.classic;
  const deal = variant.dealIn(view);
  const notice = (
    <p role="status">
      <b>{deal.deal > 1 ? words.redealt(deal.deal) : words.bidding}</b>
      {deal.deal === MOST_DEALS ? words.lastDeal : words.bidMeans}
    </p>
  );
  const feat = deal.spring ? `${springName(deal)} · ` : "";
  // The key puts back what was selected in an earlier deal.
  return (
    <Table key={deal.deal} {...{ table, info, deal, variant, notice, feat }} facts={<Stakes deal={deal} />} />
  );
}

export function Result({ result, seat }: { result: pb.GameResult; seat: number }) {
  const deal = variant.dealIn(result.view);
  const bombs = deal.history.filter(isBomb).length;
  const reasons = [bombs > 0 && t.classic.bombs(bombs, 2 ** bombs), deal.spring && `${springName(deal)} ×2`];
  return (
    <Scores {...{ result, deal, variant, seat, reasons }}>
      <Stakes deal={deal} />
    </Scores>
  );
}

export function Replay({ result, step }: { result: pb.GameResult; step: number }) {
  const { game, seed, view } = result;
  const draw = game && !game.scripted ? new Draw(seed, game.participants) : undefined;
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

function Stakes({ deal: { bid, multiplier, cap } }: { deal: Deal }) {
  const words = t.classic;
  const capped = cap > 0 && multiplier >= cap;
  return (
    <>
      <span class="marked">{bid > 0 && words.highest(bid)}</span>
      {multiplier > 0 && (
        <b key={multiplier} class="multiplier" title={words.multiplier}>
          ×{multiplier}
        </b>
      )}
      {cap > 0 && <span class={capped ? "tag warning" : ""}>{capped ? words.capped : t.lobby.cap(cap)}</span>}
    </>
  );
}
