// The player's selection, hints and moves.
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { ignoring, ownDecision, seatAt } from "teahouse-client";
import { type Counts, countRanks, rankOf } from "teahouse-client/internal/games/cards";
import { type Deal, playIn } from "teahouse-client/internal/games/deal";
import * as pb from "teahouse-client/pb";
import { ask, makeMove, session } from "../../client";
import { explain } from "../../i18n/explain";
import { useAction } from "../../ui/Button";
import { stillHeld, type Trick } from "../cards/selection";
import { passesByItself } from "./AutoPass";
import type { Move, Variant } from "./variant";

/** The buttons rest this long after a move, so that a double tap cannot answer the next question too. */
const REST_MS = 450;

const AUTO_PASS_MS = 1000;

/** Where hints come from and moves go, at a table that is only for practice. */
export const Practising = createContext<
  { hints?: pb.Hints; inPuzzle: boolean; makeMove(move: Move): Promise<void> } | undefined
>(undefined);

export type Turn = ReturnType<typeof useTurn>;

export function useTurn(table: pb.TableSnapshot, deal: Deal, variant: Variant) {
  const cards = deal.hands.find(({ seat }) => seat === table.yourSeat)?.cards ?? [];
  const held = countRanks(cards.map(rankOf));
  const decision = ownDecision(table);
  const playing = decision !== undefined && variant.stage(deal) === "play";
  const practice = useContext(Practising);
  const told = practice
    ? practice.hints
    : session.hints?.decisionId === decision?.id
      ? session.hints
      : undefined;
  const answer = playing ? told : undefined;
  const hints = (answer?.moves ?? []).flatMap(({ game }) =>
    game.value && "choice" in game.value && game.value.choice.case === "play"
      ? [countRanks(game.value.choice.value.ranks)]
      : [],
  );
  const trick: Trick = {
    hints,
    joinsSingles: variant.joinsSingles,
    toBeat: countRanks((playing && playIn(deal.toBeat)?.cards.map(rankOf)) || []),
  };

  const [chosen, select] = useState<Counts>(new Map());
  const selected = stillHeld(chosen, held);
  const hinted = useRef<{ decision?: number; place: number; counts?: Counts }>({ place: 0 });
  const [refused, setRefused] = useState<{ problem: unknown; decision?: number; chosen: Counts }>();
  const { run, busy } = useAction((problem) => setRefused({ problem, decision: decision?.id, chosen }));
  const act = (request: () => Promise<unknown>) =>
    run(() => Promise.all([request(), new Promise((resolve) => setTimeout(resolve, REST_MS))]));
  const move = (made: Move, clears = false) =>
    act(async () => {
      await (practice?.makeMove ?? makeMove)(made);
      if (clears) select((now) => (now === chosen ? new Map() : now));
    });

  const ready = playing && !busy;
  const inPuzzle = practice?.inPuzzle === true; // where the first hint is never the answer
  const can = {
    play: ready && selected.size > 0,
    pass: ready && !!deal.toBeat,
    hint: ready && !inPuzzle && hints.length > 0,
  };
  /** Cards that the player picked out stay selected; a hint does not. */
  function pass() {
    if (can.pass) move(variant.move({ case: "passTurn", value: {} }), chosen === hinted.current.counts);
  }
  const nothingBeats = answer?.nothingBeats === true;
  const byItself = nothingBeats && can.pass && passesByItself() && !seatAt(table, table.yourSeat)?.trustee;
  useEffect(() => {
    const timer = byItself ? setTimeout(pass, AUTO_PASS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [byItself, decision?.id]);

  return {
    cards,
    held,
    trick,
    selected,
    select,
    busy,
    can,
    move,
    asked: decision !== undefined,
    nothingBeats,
    pass,
    /** Until the selection or the turn changes. */
    refusal: refused?.chosen === chosen && refused.decision === decision?.id ? explain(refused.problem) : "",
    inPuzzle,
    onlyPassHinted: inPuzzle ? nothingBeats : answer !== undefined && !hints.length,
    takeOver: () =>
      act(() => ask({ case: "setTrustee", value: { on: false } }).catch(ignoring(pb.ErrorCode.NO_GAME))),
    play() {
      const ranks = [...selected].flatMap(([rank, size]) => Array<number>(size).fill(rank));
      if (can.play) move(variant.move({ case: "play", value: { ranks } }), true);
    },
    hint() {
      if (!can.hint) return;
      const place = hinted.current.decision === decision?.id ? (hinted.current.place + 1) % hints.length : 0;
      const counts = hints[place] as Counts;
      hinted.current = { decision: decision?.id, place, counts };
      select(counts);
    },
  };
}
