import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "teahouse-client";
import { countRanks, rankTyped } from "teahouse-client/internal/games/cards";
import { classic } from "teahouse-client/internal/games/classic/game";
import { dealIn, dealt, position } from "teahouse-client/internal/games/classic/view";
import { Draw } from "teahouse-client/internal/session/draw";
import * as pb from "teahouse-client/pb";
import { afterSwipe, afterTap } from "../src/games/cards/selection";

const draw = new Draw(new Uint8Array(32), []);
const counts = (letters: string) => countRanks([...letters].map(rankTyped));
const trick = (toBeat = "") => ({ toBeat: counts(toBeat), hints: [], joinsSingles: true });

/** Seat 1 bids first, and the game stops when the bids are made. */
function result(deal: number, bids: number[], landlord: number) {
  const piles = dealt(draw, deal);
  const kitty = piles[3] ?? [];
  const hands = [1, 2, 3].map((seat) => {
    const cards = [...(piles[seat - 1] ?? []), ...(seat === landlord ? kitty : [])];
    return { seat, cards, count: cards.length };
  });
  const history = bids.map((value, place) => ({
    seat: [1, 2, 3, 2, 3, 1, 3, 1, 2][place],
    deed: { case: "bid" as const, value },
  }));
  const value = { deal, hands, kitty, history, landlord, firstBidder: 1 };
  return create(pb.GameResultSchema, { view: { game: { case: "classic", value } } });
}

test("only three passes lead to another deal", () => {
  const follows = (deal: number, bids: number[], landlord: number, before = 3) =>
    classic.followsDraw(result(deal, bids, landlord), draw, before);
  assert.equal(follows(1, [3], 1), true);
  assert.equal(follows(2, [0, 0, 0], 0), true);
  assert.equal(follows(3, Array(9).fill(0), 3), true);
  assert.equal(follows(2, [3], 1), false);
  assert.equal(follows(1, [0, 0, 0, 3], 2), false);
  assert.equal(follows(1, [3], 1, 1), false);
  const swapped = result(1, [3], 1);
  dealIn(swapped.view).landlord = 2;
  assert.equal(classic.followsDraw(swapped, draw, 3), false);
});

test("a replay shows each deal, and then the kitty in the landlord's hand", () => {
  const final = dealIn(result(2, [0, 0, 0, 0, 3], 3).view);
  const third = (step: number) => position(final, step, draw).hands[2]?.cards;
  assert.deepEqual([third(3), third(4), third(5)?.length], [dealt(draw, 1)[2], dealt(draw, 2)[2], 20]);
});

test("consecutive ranks become a run, unless they look like a plane", () => {
  for (const [hand, wanted] of [
    ["3345556778", "345678"],
    ["3344455", "334455"],
    ["33344456", "33344456"],
    ["JJQKA2", "JJQKA2"],
  ] as const) {
    assert.deepEqual(afterSwipe([...counts(hand).keys()], counts(hand), new Map(), trick()), counts(wanted));
  }
  assert.deepEqual(afterTap(7, counts("3344556677"), counts("3344556677"), trick()), counts("34567"));
});

test("two single wings may be taken from one rank", () => {
  assert.deepEqual(afterTap(9, counts("55566699"), counts("5556669"), trick("33344478")), counts("55566699"));
});

test("a swipe through ranks held in triples gives the straight", () => {
  const hand = counts("33344455567");
  assert.deepEqual(afterSwipe([...hand.keys()], hand, new Map(), trick()), counts("34567"));
});

test("one tap changes a wing, but not where a run may be meant", () => {
  for (const [hand, selected, toBeat, tapped, wanted] of [
    ["5559JJ", "5559", "3334", 11, "555J"],
    ["55599JJ", "55599", "33344", 11, "555JJ"],
    ["5559JJ", "5559", "", 11, "555JJ"],
    ["555667", "55566", "", 7, "555667"],
    ["5559KKK", "5559", "", 13, "5559KKK"],
  ] as const) {
    assert.deepEqual(afterTap(tapped, counts(hand), counts(selected), trick(toBeat)), counts(wanted));
  }
});

test("a bomb that is not hinted can still be tapped out", () => {
  assert.deepEqual(afterTap(9, counts("9999"), counts("9"), trick("5")), counts("9999"));
  assert.deepEqual(afterTap(17, counts("SX"), counts("S"), trick("5")), counts("SX"));
});
