// Runs the conformance kit, whose README describes these files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clearField, clone, fromBinary, toBinary } from "@bufbuild/protobuf";
import { create, pb, toJson, verify } from "teahouse-client";
import { ONE_DECK } from "teahouse-client/internal/games/deal";
import { DECK } from "teahouse-client/internal/games/doudizhu/view";
import { Draw, shuffled } from "teahouse-client/internal/session/draw";
import { observe } from "teahouse-client/internal/session/receipts";
import { Session } from "teahouse-client/internal/session/session";

const cases = (file) => JSON.parse(readFileSync(`../teahouse_protocol/conformance/${file}`, "utf8"));
const bytes = (hex) => Uint8Array.from(Buffer.from(hex, "hex"));
const decode = (schema, base64) => fromBinary(schema, Uint8Array.from(Buffer.from(base64, "base64")));

for (const { name, about, seed, participants, key, streams, piles } of cases("draws.json")) {
  test(`draw ${name}: ${about}`, () => {
    const added = participants.map(({ seat, entropy }) => ({ seat, entropy: bytes(entropy) }));
    const draw = new Draw(bytes(seed), added);
    assert.deepEqual(draw.key, bytes(key));
    for (const { label, words, n, below } of streams) {
      const [forWords, forBelow] = [draw.stream(label), draw.stream(label)];
      for (const word of words) assert.equal(forWords(2 ** 32), word);
      for (const value of below) assert.equal(forBelow(n), value);
    }
    for (const { label, cards } of piles) {
      assert.deepEqual(shuffled(label === "shuffle" ? DECK : ONE_DECK, draw.stream(label)), cards);
    }
  });
}

function loggedIn(write) {
  const session = new Session(write, () => {});
  session.logIn({ method: { case: "guest", value: {} } });
  for (const message of [
    { event: { case: "greeting", value: {} } },
    { reply: { id: 1, result: { case: "welcome", value: {} } } },
  ]) {
    session.receive(toBinary(pb.ServerMessageSchema, create(pb.ServerMessageSchema, message)));
  }
  return session;
}

function timeless(table) {
  const copy = clone(pb.TableSnapshotSchema, table);
  if (copy.decision) clearField(copy.decision, pb.DecisionSchema.field.remainingMs);
  return toJson(pb.TableSnapshotSchema, copy);
}

for (const { name, about, steps } of cases("tables.json")) {
  test(`table ${name}: ${about}`, () => {
    let sent = 0;
    const session = loggedIn(() => sent++);
    sent = 0;
    for (const { message, state, table } of steps) {
      const before = session.table; // the session lets go of a table that has ended
      session.receive(Uint8Array.from(Buffer.from(message, "base64")));
      assert.equal(session.table ? (session.current ? "current" : "behind") : "ended", state);
      if (!table) continue;
      const expected = toJson(pb.TableSnapshotSchema, decode(pb.TableSnapshotSchema, table));
      assert.deepEqual(timeless(session.table ?? before), expected);
    }
    assert.equal(sent, Number(steps.some(({ state }) => state === "behind")));
  });
}

for (const { name, about, before, entropy, result, verdict } of cases("games.json")) {
  test(`game ${name}: ${about}`, () => {
    const [receipt] = observe([], decode(pb.TableSnapshotSchema, before), () => entropy);
    const { checks, fair } = verify(decode(pb.GameResultSchema, result), {
      ...receipt,
      taken: entropy !== "",
    });
    const verdicts = {
      wrong_seed: !checks.seed || !checks.seen,
      wrong_entropy: checks.ownBytes === false,
      unverifiable: checks.draw === undefined,
      wrong_draw: !checks.draw,
      fair,
    };
    assert.equal(
      Object.keys(verdicts).find((each) => verdicts[each]),
      verdict,
    );
  });
}
