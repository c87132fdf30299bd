// How a seed becomes cards and dice: "Fair draws" in docs/protocol.md. Bytes are arrays.
const SUITED = Array.from({ length: 52 }, (_, index) => 12 + index);
const ONE_DECK = [...SUITED, 64, 68];
const TWO_DECKS = ONE_DECK.flatMap((card) => [card, card]);
const DEALT = 100;

const ascii = (text) => new TextEncoder().encode(text);
export const sorted = (cards) => cards.toSorted((a, b) => a - b);

export async function sha256(bytes) {
  return [...new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.from(bytes)))];
}

async function hmac(secret, bytes) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", Uint8Array.from(secret), algorithm, false, ["sign"]);
  return [...new Uint8Array(await crypto.subtle.sign("HMAC", key, Uint8Array.from(bytes)))];
}

export function joined(participants) {
  return participants
    .filter(({ entropy }) => entropy.length > 0)
    .sort((a, b) => a.seat - b.seat)
    .flatMap(({ seat, entropy }) => [seat, entropy.length, ...entropy]);
}

export const drawKey = (seed, participants) => hmac(seed, [...ascii("teahouse-draw-v1"), ...joined(participants)]);

/** Gives the function below(n) of one label's stream. */
export function stream(key, label) {
  const unread = [];
  let block = 0;
  return async function below(n) {
    if (unread.length === 0) {
      const counter = [24, 16, 8, 0].map((shift) => (block >>> shift) & 255);
      unread.push(...(await hmac(key, [...ascii(label), 0, ...counter])));
      block += 1;
    }
    const word = unread.splice(0, 4).reduce((high, byte) => high * 256 + byte);
    return word < 2 ** 32 - (2 ** 32 % n) ? word % n : below(n);
  };
}

export async function shuffledPile(key, label) {
  const below = stream(key, label);
  const pile = [...(label === "shuffle" ? TWO_DECKS : ONE_DECK)];
  for (let place = pile.length - 1; place > 0; place--) {
    const other = await below(place + 1);
    [pile[place], pile[other]] = [pile[other], pile[place]];
  }
  return pile;
}

/** A two-deck deal. */
export async function deal(key, seats, firstDrawer) {
  const pile = await shuffledPile(key, "shuffle");
  const seatAt = (place) => ((firstDrawer - 1 + place) % seats) + 1;
  const mark = await stream(key, "mark")(DEALT);
  return {
    firstDrawer,
    markedCard: pile[mark],
    markedSeat: seatAt(mark),
    kitty: sorted(pile.slice(DEALT)),
    handOf: (seat) => pile.slice(0, DEALT).filter((_, place) => seatAt(place) === seat),
  };
}

/** A classic game's deal of this number, from 1. */
export async function classicDeal(key, number) {
  const pile = await shuffledPile(key, `classic/${number}`);
  return { kitty: sorted(pile.slice(51)), handOf: (seat) => pile.slice((seat - 1) * 17, seat * 17) };
}

export async function dice(key, label, count) {
  const below = stream(key, label);
  const faces = [];
  while (faces.length < count) faces.push(1 + (await below(6)));
  return faces;
}
