import { useRef } from "preact/hooks";
import { type Counts, countRanks, groupsOf, rankOf } from "teahouse-client/internal/games/cards";
import { t } from "../../i18n";
import { Card, rankName } from "./Card";
import { afterSwipe, afterTap, type Trick } from "./selection";

const STACKS_IN_A_ROW = 8;

interface Props {
  cards: number[];
  /** Those that it has played. Their ranks keep their places, so that no stack jumps to another row. */
  spent: number[];
  selected: Counts;
  trick: Trick;
  onSelect(selected: Counts): void;
}

/** One stack for each rank: two rows on an upright phone, one on a wide screen. */
export function Hand({ cards, spent, selected, trick, onSelect }: Props) {
  const stroke = useRef<{ first: number; before: Counts; swiped: boolean }>();
  const groups = groupsOf([...cards, ...spent]).map(({ rank }, place) => ({
    rank,
    place,
    cards: cards.filter((card) => rankOf(card) === rank),
  }));
  const held = countRanks(cards.map(rankOf));
  const split = groups.length > STACKS_IN_A_ROW ? groups.length >> 1 : 0;

  function begin(event: PointerEvent, first: number) {
    if (!event.isPrimary || event.button) return;
    stroke.current = { first, before: selected, swiped: false };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  }

  /** Takes every rank between the first and this one, so that a fast stroke skips none. */
  function extend({ clientX, clientY, isPrimary }: PointerEvent) {
    if (!stroke.current || !isPrimary) return;
    const { first, before, swiped } = stroke.current;
    const last = Number(document.elementFromPoint(clientX, clientY)?.getAttribute("data-rank"));
    if (!last || (last === first && !swiped)) return;
    stroke.current.swiped = true;
    const ranks = [...held.keys()].filter((rank) => (rank - first) * (rank - last) <= 0);
    onSelect(afterSwipe(first > last ? ranks.reverse() : ranks, held, before, trick));
  }

  function end(event: PointerEvent) {
    if (!event.isPrimary) return;
    extend(event);
    if (stroke.current?.swiped === false) onSelect(afterTap(stroke.current.first, held, selected, trick));
    stroke.current = undefined;
  }

  return (
    <fieldset class="hand" aria-label={t.doudizhu.yourHand} style={{ "--longest": groups.length - split }}>
      {[groups.slice(0, split), groups.slice(split)].map((row, place) => (
        <div key={place} class={row.some(({ cards }) => cards.length) ? "" : "spent"}>
          {row.map(({ rank, place, cards }) => {
            const taken = selected.get(rank) ?? 0;
            return (
              <div key={rank} class="slot" style={{ "--place": place }}>
                {cards.length > 0 && (
                  <button
                    type="button"
                    class={cards.length > 1 ? "rank several" : "rank"}
                    data-rank={rank}
                    aria-pressed={taken > 0}
                    aria-label={t.doudizhu.stack(rankName(rank), cards.length, taken)}
                    style={{ "--gaps": Math.max(1, cards.length - 1) }}
                    onPointerDown={(event) => begin(event, rank)}
                    // Or Chrome takes a fast stroke for a fling, and the next tap only for stopping it.
                    onTouchMove={(event) => event.preventDefault()}
                    onPointerMove={extend}
                    onPointerUp={end}
                    onPointerCancel={() => {
                      stroke.current = undefined;
                    }}
                    // A click without a count comes from the keyboard or a screen reader.
                    onClick={({ detail }) => detail || onSelect(afterTap(rank, held, selected, trick))}
                  >
                    {cards
                      .map((card, depth) => (
                        <span key={depth} class={depth < taken ? "taken" : ""} style={{ "--depth": depth }}>
                          <Card card={card} />
                        </span>
                      ))
                      .reverse()}
                    {cards.length > 1 && <b>{taken ? `${taken}/${cards.length}` : `×${cards.length}`}</b>}
                  </button>
                )}
              </div>
            );
          })}
        </div>
      ))}
    </fieldset>
  );
}
