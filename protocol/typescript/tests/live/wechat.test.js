// The mini-program's bundle, in a context with no web API, on a stand-in that follows WeChat's reference for
// wx.connectSocket, SocketTask and wx.getRandomValues.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { WebSocket } from "ws";

const NOT_LISTED = "wss://unlisted.invalid/ws";

function miniProgram() {
  const context = createContext({ setTimeout, clearTimeout, module: {} });
  const OwnArrayBuffer = runInContext("ArrayBuffer", context);
  const ownBuffer = (bytes) => runInContext("Uint8Array", context).from(bytes).buffer;
  const sockets = [];
  const failLater = ({ fail }, errMsg) => setImmediate(() => fail?.({ errMsg }));
  const wx = {
    getRandomValues: ({ length, success }) =>
      setImmediate(() => success({ randomValues: ownBuffer(randomBytes(length)) })),
    connectSocket(option) {
      const on = {};
      const socket = option.url === NOT_LISTED ? undefined : new WebSocket(option.url);
      if (!socket) option.fail({ errMsg: "connectSocket:fail url not in domain list" });
      sockets.push(socket);
      socket?.on("open", () => on.Open({ header: {} }));
      socket?.on("message", (data) => on.Message({ data: ownBuffer(data) }));
      socket?.on("error", ({ message }) => on.Error({ errMsg: message }));
      socket?.on("close", (code, reason) => on.Close({ code, reason: `${reason}` }));
      const isOpen = () => socket?.readyState === WebSocket.OPEN;
      const task = {
        send(option) {
          assert.ok(option.data instanceof OwnArrayBuffer);
          if (isOpen()) socket.send(new Uint8Array(option.data));
          else failLater(option, "SocketTask.send:fail SocketTask.readyState is not OPEN");
        },
        close: (option) => (isOpen() ? socket.close(1000) : failLater(option, "closeSocket:fail")),
      };
      for (const name of ["Open", "Message", "Error", "Close"]) {
        task[`on${name}`] = (listener) => Object.assign(on, { [name]: listener });
      }
      return task;
    },
  };
  const code = readFileSync(new URL("../../dist/miniprogram/index.js", import.meta.url), "utf8");
  runInContext(`(function (globalThis) {${code}\n})()`, context);
  return { teahouse: context.module.exports, wx, sockets };
}

test("it plays, resumes and checks the draw", async (context) => {
  const { teahouse, wx, sockets } = miniProgram();
  const client = await teahouse.connect(process.env.TEAHOUSE_URL, teahouse.wechat(wx));
  context.after(() => client.close());
  await client.logInAsGuest("小明");
  assert.equal(client.account.name, "小明");
  await client.sit("classic", { alone: true });
  const heard = new Promise((resolve) =>
    client.listen((event) => event.kind === "chat" && resolve(event.chat.text)),
  );
  await client.say(`好牌🍵${"🍵".slice(0, 1)}`);
  assert.equal(await heard, "好牌🍵\ufffd");
  await client.fillWithBots({ fast: true });
  const result = await client.playGame((_table, hints) => {
    if (sockets.length === 1) sockets[0].terminate(); // as when WeChat puts the program to sleep
    return hints.moves[0];
  });
  assert.deepEqual([sockets.length, teahouse.verify(result, client.receipt(result)).fair], [2, true]);
});

test("a domain that is not listed is unreachable at once", async () => {
  const { teahouse, wx } = miniProgram();
  await assert.rejects(teahouse.connect(NOT_LISTED, teahouse.wechat(wx)), {
    name: "Unreachable",
    code: 1006,
  });
});

test("a socket that is given up while it connects is closed once it can be", async () => {
  const { teahouse, wx, sockets } = miniProgram();
  new (teahouse.wechat(wx).WebSocket)(process.env.TEAHOUSE_URL).close();
  assert.equal(await new Promise((resolve) => sockets[0].on("close", resolve)), 1000);
});
