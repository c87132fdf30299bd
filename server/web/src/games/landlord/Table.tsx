import type { ComponentChildren } from "preact";
import { seatAt } from "teahouse-client";
import { RANKS } from "teahouse-client/internal/games/cards";
import { type Deal, lastAction, playedBy, playIn, unseen } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import { isLiveChange } from "../../ui/motion";
import { Cards, rankMark, rankName } from "../cards/Card";
import { Hand } from "../cards/Hand";
import { Controls } from "./Controls";
import { Moment } from "./Moment";
import { Seat } from "./Seat";
import { useSounds } from "./sounds";
import { type Turn, useTurn } from "./turn";
import type { Variant } from "./variant";
import "./table.css";
import "./felt.css";

/** Longer plays to the left and right each get a row of their own. */
const MOST_SIDE_BY_SIDE = 5;

interface Props {
  table: pb.TableSnapshot;
  info: pb.GameInfo;
  deal: Deal;
  variant: Variant;
  /** Beside the kitty. */
  facts: ComponentChildren;
  /** What is being asked before play. */
  notice: ComponentChildren;
  /** A spring, if there was one. */
  feat?: string;
}

export function Table({ table, info, deal, variant, facts, notice, feat }: Props) {
  const turn = useTurn(table, deal, variant);
  const live = isLiveChange();
  useSounds(variant);
  const stage = variant.stage(deal);
  const out = deal.hands.find(({ count }) => !count)?.seat;
  const own = deal.hands.findIndex(({ seat }) => seat === table.yourSeat);
  const sides = deal.hands.length > 3 ? ["near", "right", "far", "left"] : ["near", "right", "left"];
  const trustee = stage !== "over" && playingFor(table);
  const latest = deal.history[deal.history.length - 1];
  const prompt = stage === "play" && turn.asked && !trustee && promptFor(deal, variant, turn);
  const handAt = (place: number) => deal.hands[(Math.max(0, own) + place) % sides.length];
  const long = [1, sides.length - 1].some((place) => {
    const hand = handAt(place);
    return (
      hand &&
      (stage === "over" || (playIn(lastAction(deal, hand.seat))?.cards.length ?? 0) > MOST_SIDE_BY_SIDE)
    );
  });
  const open = sides
    .flatMap((_, place) => handAt(place) ?? [])
    .filter(({ seat, cards }) => stage !== "over" && seat !== table.yourSeat && cards.length)
    .reverse();
  const moment = live && latest && variant.moment(latest);
  const dealing = live && !latest;
  const verdict = stage === "over" && out && (
    <h2 class="verdict">
      {feat && `${feat} · `}
      {out === deal.landlord ? t.doudizhu.landlordWins : t.doudizhu.farmersWin}
    </h2>
  );
  return (
    <div
      class={`ddz ddz-table ${live ? "live" : ""} ${dealing ? "dealing" : ""} ${trustee ? "entrusted" : ""}`}
    >
      {!turn.inPuzzle && (
        <header>
          <Counter deal={deal} deck={variant.deck} />
          <Kitty deal={deal} size={variant.kittySize}>
            {table.tableId > 0 && facts}
          </Kitty>
        </header>
      )}
      <div class="open-hands">
        {open.map(({ seat, cards }) => (
          <div key={seat} class="open-hand" style={{ "--cards": cards.length }}>
            <span>{seat === deal.landlord ? t.doudizhu.landlord : <bdi>{namesIn(info)(seat)}</bdi>}</span>
            <Cards cards={cards} />
          </div>
        ))}
      </div>
      <div class={`felt of-${sides.length} ${long ? "staggered" : ""}`}>
        {sides.map((side, place) => {
          const hand = handAt(place);
          const player = info.participants.find(({ seat }) => seat === hand?.seat);
          return (
            hand &&
            player && (
              <Seat
                key={side}
                table={table}
                deal={deal}
                variant={variant}
                hand={hand}
                player={player}
                side={side}
              >
                {!place && turn.refusal ? (
                  <p class="prompt refusal" role="alert">
                    {turn.refusal}
                  </p>
                ) : (
                  !place && prompt && <p class="prompt">{prompt}</p>
                )}
              </Seat>
            )
          );
        })}
        {stage === "before" && <div class="notice">{notice}</div>}
        {own < 0 && verdict}
        {live && feat ? (
          <Moment kind="spring" word="" />
        ) : (
          moment && <Moment key={deal.history.length} kind={moment} word={variant.deedName(latest)} />
        )}
      </div>
      {own >= 0 && (
        <footer>
          {verdict ? (
            <div class="controls">{verdict}</div>
          ) : (
            <Controls turn={turn} deal={deal} variant={variant} trustee={trustee} />
          )}
          <Hand
            cards={turn.cards}
            spent={playedBy(deal.history, table.yourSeat)}
            selected={turn.selected}
            trick={turn.trick}
            onSelect={turn.select}
          />
          <p class="keys">{t.doudizhu.keys}</p>
        </footer>
      )}
    </div>
  );
}

function playingFor(table: pb.TableSnapshot) {
  if (table.status?.autoPlay) return "timeIsUp";
  if (!seatAt(table, table.yourSeat)?.trustee) return false;
  return table.room?.tournament ? "standInPlays" : "trusteePlays";
}

function promptFor({ toBeat }: Deal, variant: Variant, turn: Turn): string {
  if (!toBeat) return t.doudizhu.yourLead;
  return turn.nothingBeats
    ? t.doudizhu.nothingBeats
    : t.doudizhu.beat(variant.deedName(toBeat), playIn(toBeat)?.cards.length ?? 0);
}

function Kitty({ deal, size, children }: { deal: Deal; size: number; children: ComponentChildren }) {
  const words = t.doudizhu;
  return (
    <div class="kitty">
      <span>{words.kitty}</span>
      {deal.kitty.length ? (
        <Cards cards={deal.kitty} />
      ) : (
        <span class="fan" role="img" aria-label={words.faceDown}>
          {Array.from({ length: size }, (_, place) => (
            <span key={place} class="card back" />
          ))}
        </span>
      )}
      {children}
    </div>
  );
}

function Counter({ deal, deck }: { deal: Deal; deck: number[] }) {
  const left = unseen(deal, deck);
  return (
    <ul class="counter" aria-label={t.doudizhu.counter} title={t.doudizhu.counter}>
      {RANKS.map((rank) => {
        const count = left.get(rank) ?? 0;
        return (
          <li key={rank} class={count ? "" : "gone"} aria-label={t.doudizhu.stack(rankName(rank), count, 0)}>
            {rankMark(rank)}
            <b>{count}</b>
          </li>
        );
      })}
    </ul>
  );
}
