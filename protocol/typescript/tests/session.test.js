import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { create, Interrupted, pb, Refusal } from "teahouse-client";
import { Session } from "teahouse-client/internal/session/session";

const MOVE = { case: "makeMove", value: { tableId: 4, decisionId: 9 } };
const SEATED = { tableId: 4, seq: 10, yourSeat: 1 };

/** A session, and the server's side of its connection. */
function connected(snapshot) {
  const sent = [];
  const events = [];
  const session = new Session(
    (data) => sent.push(fromBinary(pb.ClientMessageSchema, data)),
    (event) => events.push(event),
  );
  const tell = (message) =>
    session.receive(toBinary(pb.ServerMessageSchema, create(pb.ServerMessageSchema, message)));
  const lastId = () => sent[sent.length - 1].id;
  const refuse = (code, url = "") =>
    tell({ reply: { id: lastId(), result: { case: "error", value: { code, url } } } });
  function welcome(table = snapshot, missed = []) {
    sent.length = 0;
    tell({ event: { case: "greeting", value: { limits: { pendingRequests: 32 } } } });
    tell({
      reply: { id: lastId(), result: { case: "welcome", value: { account: { id: 7 }, token: "T", missed } } },
      event: table && { case: "snapshot", value: table },
    });
  }
  session.logIn({ method: { case: "guest", value: {} } });
  welcome();
  sent.length = events.length = 0;
  return {
    session,
    sent,
    events,
    tell,
    refuse,
    welcome,
    kinds: () => sent.map(({ request }) => request.case),
  };
}

test("after a lost connection a move goes again unchanged, behind a login by token, and chat does not", async () => {
  const { session, sent, welcome, kinds } = connected(SEATED);
  session.request(MOVE);
  const said = session.request({ case: "say", value: { text: "hi" } });
  const [move] = sent;
  session.disconnected();
  welcome();

  await assert.rejects(said, Interrupted);
  assert.deepEqual(kinds(), ["login", "makeMove"]);
  assert.deepEqual(sent[0].request.value.method, { case: "token", value: "T" });
  assert.deepEqual(sent[1], move);
});

test("a redirected request goes again, whatever its kind", () => {
  const { session, events, refuse, welcome, kinds } = connected();
  session.request({ case: "sit", value: {} });
  refuse(pb.ErrorCode.REDIRECT, "ws://other/ws");
  assert.deepEqual(events, [{ kind: "redirected", url: "ws://other/ws" }]);
  welcome();
  assert.deepEqual(kinds(), ["login", "sit"]);
});

test("a busy server is asked again, and a refusal is passed on", async () => {
  const { session, refuse, kinds } = connected(SEATED);
  const moved = session.request(MOVE);
  refuse(pb.ErrorCode.BUSY);
  session.retry();
  refuse(pb.ErrorCode.TOO_LOW);

  assert.deepEqual(kinds(), ["makeMove", "makeMove"]);
  await assert.rejects(
    moved,
    (error) => error instanceof Refusal && error.error.code === pb.ErrorCode.TOO_LOW,
  );
});

test("a missed update is made good by one snapshot", () => {
  const { session, tell, kinds } = connected(SEATED);
  for (const seq of [12, 13]) tell({ event: { case: "update", value: { tableId: 4, seq } } });
  assert.deepEqual([kinds(), session.current, session.table?.seq], [["getSnapshot"], false, 10]);
  tell({ event: { case: "snapshot", value: { ...SEATED, seq: 13 } } });
  assert.deepEqual([session.current, session.table?.seq], [true, 13]);
});

test("a result that comes in both the welcome and the snapshot is reported once", () => {
  const { session, events, welcome } = connected(SEATED);
  const result = { game: { id: "4-1", participants: [{ seat: 1, accountId: 7 }] } };
  session.disconnected();
  welcome({ ...SEATED, seq: 20, lastResult: result }, [result]);
  assert.equal(events.filter(({ kind }) => kind === "gameEnded").length, 1);
});

test("a spectator watches again after reconnecting, and outlasts a busy server", () => {
  const { session, refuse, welcome, kinds, tell } = connected();
  tell({ event: { case: "snapshot", value: { tableId: 4, seq: 10 } } });
  session.disconnected();
  welcome();
  refuse(pb.ErrorCode.BUSY);
  session.retry();
  assert.deepEqual([kinds(), session.table?.tableId], [["login", "watch", "watch"], 4]);
});
