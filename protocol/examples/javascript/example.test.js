// What a deal against an honest server on a sound link cannot show.
import assert from "node:assert/strict";
import test from "node:test";
import { deal, drawKey, sha256, shuffledPile, stream, verify } from "./draw.js";
import { Link } from "./link.js";
import { differences } from "./table.js";

const seed = Array.from({ length: 32 }, (_, index) => index);
const participants = [[0x74, 0x65, 0x61], [], [0xff, 0]].map((entropy, index) => ({ seat: index + 1, entropy }));
const key = await drawKey(seed, participants);
const dealt = await deal(key, 3);
const hex = (bytes) => Buffer.from(bytes).toString("hex");

async function draws(label, n, count) {
  const below = stream(key, label);
  const drawn = [];
  while (drawn.length < count) drawn.push(await below(n));
  return drawn;
}

test("the test vectors of docs/protocol.md", async () => {
  const dice = async (label, count) => (await draws(label, 6, count)).map((drawn) => drawn + 1);
  const words = await draws("shuffle", 2 ** 32, 9);
  assert.equal(hex(await sha256(seed)), "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd");
  assert.equal(hex(key), "4a8bfd44b37ab705d7a02d0fd5412cbebdd89a5a69ebaef855328e4fbfc03d1b");
  assert.deepEqual([words[0], words[1], words[8]], [1576035323, 3897789197, 645332517]);
  assert.deepEqual((await shuffledPile(key)).slice(0, 6), [51, 32, 49, 26, 30, 36]);
  assert.deepEqual(dealt.kitty, [14, 14, 34, 34, 37, 43, 47, 56]);
  assert.deepEqual([dealt.firstDrawer, dealt.markedCard, dealt.markedSeat], [1, 36, 3]);
  assert.deepEqual(await dice("opening", 2), [3, 3]);
  assert.deepEqual(await dice("roll/2/1", 6), [6, 3, 2, 4, 2, 6]);
});

test("a stacked deal does not verify", async () => {
  const hands = participants.map(({ seat }) => ({ seat, cards: dealt.handOf(seat) }));
  const result = { seed, game: { id: "1-1", participants }, view: { doudizhu: { ...dealt, hands, history: [] } } };
  const before = { seedHash: await sha256(seed), ...participants[0] };
  const wrong = (what) => ({ message: `Deal 1-1 does not verify: wrong ${what}` });
  await verify(result, before);
  await assert.rejects(verify(result, { ...before, seedHash: seed }), wrong("seed"));
  await assert.rejects(verify(result, { ...before, entropy: [1] }), wrong("entropy"));
  await verify(result, { ...before, previousDrawer: 3 });
  await assert.rejects(verify(result, { ...before, previousDrawer: 1 }), wrong("firstDrawer"));
  await assert.rejects(verify({ ...result, view: null }, before), {
    message: "Deal 1-1 is void and left no cards to verify",
  });
  [hands[1].cards, hands[2].cards] = [hands[2].cards, hands[1].cards];
  await assert.rejects(verify(result, before), wrong("hand at seat 2"));
});

test("tables may differ in the clock alone", () => {
  const kept = { seats: [{ number: 1 }], decision: { id: 5, remainingMs: 900 } };
  assert.deepEqual(differences(kept, { ...kept, decision: { id: 5, remainingMs: 100 } }), []);
  assert.deepEqual(differences(kept, { seats: [], decision: null }), ["seats", "decision"]);
});

/** A Link on sockets that the test works by hand, and on its clock. */
function fakeLink({ mock }, url = "ws://test") {
  const sockets = [];
  mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.WebSocket = function () {
    const sent = [];
    sockets.push(Object.assign(this, { sent, send: (message) => sent.push(message), close() {} }));
  };
  const wire = { encode: (message) => message, decode: (message) => message };
  const link = new Link(url, wire, { onMessage() {}, log() {} });
  function welcome() {
    const socket = sockets.at(-1);
    socket.onopen();
    socket.onmessage({ data: { greeting: { heartbeatMs: 10_000, limits: { pendingRequests: 32 } } } });
    socket.onmessage({ data: { reply: { id: socket.sent[0].id, welcome: { account: {}, token: "t" } } } });
    return socket;
  }
  return { link, sockets, welcome };
}

test("requests beyond the limit wait their turn", (context) => {
  const { link, welcome } = fakeLink(context);
  const socket = welcome();
  for (let count = 0; count < 40; count++) link.request("getAccount");
  assert.equal(socket.sent.filter(({ getAccount }) => getAccount).length, 31);
  socket.onmessage({ data: { reply: { id: socket.sent[1].id } } });
  assert.equal(socket.sent.filter(({ getAccount }) => getAccount).length, 32);
});

test("a silent link is pinged, then redialled", (context) => {
  const { sockets, welcome } = fakeLink(context);
  const socket = welcome();
  for (const ms of [10_000, 15_000, 250]) context.mock.timers.tick(ms);
  assert.deepEqual(socket.sent.at(-1), { id: 2, ping: {} });
  assert.equal(sockets.length, 2);
});

for (const code of [1005, 1006, 1012, 4000, 4099]) {
  test(`after ${code} it redials, and repeats only what is safe`, async (context) => {
    const { link, welcome } = fakeLink(context);
    const first = welcome();
    link.request("makeMove", { decisionId: 5 });
    const unsafe = link.request("addBot");
    first.onclose({ code });
    await assert.rejects(unsafe, { message: "The link broke before addBot was answered" });
    context.mock.timers.tick(250);
    assert.deepEqual(welcome().sent, [{ id: 4, login: { token: "t" } }, first.sent[1]]);
  });
}

for (const code of [1002, 1009, 4100, 4101]) {
  test(`after ${code} it stays away`, async (context) => {
    const { link, sockets, welcome } = fakeLink(context);
    welcome().onclose({ code });
    await assert.rejects(link.nextMessage(), { message: `The server closed the link with code ${code}` });
    context.mock.timers.tick(60_000);
    assert.equal(sockets.length, 1);
  });
}

const redirect = (socket, url) =>
  socket.onmessage({ data: { reply: { id: socket.sent.at(-1).id, error: { code: "ERROR_CODE_REDIRECT", url } } } });

test("a redirected request is sent again at once, whatever its kind", (context) => {
  const { link, welcome } = fakeLink(context);
  const first = welcome();
  link.request("sit", { tableId: 7 });
  redirect(first, "ws://other");
  context.mock.timers.tick(1);
  assert.deepEqual(welcome().sent[1], first.sent[1]);
});

test("a redirect from wss to ws is not followed", async (context) => {
  const { link, welcome } = fakeLink(context, "wss://test");
  const socket = welcome();
  const seat = link.request("sit");
  redirect(socket, "ws://other");
  await assert.rejects(seat, { message: "Will not follow a redirect from wss://test to ws://other" });
});
