import assert from "node:assert/strict";
import { test } from "node:test";
import { create, type MessageInitShape } from "teahouse-client";
import { bobing, bobingView } from "teahouse-client/internal/games/bobing/game";
import { Draw } from "teahouse-client/internal/session/draw";
import * as pb from "teahouse-client/pb";
import { playerAt, positionAt } from "../src/games/bobing/position";

const Kind = pb.Bobing_Kind;
type View = MessageInitShape<typeof pb.Bobing_ViewSchema>;

const viewOf = (value: View) => create(pb.GameViewSchema, { game: { case: "bobing", value } });
const rolled = (seat: number, dice: string, kind = Kind.NOTHING, rank = 0, won = {}) =>
  create(pb.Bobing_DeedSchema, {
    seat,
    won,
    what: { case: "rolled", value: { dice: [...dice].map(Number), kind, rank } },
  });
const joined = (seat: number) =>
  create(pb.Bobing_DeedSchema, { seat, what: { case: "joined", value: true } });

/** Against the test vectors of docs/protocol.md. */
function follows(changes: object, seats = [1, 2, 3]): boolean {
  const draw = new Draw(
    Uint8Array.from({ length: 32 }, (_, n) => n),
    [
      { seat: 1, entropy: Uint8Array.of(0x74, 0x65, 0x61) },
      { seat: 3, entropy: Uint8Array.of(0xff, 0) },
    ],
  );
  const view = viewOf({ openingDice: [3, 3], firstSeat: 3, history: [rolled(2, "632426")], ...changes });
  const game = { participants: seats.map((seat) => ({ seat })) };
  return bobing.followsDraw(create(pb.GameResultSchema, { view, game }), draw, undefined);
}

test("the documented dice follow from the documented draw", () => {
  assert.equal(follows({}), true);
});

test("other dice, another starter or a repeated roll do not", () => {
  assert.equal(follows({ openingDice: [2, 4] }), false);
  assert.equal(follows({ firstSeat: 1 }), false);
  assert.equal(follows({ history: [rolled(2, "632462")] }), false);
  assert.equal(follows({ history: [rolled(1, "632426")] }), false);
  assert.equal(follows({ history: [rolled(2, "632426"), rolled(2, "632426")] }), false);
});

test("a late joiner is not counted in choosing who starts", () => {
  assert.equal(follows({ history: [joined(4), rolled(2, "632426")] }, [1, 2, 3, 4]), true);
  assert.equal(follows({}, [1, 2, 3, 4]), false);
});

test("an action replaces known players and appends new ones", () => {
  const view = viewOf({ players: [{ seat: 2 }, { seat: 1 }] });
  const after = { stock: { erju: 15 }, leader: 2, settled: true };
  const players = [{ seat: 3 }, { seat: 2, cakes: { erju: 1 } }];
  const value = { deed: joined(3), players, ...after };
  bobing.applyAction(view, create(pb.GameActionSchema, { game: { case: "bobing", value } }));
  assert.deepEqual(
    view,
    viewOf({ players: [players[1], { seat: 1 }, players[0]], history: [joined(3)], ...after }),
  );
});

test("a replay follows the lead through a tie, a lower claim, an exit and 插金花", () => {
  const history = [
    rolled(1, "444456", Kind.FOUR_FOURS, 11),
    rolled(2, "444465", Kind.FOUR_FOURS, 11),
    rolled(1, "444412", Kind.FOUR_FOURS, 3),
    rolled(2, "123456", Kind.STRAIGHT, 0, { duitang: 1 }),
    rolled(2, "222222", Kind.SIX_BLACK),
    joined(3),
    rolled(3, "444411", Kind.GOLDEN_FLOWER, 0, { duitang: 2, zhuangyuan: 1 }),
    rolled(1, "444411", Kind.GOLDEN_FLOWER),
    rolled(3, "122356"),
  ];
  const players = [{ seat: 1 }, { seat: 2 }, { seat: 3, cakes: { duitang: 2, zhuangyuan: 1 } }];
  const final = bobingView(viewOf({ history, players }));
  const steps = history.map((_, step) => positionAt(final, step));
  assert.deepEqual(
    steps.map(({ leader }) => leader),
    [0, 1, 1, 2, 2, 1, 1, 3, 3],
  );
  assert.deepEqual(
    steps.map(({ stock }) => stock?.duitang),
    [2, 2, 2, 2, 1, 1, 1, 0, 0],
  );
  assert.deepEqual(
    steps.map((view) => playerAt(view, 2)?.cakes?.duitang),
    [0, 0, 0, 0, 1, 1, 1, 0, 0],
  );
  assert.deepEqual(
    steps.map(({ players }) => players.length),
    [2, 2, 2, 2, 2, 2, 3, 3, 3],
  );
});
