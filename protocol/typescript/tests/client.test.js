// What an honest server on a sound link cannot show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, pb } from "teahouse-client";
import { serverUrl } from "teahouse-client/internal/net/address";
import { fakeNetwork, loggedIn, settle } from "./standIns.js";

const MY_TURN = {
  tableId: 4,
  seq: 10,
  yourSeat: 1,
  game: { id: "4-1" },
  decision: { id: 9, seats: [1], remainingMs: 20_000 },
};
const PASS = { game: { case: "classic", value: { choice: { case: "passTurn", value: {} } } } };

test("an address may be written as people write it", () => {
  for (const [address, url] of [
    [" tea.lan:8765 ", "ws://tea.lan:8765/ws"],
    ["[::1]:8765", "ws://[::1]:8765/ws"],
    ["ws://tea.lan", "ws://tea.lan/ws"],
    ["wss://tea.lan/club/ws/", "wss://tea.lan/club/ws"],
    ["HTTPS://tea.lan/club/index.html#/join/ABC", "wss://tea.lan/club/ws"],
    ["http://tea.lan:8765", "ws://tea.lan:8765/ws"],
  ]) {
    assert.equal(serverUrl(address), url);
  }
  for (const address of [
    "",
    "tea.lan",
    "ftp://tea.lan:1",
    "tea lan:1",
    "ws://a:99999",
    "ws://me@a",
    undefined,
  ]) {
    assert.throws(() => serverUrl(address), { name: "BadAddress" });
  }
});

test("each address is tried once, and then the failure names them", async (context) => {
  const { WebSocket, sockets, tick } = fakeNetwork(context);
  const connecting = connect(["a:1", "b:2"], { WebSocket });
  await settle();
  sockets[0].onerror();
  tick(250);
  sockets[1].onclose({ code: 1006 });
  await assert.rejects(connecting, {
    name: "Unreachable",
    message: "No server answers at ws://a:1/ws, ws://b:2/ws.",
  });
  tick(60_000);
  assert.equal(sockets.length, 2);
});

test("a socket that cannot even be made is a failure too", async () => {
  class WebSocket {
    constructor() {
      throw new Error("insecure");
    }
  }
  await assert.rejects(connect("a:1", { WebSocket }), { name: "Unreachable" });
});

test("a page whose origin is refused is told what to do", async (context) => {
  const { WebSocket, sockets } = fakeNetwork(context);
  const connecting = connect("a:1", { WebSocket });
  await settle();
  sockets[0].onclose({ code: pb.CloseCode.BAD_ORIGIN });
  await assert.rejects(connecting, { name: "Unreachable", code: 4104, message: /`origins`/ });
});

test("requests beyond the limit wait their turn", async (context) => {
  const { client, socket } = await loggedIn(context);
  for (let count = 0; count < 40; count++) client.getAccount();
  assert.equal(socket.sent.length, 1 + 30);
  socket.answer("account", {});
  assert.equal(socket.sent.length, 1 + 31);
});

test("a silent link is pinged, then redialled", async (context) => {
  const { socket, sockets, tick, events } = await loggedIn(context);
  for (const ms of [10_000, 10_000, 250]) tick(ms);
  assert.deepEqual([socket.kinds, sockets.length, events], [["login", "ping"], 2, ["disconnected"]]);
});

for (const code of [1005, 1006, 1012, 4000, 4099]) {
  test(`after ${code} it redials, and repeats only what is safe`, async (context) => {
    const { client, socket, tick, resume } = await loggedIn(context, { table: MY_TURN });
    client.move(PASS, 9);
    const unsafe = client.addBot();
    socket.onclose({ code });
    await assert.rejects(unsafe, { name: "Interrupted" });
    tick(250);
    assert.deepEqual(resume(MY_TURN).sent.slice(1), [socket.sent[1]]);
  });
}

for (const code of [1002, 1009, 4100, 4101]) {
  test(`after ${code} it stays away, and every call fails`, async (context) => {
    const { client, socket, sockets, tick, events } = await loggedIn(context);
    const waiting = [client.getAccount(), client.say("hello"), client.until(() => false)];
    socket.onclose({ code });
    for (const call of [...waiting, client.rooms()]) await assert.rejects(call, { name: "Closed", code });
    client.wake();
    tick(60_000);
    assert.deepEqual([sockets.length, events], [1, ["ended"]]);
  });
}

test("it gives up on a server that stays away", async (context) => {
  const { client, sockets, tick } = await loggedIn(context, { giveUpMs: 12_000 });
  const asked = client.getAccount();
  for (let count = 0; count < 4; count++) {
    sockets[count].onclose({ code: 1006 });
    tick(5000);
  }
  await assert.rejects(asked, { name: "Unreachable" });
  assert.equal(sockets.length, 4);
});

test("a token that was revoked meanwhile ends the session", async (context) => {
  const { client, socket, sockets, tick } = await loggedIn(context);
  socket.onclose({ code: pb.CloseCode.LOGIN_REVOKED });
  const asked = client.getAccount();
  tick(250);
  sockets[1].greet();
  sockets[1].answer("error", { code: pb.ErrorCode.BAD_CREDENTIALS, message: "Unknown token." });
  await assert.rejects(asked, { name: "Closed", message: /Unknown token/ });
});

test("a redirected request is sent again at once, whatever its kind", async (context) => {
  const { client, socket, resume, events } = await loggedIn(context);
  client.sit(7);
  socket.answer("error", { code: pb.ErrorCode.REDIRECT, url: "ws://other/ws" });
  assert.deepEqual([events, client.url], [["redirected"], "ws://other/ws"]);
  assert.deepEqual(resume().sent[1], socket.sent[1]);
});

test("a redirect from wss to ws is not followed", async (context) => {
  const { client, socket, sockets, tick } = await loggedIn(context, { url: "wss://test" });
  const seat = client.sit("classic");
  socket.answer("error", { code: pb.ErrorCode.REDIRECT, url: "ws://other/ws" });
  await assert.rejects(seat, { name: "Unreachable", message: /not secure/ });
  tick(60_000);
  assert.equal(sockets.length, 1);
});

test("a seat whose reply was lost is not asked for twice", async (context) => {
  const { client, socket, tick, resume } = await loggedIn(context);
  const seat = client.sit("classic");
  socket.onclose({ code: 1006 });
  tick(250);
  const second = resume(MY_TURN);
  assert.deepEqual([(await seat).tableId, second.kinds], [4, ["login"]]);
});

test("a strategy that never answers is asked again at the next decision, and its late answer is dropped", async (context) => {
  const { client, socket, tick } = await loggedIn(context);
  const hints = (decisionId) => ({ decisionId, moves: [PASS] });
  socket.tell({ event: { case: "snapshot", value: MY_TURN }, hints: hints(9) });
  const answers = [];
  client.playGame(() => new Promise((resolve) => answers.push(resolve)));
  await settle();
  tick(5000);
  assert.equal(client.timeLeft(), 15);
  const update = { tableId: 4, seq: 11, decision: { id: 10, seats: [1] } };
  socket.tell({ event: { case: "update", value: update }, hints: hints(10) });
  await settle();
  for (const answer of answers) answer(PASS);
  await settle();
  assert.deepEqual(
    socket.sent.slice(1).map(({ request }) => request.value.decisionId),
    [10],
  );
});

test("a strategy that returns no move is told so", async (context) => {
  const { client, socket } = await loggedIn(context);
  socket.tell({ event: { case: "snapshot", value: MY_TURN }, hints: { decisionId: 9 } });
  await assert.rejects(
    client.playGame(() => ({ classic: { bid: 1 } })),
    { name: "TypeError", message: /must return a move/ },
  );
});

test("chat that was said meanwhile is told once", async (context) => {
  const { client, socket, sockets, tick } = await loggedIn(context);
  const heard = [];
  client.listen((event) => event.kind === "chat" && heard.push(event.chat.text));
  const chat = ["one", "two"].map((text, place) => ({ id: BigInt(place + 1), text }));
  socket.tell({ event: { case: "chat", value: chat[0] } });
  socket.onclose({ code: 1006 });
  tick(250);
  sockets[1].greet();
  sockets[1].answer("welcome", { account: { id: 7 }, chat });
  assert.deepEqual(heard, ["one", "two"]);
});

test("without a connection there is no turn and no clock", async (context) => {
  const { client, socket } = await loggedIn(context, { table: MY_TURN });
  assert.deepEqual([client.turn, client.timeLeft()], [9, 20]);
  socket.onclose({ code: pb.CloseCode.REPLACED });
  assert.deepEqual([client.turn, client.timeLeft()], [undefined, undefined]);
});

test("after a reload the last result is the table's, if you played in it", async (context) => {
  const lastResult = { game: { id: "4-1", participants: [{ seat: 1, accountId: 7 }] } };
  const { client } = await loggedIn(context, { table: { tableId: 4, yourSeat: 1, lastResult } });
  assert.equal(client.lastResult.game.id, "4-1");
});

test("it gets ready again if the seed changed meanwhile", async (context) => {
  const waiting = (byte) => ({
    tableId: 4,
    yourSeat: 1,
    room: { startsWhenReady: true },
    seats: [{ number: 1 }],
    status: { seedHash: Uint8Array.of(byte) },
  });
  const { client, socket } = await loggedIn(context, { table: waiting(1) });
  client.ready();
  socket.answer("error", { code: pb.ErrorCode.STALE_SEED }, { case: "snapshot", value: waiting(2) });
  await settle();
  assert.deepEqual(
    socket.sent.slice(1).map(({ request }) => request.value.seedHash[0]),
    [1, 2],
  );
});

test("a request that cannot be sent is rejected at once, and harms nothing later", async (context) => {
  const { client, socket, tick, resume } = await loggedIn(context);
  await assert.rejects(client.say("茶".repeat(30_000)), { message: /at most 65536 bytes/ });
  await assert.rejects(client.openPrivate("bobing", { seats: Number.NaN }), /cannot encode/);
  socket.onclose({ code: 1006 });
  await assert.rejects(client.look(Number.NaN), /cannot encode/);
  tick(5000);
  assert.deepEqual(resume().kinds, ["login"]);
});

test("a store of receipts that is new, or full, holds nothing up", async (context) => {
  const receipts = { load: () => null, save: () => assert.fail("the quota is exceeded") };
  const { client, socket } = await loggedIn(context, { receipts });
  const sitting = client.sit("classic");
  const table = { tableId: 4, yourSeat: 1, seats: [{ number: 1 }], room: { startsWhenReady: true } };
  socket.answer("done", {}, { case: "snapshot", value: table });
  await sitting;
  client.ready();
  await settle();
  assert.equal(socket.sent.at(-1).request.value.entropy.length, 32);
});
