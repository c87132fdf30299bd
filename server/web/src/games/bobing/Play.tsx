import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ownDecision, seatAt } from "teahouse-client";
import { bobingView } from "teahouse-client/internal/games/bobing/game";
import type * as pb from "teahouse-client/pb";
import { makeMove } from "../../client";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import { Button } from "../../ui/Button";
import { Clock } from "../../ui/Clock";
import { Sheet } from "../../ui/Sheet";
import type { NameOf, PlayProps } from "../display";
import { CELEBRATION_MS, Celebration, Confetti } from "./Celebration";
import { useLanding } from "./landing";
import { gong, grade } from "./moments";
import { championTitle, consequence, isolated } from "./names";
import { giftName } from "./offer";
import { isClaim, playerAt, playersFrom, positionAt, rollOf } from "./position";
import { Winnings } from "./Result";
import { LeadingClaim, Players, Stock } from "./Standing";
import { Caption, LatestDice } from "./Throw";
import "./table.css";

const roll = () => makeMove({ game: { case: "bobing", value: {} } });

export function Play({ table, view, info }: PlayProps) {
  const game = bobingView(view);
  const { yourSeat, decision, seats } = table;
  const { shown, tumbling, landed, known } = useLanding(
    game,
    seatAt(table, yourSeat)?.trustee || table.status?.autoPlay ? 0 : yourSeat,
  );
  const [listing, setListing] = useState(false);
  const nameOf = namesIn(info);
  const count = shown.history.length;
  const over = !table.view && count === game.history.length;
  const ownTurn = ownDecision(table) !== undefined;
  const moment = landed && !tumbling ? grade(shown.history[count - 1]) : 0;
  const onTurn = tumbling ? tumbling.history[tumbling.history.length - 1]?.seat : decision?.seats[0];
  const news = over ? count + 1 : latestLead(shown, known);

  return (
    <div class="bobing">
      <section class="bobing-standing">
        <Stock view={shown} coins={table.status?.rewards ? table.room?.options : undefined} />
        <LeadingClaim view={shown} nameOf={nameOf} />
        <div class="bobing-players">
          <Players view={shown} nameOf={nameOf} ownSeat={yourSeat} onTurn={onTurn} seats={seats} />
          <Button look="cover" label={t.bobing.everyonesCakes} onPress={() => setListing(true)}>
            {null}
          </Button>
        </div>
        {news > 0 && <NewLeader key={news} view={shown} step={news} nameOf={nameOf} />}
      </section>
      <section class={`bobing-throw moment-${moment}${tumbling ? " in-the-air" : ""}`}>
        <div class="bobing-bowl">
          <LatestDice view={tumbling ?? shown} tumbling={tumbling !== undefined} />
          <Button look="cover" label={t.bobing.bowl} disabled={!ownTurn} onPress={roll}>
            {null}
          </Button>
        </div>
        <Caption view={shown} nameOf={nameOf} />
        <Turn table={table} view={shown} nameOf={nameOf} over={over} />
      </section>
      {landed && grade(shown.history[count - 1]) > 3 && (
        <Confetti key={count} pieces={grade(shown.history[count - 1]) * 12 - 36} />
      )}
      {listing && (
        <Sheet title={t.bobing.everyonesCakes} onClose={() => setListing(false)}>
          <Winnings view={shown} nameOf={nameOf} seat={yourSeat} />
        </Sheet>
      )}
    </div>
  );
}

/** The length of the history when a roll last took the lead or kept it; 0 if none has since `known`. */
function latestLead(view: pb.Bobing_View, known: number): number {
  for (let step = view.history.length; step > known; step--) {
    const deed = view.history[step - 1];
    const counts = isClaim(rollOf(deed)) && !positionAt(view, step - 1).settled;
    if (counts && positionAt(view, step).leader === deed?.seat) return step;
  }
  return 0;
}

/** Celebrates the leader at this step for a few seconds. A step beyond the history is the game's end. */
function NewLeader({ view, step, nameOf }: { view: pb.Bobing_View; step: number; nameOf: NameOf }) {
  const [done, setDone] = useState(false);
  const then = useMemo(() => positionAt(view, step), [step]);
  const claim = playerAt(then, then.leader)?.claim;
  useEffect(() => {
    if (claim) gong();
    const timer = setTimeout(() => setDone(true), CELEBRATION_MS);
    return () => clearTimeout(timer);
  }, []);
  if (done || !claim) return null;
  return (
    <Celebration
      title={then.settled ? championTitle() : t.bobing.claimed}
      name={nameOf(then.leader)}
      roll={claim}
      remark={then.settled ? giftName("zhuangyuan") : consequence(view, step - 1, isolated(nameOf))}
    />
  );
}

interface TurnProps {
  table: pb.TableSnapshot;
  view: pb.Bobing_View;
  nameOf: NameOf;
  over: boolean;
}

/** The roll button on the reader's turn, and otherwise whose turn it is. */
function Turn({ table, view, nameOf, over }: TurnProps) {
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const meant = [" ", "Enter"].includes(event.key) && event.target === document.body && !event.repeat;
      if (meant) bar.current?.querySelector("button")?.click();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  const { yourSeat } = table;
  const auto = table.status?.autoPlay;
  const seat = table.decision?.seats[0] ?? 0;
  const ahead = playersFrom(view, seat)
    .filter(({ out }) => !out)
    .findIndex((each) => each.seat === yourSeat);
  const own = !yourSeat
    ? t.table.watching
    : ahead < 0
      ? t.bobing.youAreOut
      : ahead > 0 && t.bobing.untilYours(ahead);
  return (
    <div class="bobing-turn" ref={bar}>
      {ownDecision(table) && !seatAt(table, yourSeat)?.trustee && !auto ? (
        <Button look="gold" onPress={roll}>
          {t.bobing.roll}
        </Button>
      ) : (
        <p>
          <b class="one-line">{over ? t.bobing.over : seat > 0 && t.bobing.turnOf(isolated(nameOf)(seat))}</b>
          <small class="one-line">{seat > 0 && (auto ? t.party.autoPlay : own)}</small>
        </p>
      )}
      <Clock />
    </div>
  );
}
