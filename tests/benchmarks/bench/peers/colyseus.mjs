// A Colyseus room that passes each move to its three seats. Usage: node colyseus.mjs PORT
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

class Table extends Room {
  maxClients = 3;

  onCreate() {
    this.onMessage("move", (client, { tag, cards }) => {
      this.broadcast("moved", { seat: this.clients.indexOf(client), tag, cards });
    });
  }
}

const server = new Server({ transport: new WebSocketTransport() });
server.define("table", Table);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("Colyseus is listening");
