import { BIG_JOKER, groupsOf, letterOf, rankOf, SMALL_JOKER } from "teahouse-client/internal/games/cards";
import { t } from "../../i18n";
import "./cards.css";

/** Spade, heart, club, diamond and the jokers' crown, on a grid of 10. */
const PIPS = [
  "M5 0C3 2.5 .4 3.8.4 6c0 2.2 3 2.7 4.2 1L3.5 10h3L5.4 7c1.2 1.7 4.2 1.2 4.2-1C9.6 3.8 7 2.5 5 0",
  "M5 10C3 7 0 5.5 0 3 0 0 4 -.5 5 2.5 6-.5 10 0 10 3c0 2.5-3 4-5 7",
  "M3.6 4.2a2.3 2.3 0 1 1 2.8 0A2.3 2.3 0 1 1 5.4 7l1.1 3h-3l1.1-3a2.3 2.3 0 1 1-1-2.8",
  "M5 0l4 5-4 5-4-5z",
  "M1 9L0 2l3 2.5L5 1l2 3.5L10 2 9 9z",
];

export function rankName(rank: number): string {
  return t.doudizhu.jokers[rank - SMALL_JOKER] ?? letterOf(rank);
}

/** For a place one or two letters wide. */
export function rankMark(rank: number): string {
  return t.doudizhu.jokerMarks[rank - SMALL_JOKER] ?? letterOf(rank);
}

export function spell(cards: number[]): string {
  return cards.map((card) => rankName(rankOf(card))).join(" ");
}

export function Card({ card }: { card: number }) {
  const rank = rankOf(card);
  const joker = rank >= SMALL_JOKER;
  const pip = PIPS[joker ? 4 : card % 4];
  const word = [...(t.doudizhu.jokerFaces[rank - SMALL_JOKER] ?? "")];
  const size = Math.min(15, 48 / word.length);
  return (
    <svg class={card % 2 || rank === BIG_JOKER ? "card red" : "card"} viewBox="0 0 40 56" aria-hidden="true">
      {joker ? (
        word.map((letter, place) => (
          <text key={letter} x="10" y={3 + size * (place + 1)} font-size={size}>
            {letter}
          </text>
        ))
      ) : (
        <>
          <text
            x="10"
            y="20"
            font-size="20"
            textLength={rank === 10 ? 17 : undefined}
            lengthAdjust="spacingAndGlyphs"
          >
            {letterOf(rank)}
          </text>
          <path d={pip} transform="translate(5 24)" />
        </>
      )}
      <path class="pip" d={pip} transform="translate(19 34) scale(1.8)" />
    </svg>
  );
}

interface Props {
  cards: number[];
  /** Larger groups first, as a play is laid down. */
  played?: boolean;
}

/** Cards to look at, in a fan. They are sized by the font of whatever holds them. */
export function Cards({ cards, played }: Props) {
  const groups = groupsOf(cards);
  if (played) groups.sort((a, b) => b.cards.length - a.cards.length || a.rank - b.rank);
  const ordered = groups.flatMap((group) => group.cards);
  return (
    <span class="fan" role="img" aria-label={spell(ordered)}>
      {ordered.map((card, place) => (
        <Card key={place} card={card} />
      ))}
    </span>
  );
}

/** The largest font, in pixels, at which a fan of so many cards fits the space, in one row or two. */
export function fittingFont(count: number, width: number, height: number): number {
  const inRows = (rows: number) =>
    Math.min(height / (3.3 * rows), width / (1.25 + 1.05 * Math.ceil(count / rows)));
  return Math.max(inRows(1), inRows(2));
}

/** Cards of these ranks, in suits that vary. */
export function cardsOf(ranks: number[]): number[] {
  return ranks.map((rank, place) => rank * 4 + (rank < SMALL_JOKER ? place % 4 : 0));
}
