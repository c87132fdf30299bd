import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "teahouse-client";
import { countRanks, rankTyped, sorted } from "teahouse-client/internal/games/cards";
import { lastAction, unseen } from "teahouse-client/internal/games/deal";
import { doudizhu } from "teahouse-client/internal/games/doudizhu/game";
import { DECK, dealIn, position } from "teahouse-client/internal/games/doudizhu/view";
import { Draw, shuffled } from "teahouse-client/internal/session/draw";
import * as pb from "teahouse-client/pb";
import { afterSwipe, afterTap } from "../src/games/cards/selection";

// The test vectors of docs/protocol.md.
const draw = new Draw(
  Uint8Array.from({ length: 32 }, (_, place) => place),
  [
    { seat: 1, entropy: Uint8Array.of(0x74, 0x65, 0x61) },
    { seat: 3, entropy: Uint8Array.of(0xff, 0) },
  ],
);
const pile = shuffled(DECK, draw.stream("shuffle"));
const KITTY = [14, 14, 34, 34, 37, 43, 47, 56];

/** Seat 3 yields to seat 1, whose lead of one card nobody beats. */
function result(id = "4-1") {
  const hands = [1, 2, 3].map((seat) => {
    const drawn = pile.slice(0, 100).filter((_, place) => place % 3 === seat - 1);
    const cards = sorted(seat === 1 ? [...drawn, ...KITTY] : drawn);
    return { seat, cards, count: cards.length };
  });
  const value = {
    hands,
    kitty: [...KITTY],
    firstDrawer: 1,
    markedCard: 36,
    markedSeat: 3,
    landlord: 1,
    yielder: 3,
  };
  const view = create(pb.GameViewSchema, { game: { case: "doudizhu", value } });
  for (const value of [
    { seat: 1, deed: { case: "grabbed", value: false } },
    { seat: 2, deed: { case: "grabbed", value: false } },
    { seat: 3, deed: { case: "yielded", value: true } },
    { seat: 1, deed: { case: "played", value: { cards: [14] } } },
    { seat: 2, deed: { case: "passed", value: {} } },
    { seat: 3, deed: { case: "passed", value: {} }, endsTrick: true },
  ]) {
    doudizhu.applyAction(view, create(pb.GameActionSchema, { game: { case: "doudizhu", value } }));
  }
  return create(pb.GameResultSchema, {
    game: { id, participants: hands.map(({ seat }) => ({ seat })) },
    view,
  });
}

test("the published deal follows from its draw", () => {
  assert.deepEqual(pile.slice(0, 6), [51, 32, 49, 26, 30, 36]);
  assert.equal(doudizhu.followsDraw(result(), draw, undefined), true);
});

test("the first drawer follows the one before, if that is known", () => {
  const verdicts = [3, 1, 0, undefined].map((before) => doudizhu.followsDraw(result("4-2"), draw, before));
  assert.deepEqual(verdicts, [true, false, true, true]);
});

test("a deal that was tampered with does not follow", () => {
  for (const tamper of [
    (deal) => deal.hands[1].cards.splice(0, 1, 68),
    (deal) => deal.kitty.splice(0, 1, 15),
    (deal) => deal.hands.pop(),
    (deal) => deal.hands[0].count++,
    (deal) => deal.markedCard++,
    (deal) => deal.markedSeat--,
    (deal) => deal.firstDrawer++,
    (deal) => deal.landlord++,
  ]) {
    const changed = result();
    tamper(dealIn(changed.view));
    assert.equal(doudizhu.followsDraw(changed, draw, undefined), false, `${tamper}`);
  }
});

test("a replay passes the kitty on, and plays one twin only", () => {
  const final = dealIn(result().view);
  const counts = [0, 2, 3, 4].map((step) => `${position(final, step).hands.map(({ count }) => count)}`);
  assert.deepEqual(counts, ["34,33,33", "34,33,41", "42,33,33", "41,33,33"]);
  assert.deepEqual(position(final, 6).hands, final.hands);
  assert.equal(final.toBeat, undefined);
  assert.equal(lastAction(position(final, 4), 2), undefined);
  assert.equal(lastAction(final, 1)?.deed.case, "played");
});

test("the counter counts the cards that are hidden", () => {
  const deal = dealIn(result().view);
  const hidden = deal.hands[1].cards.splice(0);
  assert.deepEqual(unseen(deal, DECK), countRanks(hidden.map((card) => card >> 2)));
});

const ranks = (letters) => [...letters].map(rankTyped);
const counts = (letters) => countRanks(ranks(letters));
const HAND = counts("33444556667777SSXX");
const trick = (toBeat, hints) => ({ toBeat: counts(toBeat), hints: hints.map(counts) });

for (const [toBeat, hints, taps, selected] of [
  ["", [], "4", "444"],
  ["", [], "44", "44"],
  ["", [], "4444", ""],
  ["55", ["66", "77", "7777"], "6", "66"],
  ["55", ["66", "77", "7777"], "66", ""],
  ["55", ["66", "77", "7777"], "67", "77"],
  ["55", ["66", "77", "7777"], "77", "7777"],
  ["AA", ["7777"], "7", "7777"],
  ["AA", ["SS", "XX", "SSXX"], "SX", "SSXX"],
  ["55588", ["66633", "77733"], "64", "66644"],
  ["55588", ["66633", "77733"], "46", "66644"],
  ["55588", ["66633", "77733"], "67", "66677"],
]) {
  test(`against "${toBeat}", taps on ${taps} select "${selected}"`, () => {
    const after = ranks(taps).reduce(
      (now, rank) => afterTap(rank, HAND, now, trick(toBeat, hints)),
      new Map(),
    );
    assert.deepEqual(after, counts(selected));
  });
}

test("a swipe takes a hinted run, or clears if it begins on a selected rank", () => {
  const lead = trick("", ["334455"]);
  assert.deepEqual(afterSwipe(ranks("345"), HAND, new Map(), lead), counts("334455"));
  assert.deepEqual(afterSwipe(ranks("34"), HAND, new Map(), lead), counts("33444"));
  assert.deepEqual(afterSwipe(ranks("456"), HAND, counts("334455"), lead), counts("33"));
});
