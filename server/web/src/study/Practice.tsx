// A puzzle, or playing on from a finished deal, at the game's own table.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Deal } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import { back, href, replaceRoute, route } from "../browser/router";
import { session } from "../client";
import { rankName } from "../games/cards/Card";
import { DISPLAYS } from "../games/displays";
import { Practising } from "../games/landlord/turn";
import { t } from "../i18n";
import { namesIn } from "../i18n/names";
import { Loaded } from "../screens/lobby/Loaded";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { linkTo, ShareLink } from "../ui/ShareLink";
import { Sheet } from "../ui/Sheet";
import { Line } from "./Line";
import { practise, type Start, useSitting } from "./sitting";
import { words } from "./words";

export function PlayOn({ id }: { id: string }) {
  const [step = 0, seat = 0] = route()
    .slice(2)
    .map((part) => Number(part) >>> 0);
  return <Opened key={location.hash} start={{ case: "point", value: { gameId: id, step, seat } }} />;
}

/** `id` may also be "today" or a game. The address then becomes the puzzle's own, so that a reload keeps it. */
export function Puzzle({ id }: { id: string }) {
  return <Opened key={id} start={{ case: "puzzle", value: id || "today" }} />;
}

function Opened({ start }: { start: Start }) {
  const [first, setFirst] = useState<pb.Practice>();
  const load = () => practise(start).then(setFirst);
  const own = first?.puzzle?.id;
  useLayoutEffect(() => {
    if (own && own !== start.value) replaceRoute("puzzle", own);
  }, [own]);
  return first && (!own || own === start.value) ? (
    <Sitting start={start} first={first} />
  ) : (
    <Frame title="">
      <div class="panel">
        <Loaded load={load}>{() => null}</Loaded>
      </div>
    </Frame>
  );
}

function Frame({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="table-screen practice">
      <header class="top-bar">
        <Button look="quiet" label={t.common.back} onPress={back}>
          <Icon name="back" />
        </Button>
        <h1 class="grow one-line">{title}</h1>
        {tools}
      </header>
      {children}
    </div>
  );
}

function Sitting({ start, first }: { start: Start; first: pb.Practice }) {
  const said = words();
  const { now, view, onTurn, settled, tries, makeMove, goBackTo } = useSitting(start, first);
  const [sheet, setSheet] = useState<"solution" | "share">();
  const [clueFor, setClueFor] = useState<pb.Practice>();
  const [attempt, setAttempt] = useState(0);
  const { puzzle, seat } = now;
  const game = view.game.case ?? "";
  const Play = DISPLAYS[game]?.Play;
  const deal = view.game.value as Deal;
  const own = { accountId: session.account?.id, name: session.account?.name };
  const participants = deal.hands.map((hand) => ({
    seat: hand.seat,
    accountId: 0,
    name: "",
    ...(hand.seat === seat && own),
  }));
  const info = { participants } as pb.GameInfo;
  const decision = onTurn ? { id: deal.history.length + 1, seats: [onTurn] } : undefined;
  const table = { tableId: 0, yourSeat: seat, seats: [] as pb.Seat[], decision } as pb.TableSnapshot;
  const [rank] = puzzle?.solution[0]?.ranks ?? [];
  const solved = settled && now.won && puzzle && !puzzle.slipped;

  function status() {
    if (solved) return said.solvedIt(puzzle.solvedCount, puzzle.total);
    if (settled && puzzle?.slipped) return said.slipped;
    if (settled && !now.hints) return now.won ? t.doudizhu.youWin : said.lost;
    if (clueFor === now) return rank ? said.clueCard(rankName(rank)) : said.cluePass;
    return puzzle ? said.aim : "";
  }
  const tool = (label: string, onPress: () => void, disabled = false) => (
    <Button look="quiet" onPress={onPress} disabled={disabled}>
      {label}
    </Button>
  );
  function goBack(count: number) {
    goBackTo(count);
    setAttempt(attempt + 1);
  }
  const tools = (
    <>
      {tool(said.undo, () => goBack(tries), !tries)}
      {tool(said.retry, () => goBack(1), !tries)}
    </>
  );
  return (
    <Frame title={puzzle ? said.puzzle(puzzle.difficulty) : said.practice} tools={tools}>
      {(puzzle || status()) && (
        <div class={`practice-bar ${settled && puzzle?.slipped ? "slipped" : ""}`}>
          <p role="status">{status()}</p>
          {puzzle && (
            <div class="row">
              {solved ? (
                <Button look="gold" onPress={() => replaceRoute("puzzle", game)}>
                  {said.next}
                </Button>
              ) : (
                tool(said.clue, () => setClueFor(now), !settled || !puzzle.solution.length)
              )}
              {tool(said.solution, () => setSheet("solution"))}
              {tool(said.share, () => setSheet("share"))}
            </div>
          )}
        </div>
      )}
      <main class="table-body">
        <Practising.Provider value={{ hints: now.hints, inPuzzle: puzzle !== undefined, makeMove }}>
          {Play && <Play key={attempt} table={table} view={view} info={info} />}
        </Practising.Provider>
      </main>
      {sheet === "solution" && (
        <Sheet title={said.solution} onClose={() => setSheet(undefined)}>
          <Line plies={first.puzzle?.solution ?? []} nameOf={namesIn(info)} />
        </Sheet>
      )}
      {sheet === "share" && (
        <Sheet title={said.share} onClose={() => setSheet(undefined)}>
          <ShareLink url={linkTo(href("puzzle", puzzle?.id ?? ""))} />
        </Sheet>
      )}
    </Frame>
  );
}
