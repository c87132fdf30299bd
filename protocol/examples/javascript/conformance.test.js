// Runs the conformance kit, whose README describes these files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import protobuf from "protobufjs";
import { drawKey, sha256, shuffledPile, stream } from "./draw.js";
import { differences, KeptTable } from "./table.js";
import { receipt, verify } from "./verify.js";
import { loadWire } from "./wire.js";

const folder = `${import.meta.dirname}/../../`;
const wire = await loadWire(protobuf, folder);
const cases = (file) => JSON.parse(readFileSync(`${folder}teahouse_protocol/conformance/${file}`, "utf8"));
const bytes = (hex) => [...Buffer.from(hex, "hex")];
const decode = (name, base64) => wire.decode(Buffer.from(base64, "base64"), name);

for (const draw of cases("draws.json")) {
  test(`draw ${draw.name}: ${draw.about}`, async () => {
    const participants = draw.participants.map(({ seat, entropy }) => ({ seat, entropy: bytes(entropy) }));
    const key = await drawKey(bytes(draw.seed), participants);
    assert.deepEqual(await sha256(bytes(draw.seed)), bytes(draw.seed_hash));
    assert.deepEqual(key, bytes(draw.key));
    for (const { label, words, n, below } of draw.streams) {
      const [forWords, forBelow] = [stream(key, label), stream(key, label)];
      for (const word of words) assert.equal(await forWords(2 ** 32), word);
      for (const value of below) assert.equal(await forBelow(n), value);
    }
    for (const { label, cards } of draw.piles) assert.deepEqual(await shuffledPile(key, label), cards);
  });
}

for (const { name, about, steps } of cases("tables.json")) {
  test(`table ${name}: ${about}`, () => {
    const kept = new KeptTable();
    for (const [place, { message, state, table }] of steps.entries()) {
      kept.receive(decode("ServerMessage", message));
      const wrong = table ? differences(kept.snapshot, decode("TableSnapshot", table)) : [];
      assert.deepEqual({ place, state: kept.state, wrong }, { place, state, wrong: [] });
    }
  });
}

for (const { name, about, before, entropy, result, verdict } of cases("games.json")) {
  test(`game ${name}: ${about}`, async () => {
    const verified = verify(decode("GameResult", result), receipt(decode("TableSnapshot", before), bytes(entropy)));
    await (verdict === "fair" ? verified : assert.rejects(verified, { verdict }));
  });
}
