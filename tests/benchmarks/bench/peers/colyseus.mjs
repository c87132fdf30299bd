// A Colyseus room that passes each move to its three seats. Usage: node colyseus.mjs PORT [DATABASE sync|group]
//
// With a database, a move is on the disk before it is passed on: in a commit of its own, or in one every 3 ms.
import { DatabaseSync } from "node:sqlite";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const GROUP_MS = 3;
const [port, path, commits] = process.argv.slice(2);

function journal() {
  const database = new DatabaseSync(path);
  database.exec("PRAGMA page_size=1024; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL");
  database.exec("PRAGMA wal_autocheckpoint=4096; CREATE TABLE moves (room TEXT, move TEXT)");
  const insert = database.prepare("INSERT INTO moves VALUES (?, ?)");
  const add = (room, move) => insert.run(room.roomId, JSON.stringify(move));
  let waiting = [];
  function commit() {
    const batch = waiting;
    waiting = [];
    database.exec("BEGIN");
    for (const [room, move] of batch) add(room, move);
    database.exec("COMMIT");
    for (const [room, move] of batch) announce(room, move);
  }
  return (room, move) => {
    if (commits === "sync") {
      add(room, move);
      announce(room, move);
    } else if (waiting.push([room, move]) === 1) {
      setTimeout(commit, GROUP_MS);
    }
  };
}

const announce = (room, move) => room.broadcast("moved", move);
const take = path ? journal() : announce;

class Table extends Room {
  maxClients = 3;

  onCreate() {
    this.onMessage("move", (client, { tag, cards }) => take(this, { seat: this.clients.indexOf(client), tag, cards }));
  }
}

const server = new Server({ transport: new WebSocketTransport() });
server.define("table", Table);
await server.listen(Number(port), "127.0.0.1");
console.log("Colyseus is listening");
