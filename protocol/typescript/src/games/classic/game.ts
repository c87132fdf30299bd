import type * as pb from "../../pb.js";
import type { Draw } from "../../session/draw.js";
import { accountsFor, apply, sameCards } from "../deal.js";
import type { Game } from "../game.js";
import { bidsIn, dealIn, dealt, MOST_DEALS, SEATS } from "./view.js";

const HIGHEST_BID = 3;

export const classic: Game = {
  applyAction(view, { game }) {
    if (game.case !== "classic") return;
    const [deal, { deed }] = [dealIn(view), game.value];
    apply(deal, game.value);
    if (deed.case === "bid" && deed.value) deal.bid = deed.value;
  },
  historyLength: (view) => dealIn(view).history.length,
  firstDrawer: (view) => dealIn(view).firstBidder,
  followsDraw,
  lateJoiners: () => 0,
};

function followsDraw(result: pb.GameResult, draw: Draw, bidderBefore: number | undefined): boolean {
  const deal = dealIn(result.view);
  const first = deal.firstBidder;
  if (first < 1 || first > SEATS) return false;
  if (bidderBefore && first !== (bidderBefore % SEATS) + 1) return false;
  const byChance = bidderBefore === 0 || result.game?.id.endsWith("-1");
  if (byChance && first !== 1 + draw.stream("first-bidder")(SEATS)) return false;

  // Only three passes bring another deal, so the server cannot choose among the three.
  const bids = bidsIn(deal.history);
  const passes = [...bids, 1].findIndex((bid) => bid > 0);
  if (deal.oneDeal !== Boolean(result.game?.duplicate)) return false;
  if (deal.deal !== Math.min(deal.oneDeal ? 1 : MOST_DEALS, 1 + Math.floor(passes / SEATS))) return false;
  const bidderAt = (place: number) => ((first - 1 + place + Math.floor(place / SEATS)) % SEATS) + 1;
  if (bids.some((_, place) => deal.history[place]?.seat !== bidderAt(place))) return false;
  const present = bids.slice((deal.deal - 1) * SEATS);
  const highest = Math.max(...present);
  const passedOut = deal.oneDeal && !highest;
  const settled = (present.length === SEATS && !passedOut) || highest === HIGHEST_BID;
  const chosen = settled ? bidderAt(bids.length - present.length + present.indexOf(highest)) : 0;
  if (deal.landlord !== chosen) return false;

  const piles = dealt(draw, deal.deal);
  const kitty = piles[SEATS] ?? [];
  const due = (seat: number) => [...(piles[seat - 1] ?? []), ...(seat === deal.landlord ? kitty : [])];
  return accountsFor(deal, SEATS, due) && sameCards(deal.kitty, kitty);
}
