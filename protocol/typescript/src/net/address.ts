// WeChat has no URL class, so addresses are read by a pattern.
import { BadAddress } from "../errors.js";

const ADDRESS =
  /^(?:(ws|http)(s?):\/\/)?(\[[\da-f:.]+\]|[^\s/:@?#[\]]+)(:\d+)?(\/[^\s?#]*)?(\?[^\s#]*)?(#.*)?$/i;

/** The WebSocket's URL for `ws://host:port/ws`, `wss://…`, a bare `host:port`, or a link to the page. */
export function serverUrl(address: string): string {
  const [, scheme, secure = "", host, port = "", path = "", query = ""] =
    ADDRESS.exec(`${address}`.trim()) ?? [];
  if (!host || !(scheme || port) || Number(port.slice(1)) > 65_535) {
    throw new BadAddress(
      `${JSON.stringify(address)} is no server address: write host:port or ws://host:port/ws`,
    );
  }
  const server = `ws${secure.toLowerCase()}://${host}${port}`;
  if (scheme?.toLowerCase() === "http")
    return `${server}${path.replace(/(\/(ws|admin|index\.html))?\/*$/, "")}/ws`;
  return `${server}${path.replace(/\/+$/, "") || "/ws"}${query}`;
}
