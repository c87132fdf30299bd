// "Fair draws" in docs/protocol.md. Plain http has no crypto.subtle, so the hashes come from a library.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type * as pb from "../pb.js";

/** Returns the stream's next number from 0 to `bound` - 1. */
export type Stream = (bound: number) => number;

interface Added {
  seat: number;
  entropy: Uint8Array;
}

function joined(added: Added[]): Uint8Array {
  const parts = added
    .filter(({ entropy }) => entropy.length > 0)
    .sort((a, b) => a.seat - b.seat)
    .map(({ seat, entropy }) => concatBytes(Uint8Array.of(seat, entropy.length), entropy));
  return concatBytes(...parts);
}

/** What one table adds to a deal that several play. */
export const tableDigest = (added: Added[]): Uint8Array => sha256(joined(added));

/** A finished game's. `starters` are those who were there when it was fixed. */
export function drawOf(
  seed: Uint8Array,
  { duplicate, participants }: pb.GameInfo,
  starters = participants,
): Draw {
  return new Draw(
    seed,
    duplicate ? [{ seat: 1, entropy: sha256(concatBytes(...duplicate.tableDigests)) }] : starters,
  );
}

export class Draw {
  readonly key: Uint8Array;

  constructor(seed: Uint8Array, added: Added[]) {
    this.key = hmac(sha256, seed, concatBytes(utf8ToBytes("teahouse-draw-v1"), joined(added)));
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
