// What a deal against an honest server on a sound link cannot show.
import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import { Link } from "./link.js";
import { differences } from "./table.js";
import { loadWire } from "./wire.js";

const { repeatRule } = await loadWire(protobuf, fileURLToPath(new URL("../../", import.meta.url)));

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
  const wire = { repeatRule, encode: (message) => message, decode: (message) => message };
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
