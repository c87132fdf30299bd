// Checks that a finished game followed from its seed: "Fair draws" in docs/protocol.md.
import { classicDeal, deal, dice, drawKey, joined, sha256, sorted, stream } from "./draw.js";
import { same } from "./wire.js";

/** What to note of a table before sending `entropy`, so as to verify its next game. */
export function receipt({ yourSeat, status, lastResult }, entropy) {
  const view = lastResult?.view;
  const previousFirst = view?.doudizhu?.firstDrawer ?? view?.classic?.firstBidder;
  return { seat: yourSeat, seedHash: status.seedHash, entropy, previousFirst };
}

/** Throws unless a GameResult follows from a receipt. The error's `verdict` is one of the conformance kit's. */
export async function verify({ game, seed, view }, { seedHash, seat, entropy, previousFirst }) {
  const fail = (verdict, why) => {
    throw Object.assign(new Error(`Game ${game.id} does not verify: ${why}`), { verdict });
  };
  const check = (what, got, expected, verdict = "wrong_draw") => same(got, expected) || fail(verdict, `wrong ${what}`);
  check("seed", await sha256(seed), seedHash, "wrong_seed");
  check("seed hash", game.seedHash, seedHash, "wrong_seed");
  if (entropy.length > 0) {
    check("entropy", game.participants.find((each) => each.seat === seat)?.entropy, entropy, "wrong_entropy");
  }
  if (game.scripted) fail("unverifiable", "it was scripted");
  const name = Object.keys(GAMES).find((each) => view?.[each]);
  if (!name) fail("unverifiable", "it left no view of a known game");

  const late = view.bobing?.history.filter(({ joined }) => joined).length ?? 0;
  const starters = game.participants.slice(0, game.participants.length - late);
  const digests = game.duplicate?.tableDigests;
  if (digests) check("digest", digests[game.duplicate.table - 1], await sha256(joined(starters)));
  if (view.classic) check("oneDeal", view.classic.oneDeal, Boolean(digests));
  const added = digests ? [{ seat: 1, entropy: await sha256(digests.flatMap((each) => [...each])) }] : starters;
  const key = await drawKey(seed, added);
  if (digests) previousFirst = 0;
  await GAMES[name](view[name], { key, seats: starters.map(({ seat }) => seat), previousFirst, check });
}

const GAMES = {
  async doudizhu(view, draw) {
    const { key, seats, check } = draw;
    const dealt = await deal(key, seats.length, await firstSeat(draw, "first-drawer"));
    for (const field of ["firstDrawer", "markedCard", "markedSeat"]) check(field, view[field], dealt[field]);
    // Once all the others have declined, the marked seat holds the kitty until it answers the yield question.
    const declined = view.history.filter(({ grabbed }) => grabbed === false).length;
    checkCards(view, dealt, view.landlord || (declined === seats.length - 1 ? view.markedSeat : 0), draw);
  },

  async classic(view, draw) {
    const { key, check } = draw;
    check("firstBidder", view.firstBidder, await firstSeat(draw, "first-bidder"));
    const bids = view.history.filter(({ deed }) => deed === "bid");
    const bidderAt = (place) => ((view.firstBidder - 1 + place + Math.floor(place / 3)) % 3) + 1;
    bids.forEach(({ seat }, place) => check("bidder", seat, bidderAt(place)));
    // Only three passes bring another deal, or the server could choose the best of three.
    const passes = [...bids, { bid: 1 }].findIndex(({ bid }) => bid > 0);
    check("deal", view.deal, Math.min(view.oneDeal ? 1 : 3, 1 + Math.floor(passes / 3)));
    const last = bids.slice(3 * (view.deal - 1));
    const [highest] = last.toSorted((a, b) => b.bid - a.bid);
    const allSpoke = last.length === 3 && !(view.oneDeal && !highest.bid);
    check("landlord", view.landlord, allSpoke || highest?.bid === 3 ? highest.seat : 0);
    checkCards(view, await classicDeal(key, view.deal), view.landlord, draw);
  },

  async bobing(view, { key, seats, check }) {
    const opening = await dice(key, "opening", 2);
    check("openingDice", view.openingDice, opening);
    check("firstSeat", view.firstSeat, seats[(opening[0] + opening[1] - 1) % seats.length]);
    const rolls = {};
    for (const { seat, rolled } of view.history.filter(({ rolled }) => rolled)) {
      rolls[seat] = (rolls[seat] ?? 0) + 1;
      const label = `roll/${seat}/${rolls[seat]}`;
      check(label, rolled.dice, await dice(key, label, 6));
    }
  },
};

/** It follows the one in the table's last result, void or not. With none there, it is drawn. */
async function firstSeat({ key, seats, previousFirst }, label) {
  return 1 + (previousFirst ? previousFirst % seats.length : await stream(key, label)(seats.length));
}

function checkCards(view, { kitty, handOf }, kittyHolder, { seats, check }) {
  check("kitty", view.kitty, kitty);
  for (const seat of seats) {
    const left = view.hands.find((hand) => hand.seat === seat)?.cards ?? [];
    const played = view.history.flatMap((action) => (action.seat === seat && action.played?.cards) || []);
    const given = [...handOf(seat), ...(seat === kittyHolder ? kitty : [])];
    check(`hand at seat ${seat}`, sorted([...left, ...played]), sorted(given));
  }
}
