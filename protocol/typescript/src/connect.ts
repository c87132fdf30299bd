import { Client } from "./client.js";
import type { Options } from "./connection.js";
import { BadAddress } from "./errors.js";
import { serverUrl } from "./net/address.js";
import { randomHexFrom } from "./random.js";

/** Connects to a server, or to the first of one service's addresses that answers. */
export async function connect(server: string | string[], options: Options = {}): Promise<Client> {
  const urls = (Array.isArray(server) ? server : [server]).map(serverUrl);
  if (!urls.length) throw new BadAddress("No server address was given.");
  const {
    WebSocket = globalThis.WebSocket,
    randomBytes = (length) => crypto.getRandomValues(new Uint8Array(length)),
  } = options;
  if (!WebSocket) {
    throw new TypeError(
      'There is no WebSocket here. Pass one, such as that of "ws": connect(url, { WebSocket })',
    );
  }
  const client = new Client(urls, { ...options, WebSocket, randomHex: await randomHexFrom(randomBytes) });
  await client.until(() => client.greeting);
  return client;
}
