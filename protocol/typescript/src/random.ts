import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export type RandomBytes = (length: number) => Uint8Array | Promise<Uint8Array>;

const SECRET_BYTES = 32;

/** Returns a source of up to 32 bytes at a time, in hex. It asks `source` only once, since WeChat's is slow. */
export async function randomHexFrom(source: RandomBytes): Promise<(bytes: number) => string> {
  const secret = Uint8Array.from(await source(SECRET_BYTES));
  if (secret.length !== SECRET_BYTES) {
    throw new TypeError(`randomBytes(${SECRET_BYTES}) gave ${secret.length} bytes.`);
  }
  let count = 0;
  return (bytes) => bytesToHex(hmac(sha256, secret, utf8ToBytes(`${count++}`)).slice(0, bytes));
}

export { bytesToHex };
