// Runs the conformance kit, whose README describes these files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  clearField,
  clone,
  create,
  type DescMessage,
  fromBinary,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { DECK } from "../src/games/doudizhu/view";
import { ONE_DECK } from "../src/games/landlord/deal";
import * as pb from "../src/pb";
import { Draw, shuffled } from "../src/session/draw";
import { observe, verify } from "../src/session/receipts";
import { Session } from "../src/session/session";

const cases = (file: string) =>
  JSON.parse(readFileSync(`../../protocol/teahouse_protocol/conformance/${file}`, "utf8"));
const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));
const decode = <Schema extends DescMessage>(schema: Schema, base64: string) =>
  fromBinary(schema, Uint8Array.from(Buffer.from(base64, "base64")));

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

function loggedIn(write: () => void): Session {
  const session = new Session(write, () => {});
  session.logIn({ method: { case: "guest", value: {} } });
  for (const message of [
    { event: { case: "greeting", value: {} } },
    { reply: { id: 1, result: { case: "welcome", value: {} } } },
  ] as const) {
    session.receive(toBinary(pb.ServerMessageSchema, create(pb.ServerMessageSchema, message)));
  }
  return session;
}

function timeless(table: pb.TableSnapshot) {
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
    const checks = verify(decode(pb.GameResultSchema, result), { ...receipt, taken: entropy !== "" });
    const verdicts = {
      wrong_seed: !checks.seed || !checks.seen,
      wrong_entropy: checks.ownBytes === false,
      unverifiable: checks.draw === undefined,
      wrong_draw: !checks.draw,
      fair: true,
    };
    assert.equal(
      Object.keys(verdicts).find((each) => verdicts[each]),
      verdict,
    );
  });
}
