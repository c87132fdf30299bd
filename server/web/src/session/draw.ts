// "Fair draws" in docs/protocol.md. Plain http has no crypto.subtle, so the hashes come from a library.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

/** Returns the stream's next number from 0 to `bound` - 1. */
export type Stream = (bound: number) => number;

export class Draw {
  readonly key: Uint8Array;

  constructor(seed: Uint8Array, added: { seat: number; entropy: Uint8Array }[]) {
    const parts = added
      .filter(({ entropy }) => entropy.length > 0)
      .sort((a, b) => a.seat - b.seat)
      .map(({ seat, entropy }) => concatBytes(Uint8Array.of(seat, entropy.length), entropy));
    this.key = hmac(sha256, seed, concatBytes(utf8ToBytes("teahouse-draw-v1"), ...parts));
  }

  stream(label: string): Stream {
    const words = this.words(label);
    return (bound) => {
      const limit = 2 ** 32 - (2 ** 32 % bound);
      for (;;) {
        const word = words.next().value;
        if (word < limit) return word % bound;
      }
    };
  }

  private *words(label: string): Generator<number, never> {
    for (let block = 0; ; block++) {
      const counter = Uint8Array.of(0, block >>> 24, block >>> 16, block >>> 8, block);
      const bytes = hmac(sha256, this.key, concatBytes(utf8ToBytes(label), counter));
      const view = new DataView(bytes.buffer, bytes.byteOffset);
      for (let place = 0; place < bytes.length; place += 4) yield view.getUint32(place);
    }
  }
}

export function shuffled<T>(items: T[], below: Stream): T[] {
  const pile = [...items];
  for (let place = pile.length - 1; place > 0; place--) {
    const other = below(place + 1);
    [pile[place], pile[other]] = [pile[other] as T, pile[place] as T];
  }
  return pile;
}
