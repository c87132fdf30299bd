// node main.js [URL[,URL...] [ROOM]]
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import { Player } from "./play.js";
import { loadWire } from "./wire.js";

const [urls = "ws://127.0.0.1:8765/ws", roomId] = process.argv.slice(2);
try {
  if (!globalThis.WebSocket) throw new Error("Use Node 22 or later, or pass --experimental-websocket");
  const wire = await loadWire(protobuf, fileURLToPath(new URL("../../", import.meta.url)));
  await new Player(urls.split(","), wire, console.log).play(roomId);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
