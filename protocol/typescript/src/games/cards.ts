// A card is rank * 4 + suit, as in doudizhu.proto.
export const ACE = 14;
export const SMALL_JOKER = 16;
export const BIG_JOKER = 17;

/** One character for each rank from 3 up, as typed at the keyboard. */
const LETTERS = "3456789TJQKA2SX";

/** High to low, as a hand is held. */
export const RANKS = [...LETTERS].map((_, place) => BIG_JOKER - place);

/** A number of cards for each rank. */
export type Counts = Map<number, number>;

export const rankOf = (card: number) => card >> 2;
export const sorted = (cards: number[]) => [...cards].sort((a, b) => a - b);

/** 0 if the letter is no rank. */
export function rankTyped(letter: string): number {
  const place = [...LETTERS].indexOf(letter.toUpperCase().replace(/^[01]$/, "T"));
  return place < 0 ? 0 : place + 3;
}

export function letterOf(rank: number): string {
  return rank === 10 ? "10" : LETTERS.charAt(rank - 3);
}

export function countRanks(ranks: number[]): Counts {
  const counts: Counts = new Map();
  for (const rank of ranks) counts.set(rank, (counts.get(rank) ?? 0) + 1);
  return counts;
}

export interface Group {
  rank: number;
  cards: number[];
}

/** The highest rank first. */
export function groupsOf(cards: number[]): Group[] {
  return RANKS.map((rank) => ({ rank, cards: cards.filter((card) => rankOf(card) === rank) })).filter(
    (group) => group.cards.length > 0,
  );
}

/** Each card that is taken goes once, so its twin stays. */
export function without(cards: number[], taken: number[]): number[] {
  const left = [...cards];
  for (const card of taken) if (left.includes(card)) left.splice(left.indexOf(card), 1);
  return left;
}
