// node main.js [URL[,URL...] [ROOM]]
import { pb, Refusal } from "teahouse-client";
import { WebSocket } from "ws";
import { play } from "./play.js";

const [urls = "ws://127.0.0.1:8765/ws", room] = process.argv.slice(2);
try {
  await play(urls.split(","), { room, WebSocket, log: console.log });
} catch (error) {
  console.error(
    error instanceof Refusal ? `ERROR_CODE_${pb.ErrorCode[error.code]}: ${error.message}` : error.message,
  );
  process.exitCode = 1;
}
