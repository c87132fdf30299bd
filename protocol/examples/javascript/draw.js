// Checks that a deal followed from its seed: "Fair draws" in docs/protocol.md. Bytes are arrays.
import { same } from "./wire.js";

const SUITED = Array.from({ length: 52 }, (_, index) => 12 + index);
const DECK = [...SUITED, 64, 68].flatMap((card) => [card, card]);
const DEALT = 100;

const ascii = (text) => new TextEncoder().encode(text);
const sorted = (cards) => cards.toSorted((a, b) => a - b);

export async function sha256(bytes) {
  return [...new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.from(bytes)))];
}

async function hmac(secret, bytes) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", Uint8Array.from(secret), algorithm, false, ["sign"]);
  return [...new Uint8Array(await crypto.subtle.sign("HMAC", key, Uint8Array.from(bytes)))];
}

export function drawKey(seed, participants) {
  const added = participants
    .filter(({ entropy }) => entropy.length > 0)
    .sort((a, b) => a.seat - b.seat)
    .flatMap(({ seat, entropy }) => [seat, entropy.length, ...entropy]);
  return hmac(seed, [...ascii("teahouse-draw-v1"), ...added]);
}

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

export async function shuffledPile(key) {
  const below = stream(key, "shuffle");
  const pile = [...DECK];
  for (let place = pile.length - 1; place > 0; place--) {
    const other = await below(place + 1);
    [pile[place], pile[other]] = [pile[other], pile[place]];
  }
  return pile;
}

/** The first drawer follows the one in the table's last result, void or not. With none there, it is drawn. */
export async function deal(key, seats, previousDrawer) {
  const pile = await shuffledPile(key);
  const firstDrawer = 1 + (previousDrawer ? previousDrawer % seats : await stream(key, "first-drawer")(seats));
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

/** Throws unless a GameResult follows from the hash seen beforehand and this seat's own bytes. */
export async function verify({ game, seed, view }, { seedHash, seat, entropy, previousDrawer }) {
  const check = (what, got, expected) => {
    if (!same(got, expected)) throw new Error(`Deal ${game.id} does not verify: wrong ${what}`);
  };
  check("seed", await sha256(seed), seedHash);
  check("entropy", game.participants.find((each) => each.seat === seat)?.entropy, entropy);

  if (!view) throw new Error(`Deal ${game.id} is void and left no cards to verify`);
  const shown = view.doudizhu;
  const dealt = await deal(await drawKey(seed, game.participants), game.participants.length, previousDrawer);
  for (const field of ["firstDrawer", "markedCard", "markedSeat", "kitty"]) {
    check(field, shown[field], dealt[field]);
  }
  for (const { seat } of game.participants) {
    const left = shown.hands.find((hand) => hand.seat === seat).cards;
    const played = shown.history.flatMap((action) => (action.seat === seat && action.played?.cards) || []);
    const drawn = dealt.handOf(seat);
    // With no landlord the deal ended early, perhaps while the marked player was looking at the kitty.
    const lookedAtKitty = !shown.landlord && seat === dealt.markedSeat && left.length > drawn.length;
    const given = seat === shown.landlord || lookedAtKitty ? [...drawn, ...dealt.kitty] : drawn;
    check(`hand at seat ${seat}`, sorted([...left, ...played]), sorted(given));
  }
}
