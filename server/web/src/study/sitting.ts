// One sitting at a practice table: the positions so far, with the others' moves shown one at a time.
import { useEffect, useState } from "preact/hooks";
import { sorted } from "teahouse-client/internal/games/cards";
import { type Deal, playedBy, playIn } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import { Classic_Phase, Doudizhu_Phase } from "teahouse-client/pb";
import { query } from "../client";
import type { Move } from "../games/landlord/variant";
import { noteChange } from "../ui/motion";

const MOVE_MS = 750;
const PLAYING = { classic: Classic_Phase.PLAY, doudizhu: Doudizhu_Phase.PLAY };

export type Start =
  | { case: "puzzle"; value: string }
  | { case: "point"; value: { gameId: string; step: number; seat: number } };

export function practise(start: Start, moves: { ranks?: number[] }[] = []): Promise<pb.Practice> {
  return query({ case: "practise", value: { start, moves } }, "practice");
}

export function useSitting(start: Start, first: pb.Practice) {
  const [{ positions, unseen }, setState] = useState({ positions: [first], unseen: first.moves.length });
  const now = positions[positions.length - 1] ?? first;
  useEffect(() => {
    const reveal = () => {
      noteChange();
      setState({ positions, unseen: unseen - 1 });
    };
    const timer = unseen ? setTimeout(reveal, MOVE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [unseen, positions]);

  async function makeMove({ game }: Move) {
    const { choice } = (game as { value: { choice: { value: { ranks?: number[] } } } }).value;
    const next = await practise(start, [...now.moves, { ranks: choice.value.ranks }]);
    const moved = { positions: [...positions, next], unseen: next.moves.length - now.moves.length - 1 };
    noteChange();
    setState((latest) => (latest.positions === positions ? moved : latest)); // unless it was taken back meanwhile
  }
  /** And on past any position that left no choice. */
  function goBackTo(count: number) {
    const kept = positions.slice(0, Math.max(1, count));
    while (kept.length > 1 && kept[kept.length - 1]?.hints?.nothingBeats) kept.pop();
    setState({ positions: kept, unseen: 0 });
  }
  return { now, ...rewound(now, unseen), settled: !unseen, tries: positions.length - 1, makeMove, goBackTo };
}

/** The view without its last moves, and who is then on turn. */
function rewound({ view, seat, hints, puzzle }: pb.Practice, count: number) {
  const { case: game, value } = view?.game ?? {};
  const deal = value as Deal;
  if (!count) return { view: view as pb.GameView, onTurn: hints ? seat : 0 };
  const [history, undone] = [deal.history.slice(0, -count), deal.history.slice(-count)];
  const hands = deal.hands.map((hand) => {
    const back = playedBy(undone, hand.seat);
    const isOpen = "open" in deal && deal.open && hand.seat === deal.landlord;
    const cards = puzzle || hand.seat === seat || isOpen ? sorted([...hand.cards, ...back]) : [];
    return { ...hand, cards, count: hand.count + back.length };
  });
  const toBeat = history[history.length - 1]?.endsTrick ? undefined : history.filter(playIn).pop();
  const earlier = { ...deal, history, hands, toBeat, phase: PLAYING[game as keyof typeof PLAYING] };
  return {
    view: { ...view, game: { case: game, value: earlier } } as pb.GameView,
    onTurn: undone[0]?.seat ?? 0,
  };
}
