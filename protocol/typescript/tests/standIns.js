// A server's side of the connection, worked by hand.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { connect, create, pb } from "teahouse-client";

export const settle = () => new Promise(setImmediate);

/** A WebSocket class whose sockets lead nowhere, and a clock that stands still until `tick`. */
export function fakeNetwork({ mock }) {
  const sockets = [];
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
  class WebSocket {
    readyState = 1;
    sent = [];
    constructor(url) {
      this.url = url;
      sockets.push(this);
    }
    send(data) {
      this.sent.push(fromBinary(pb.ClientMessageSchema, data));
    }
    close() {
      this.readyState = 3;
    }
    get kinds() {
      return this.sent.map(({ request }) => request.case);
    }
    tell(message) {
      this.onmessage({
        data: toBinary(pb.ServerMessageSchema, create(pb.ServerMessageSchema, message)).buffer,
      });
    }
    greet() {
      this.tell({
        event: { case: "greeting", value: { limits: { pendingRequests: 32, messageBytes: 65_536 } } },
      });
    }
    answer(kind, value, event) {
      this.tell({ reply: { id: this.sent.at(-1).id, result: { case: kind, value } }, event });
    }
    welcome(table) {
      this.answer("welcome", { account: { id: 7 }, token: "T" }, table && { case: "snapshot", value: table });
    }
  }
  return {
    WebSocket,
    sockets,
    tick: (ms) => mock.timers.tick(ms),
    /** Greets the latest socket and accepts its login. */
    resume(table) {
      const socket = sockets.at(-1);
      socket.greet();
      socket.welcome(table);
      return socket;
    },
  };
}

export async function loggedIn(context, { url = "ws://test/ws", table, ...options } = {}) {
  const network = fakeNetwork(context);
  const connecting = connect(url, { WebSocket: network.WebSocket, ...options });
  await settle();
  const [socket] = network.sockets;
  socket.greet();
  const client = await connecting;
  const login = client.logInAsGuest();
  socket.welcome(table);
  await login;
  const events = [];
  client.listen(({ kind }) => events.push(kind));
  return { ...network, client, socket, events };
}
