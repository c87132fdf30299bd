import { bytesToHex } from "teahouse-client/internal/random";

/** For a request's key, or a player's bytes in a draw. */
export function randomHex(bytes = 16): string {
  return bytesToHex(crypto.getRandomValues(new Uint8Array(bytes)));
}
