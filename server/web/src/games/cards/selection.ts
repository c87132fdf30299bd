// What a tap or a swipe selects. It goes by the play to beat and the server's hints, and judges nothing.
import { ACE, type Counts } from "./cards";

export interface Trick {
  /** Empty for a lead, and before one's turn. */
  toBeat: Counts;
  hints: Counts[];
  /** Whether single cards make straights and wings. */
  joinsSingles?: boolean;
}

/** The numbers of a rank's cards that taps go through, the likeliest first. */
function sizesFor(
  rank: number,
  held: number,
  selected: Counts,
  { toBeat, hints, joinsSingles }: Trick,
): number[] {
  const every = Array.from({ length: held }, (_, fewer) => held - fewer);
  if (!toBeat.size) return every;
  const shape = [...toBeat.values()].filter((size) => size <= held).sort((a, b) => b - a);
  const missing = [...shape];
  for (const [other, size] of selected) {
    if (other !== rank && missing.includes(size)) missing.splice(missing.indexOf(size), 1);
  }
  const hinted = hints.flatMap((hint) => hint.get(rank) ?? []);
  const likeliest = missing.filter((size) => hinted.includes(size));
  const attached = toBeat.size > 1 ? missing.slice(-1) : [];
  // Single wings may share a rank, so the play to beat does not show every size that answers it.
  const wings = joinsSingles && toBeat.size > 1 && Math.max(...toBeat.values()) > 2 ? every : [];
  const sizes = [...new Set([...likeliest, ...attached, ...hinted, ...shape, ...wings])];
  return sizes.length ? sizes : [held];
}

export function afterTap(rank: number, hand: Counts, selected: Counts, trick: Trick): Counts {
  // Where one rank answers the trick, a tap on another is a change of mind.
  const goesWith = (other: number) =>
    other === rank ||
    trick.toBeat.size !== 1 ||
    trick.hints.some((hint) => hint.has(rank) && hint.has(other));
  const next = new Map([...selected].filter(([other]) => goesWith(other)));
  const sizes = sizesFor(rank, hand.get(rank) ?? 0, next, trick);
  const size = sizes[sizes.indexOf(next.get(rank) ?? 0) + 1];
  if (size) next.set(rank, size);
  else next.delete(rank);
  return size ? levelled(next, trick, false) : next;
}

/** `ranks` begins with the one touched first, which decides between selecting and clearing. */
export function afterSwipe(ranks: number[], hand: Counts, selected: Counts, trick: Trick): Counts {
  if (selected.has(ranks[0] ?? 0)) return new Map([...selected].filter(([rank]) => !ranks.includes(rank)));
  const total = (hint: Counts) => [...hint.values()].reduce((sum, size) => sum + size);
  const [fitting] = trick.hints
    .filter((hint) => hint.size === ranks.length && ranks.every((rank) => hint.has(rank)))
    .sort((a, b) => total(b) - total(a));
  const next = new Map(selected);
  for (const rank of ranks) {
    const size = fitting?.get(rank) ?? next.get(rank) ?? sizesFor(rank, hand.get(rank) ?? 0, next, trick)[0];
    if (size) next.set(rank, size);
  }
  return levelled(next, trick, true);
}

/** On a lead, consecutive ranks that do not look like a plane are meant as a run: as many of each as of the fewest. */
function levelled(selected: Counts, { toBeat, joinsSingles }: Trick, swiped: boolean): Counts {
  const [ranks, sizes] = [[...selected.keys()], [...selected.values()]];
  const [top, fewest] = [Math.max(...ranks), Math.min(...sizes)];
  const consecutive = top <= ACE && top - Math.min(...ranks) === ranks.length - 1;
  // Three or four ranks that were tapped may be the beginning of something else.
  const long = ranks.length >= (swiped && fewest > 1 ? 3 : 5);
  const plane = 2 * sizes.filter((size) => size > 2).length >= ranks.length;
  const run = joinsSingles && !toBeat.size && consecutive && long && !plane;
  return run ? new Map(ranks.map((rank) => [rank, fewest])) : selected;
}

/** Without the cards that have left the hand. */
export function stillHeld(selected: Counts, hand: Counts): Counts {
  return new Map(
    [...selected].flatMap(([rank, size]) =>
      hand.has(rank) ? [[rank, Math.min(size, hand.get(rank) ?? 0)]] : [],
    ),
  );
}
