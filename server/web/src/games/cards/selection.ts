// What a tap or a swipe selects. It goes by the play to beat and the server's hints, and judges nothing.
import { ACE, type Counts, SMALL_JOKER } from "teahouse-client/internal/games/cards";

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
  const bombs = every.filter((size) => size > 3); // which are not hinted over a partner
  const sizes = [...new Set([...likeliest, ...attached, ...hinted, ...shape, ...wings, ...bombs])];
  return sizes.length ? sizes : [held];
}

const total = (counts: Counts) => [...counts.values()].reduce((sum, size) => sum + size, 0);

/** If a play with wings is complete, a tap on another rank puts that in place of the oldest wing, or of a lone body. */
function withOtherWing(
  rank: number,
  hand: Counts,
  selected: Counts,
  { toBeat, hints }: Trick,
): Counts | undefined {
  const [body, ...others] = [...selected].sort((a, b) => b[1] - a[1]);
  const wing = others.find(([, size]) => size < 3);
  if (!body || !wing || body[1] < 3 || selected.has(rank)) return undefined;
  const held = hand.get(rank) ?? 0;
  const ranks = [...selected.keys(), rank];
  const growsRun = Math.max(...ranks) - Math.min(...ranks) < ranks.length || held > 2;
  const complete = toBeat.size
    ? total(selected) === total(toBeat) && Math.max(...toBeat.values()) > 2
    : body[1] === 3 && selected.size === 2 && !growsRun;
  if (!complete) return undefined;
  const isBody =
    others.every(([, size]) => size < 3) && hints.some((hint) => hint.size > 1 && hint.get(rank) === body[1]);
  const [replaced, size] = isBody ? body : wing;
  const taken = toBeat.size ? size : held;
  return held < taken
    ? undefined
    : new Map([...selected].filter(([other]) => other !== replaced)).set(rank, taken);
}

export function afterTap(rank: number, hand: Counts, selected: Counts, trick: Trick): Counts {
  const swapped = withOtherWing(rank, hand, selected, trick);
  if (swapped) return swapped;
  // Where one rank answers the trick, a tap on another is a change of mind.
  const goesWith = (other: number) =>
    other === rank ||
    trick.toBeat.size !== 1 ||
    (Math.min(rank, other) >= SMALL_JOKER && !trick.hints.some((hint) => hint.has(rank))) ||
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

/** On a lead, consecutive ranks are meant as a run, with as many of each as of the fewest, unless they are few or tapped and look like a plane. */
function levelled(selected: Counts, { toBeat, joinsSingles }: Trick, swiped: boolean): Counts {
  const [ranks, sizes] = [[...selected.keys()], [...selected.values()]];
  const [top, fewest] = [Math.max(...ranks), Math.min(...sizes)];
  const consecutive = top <= ACE && top - Math.min(...ranks) === ranks.length - 1;
  // Three or four ranks that were tapped may be the beginning of something else.
  const long = ranks.length >= (swiped && fewest > 1 ? 3 : 5);
  const plane =
    !(swiped && fewest < 3 && ranks.length >= 5) &&
    2 * sizes.filter((size) => size > 2).length >= ranks.length;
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
