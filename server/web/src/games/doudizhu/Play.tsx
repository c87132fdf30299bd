import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import * as pb from "../../pb";
import { seatAt } from "../../session/snapshot";
import { useLiveChange } from "../../ui/motion";
import { Card, Cards, rankMark, rankName, spell } from "../cards/Card";
import { RANKS } from "../cards/cards";
import { Hand } from "../cards/Hand";
import type { NameOf, PlayProps } from "../display";
import { Controls } from "./Controls";
import { deedName, Seat } from "./Seat";
import { useSounds } from "./sounds";
import { type Turn, useTurn } from "./turn";
import { type Deal, dealIn, isBomb, playIn, unseen } from "./view";
import "./table.css";

const { GRAB, YIELD, PLAY, OVER } = pb.Doudizhu_Phase;

export function Play({ table, view, info }: PlayProps) {
  const deal = dealIn(view);
  const turn = useTurn(table, deal);
  const live = useLiveChange();
  useSounds();
  const nameOf = namesIn(info);
  const own = deal.hands.findIndex(({ seat }) => seat === table.yourSeat);
  const sides = deal.hands.length > 3 ? ["near", "right", "far", "left"] : ["near", "right", "left"];
  const trustee = deal.phase !== OVER && seatAt(table, table.yourSeat)?.trustee === true;
  const latest = deal.history[deal.history.length - 1];
  const shown =
    deal.open && deal.landlord !== table.yourSeat && deal.hands.find(({ seat }) => seat === deal.landlord);
  const prompt = deal.phase === PLAY && turn.asked && !trustee && promptFor(deal, turn);
  return (
    <div class={`ddz ddz-table ${live ? "live" : ""} ${trustee ? "entrusted" : ""}`}>
      <header>
        <Counter deal={deal} />
        <Kitty deal={deal} nameOf={nameOf} />
      </header>
      {shown && shown.count > 0 && (
        <div class="open-hand">
          <span>{t.doudizhu.openHand}</span>
          <Cards cards={shown.cards} most={20} />
        </div>
      )}
      <div class="felt">
        {sides.map((side, place) => {
          const hand = deal.hands[(Math.max(0, own) + place) % sides.length];
          const player = info.participants.find(({ seat }) => seat === hand?.seat);
          return (
            hand &&
            player && (
              <Seat key={side} table={table} deal={deal} hand={hand} player={player} side={side}>
                {!place && prompt && <p class="prompt">{prompt}</p>}
              </Seat>
            )
          );
        })}
        <Notice deal={deal} nameOf={nameOf} />
        {live && latest && isBomb(playIn(latest)) && (
          <div class="blast" key={deal.history.length} aria-hidden="true">
            {deedName(latest)}
          </div>
        )}
      </div>
      {own >= 0 && (
        <footer>
          <Controls turn={turn} deal={deal} trustee={trustee} />
          <Hand cards={turn.cards} selected={turn.selected} trick={turn.trick} onSelect={turn.select} />
          <p class="keys">{t.doudizhu.keys}</p>
        </footer>
      )}
    </div>
  );
}

function promptFor({ toBeat }: Deal, turn: Turn): string {
  if (!toBeat) return t.doudizhu.yourLead;
  return turn.nothingBeats
    ? t.doudizhu.nothingBeats
    : t.doudizhu.beat(deedName(toBeat), playIn(toBeat)?.cards.length ?? 0);
}

/** The middle of the table: what is being asked before play, and who won after it. */
function Notice({ deal, nameOf }: { deal: Deal; nameOf: NameOf }) {
  const words = t.doudizhu;
  if (deal.phase === OVER) {
    const out = deal.hands.find(({ count }) => !count)?.seat;
    return <h2 class="verdict">{out === deal.landlord ? words.landlordWins : words.farmersWin}</h2>;
  }
  if (deal.phase !== GRAB && deal.phase !== YIELD) return null;
  return (
    <div class="notice">
      <Cards cards={[deal.markedCard]} />
      <p>
        <b>
          <bdi>{nameOf(deal.markedSeat)}</bdi>
          {deal.phase === GRAB ? words.drewMarked : words.holdsKitty}
        </b>
        {deal.phase === GRAB ? words.grabMeans : words.yieldMeans}
      </p>
    </div>
  );
}

function Kitty({ deal, nameOf }: { deal: Deal; nameOf: NameOf }) {
  const words = t.doudizhu;
  return (
    <div class="kitty">
      <span>{words.kitty}</span>
      {deal.kitty.length ? (
        <Cards cards={deal.kitty} />
      ) : (
        <span class="fan" role="img" aria-label={words.faceDown}>
          {Array.from({ length: 8 }, (_, place) => (
            <span key={place} class="card back" />
          ))}
        </span>
      )}
      {deal.open && <span class="tag landlord">×3</span>}
      <span class="marked">{words.marked}</span>
      <span role="img" aria-label={spell([deal.markedCard])}>
        <Card card={deal.markedCard} />
      </span>
      <bdi class="one-line">{nameOf(deal.markedSeat)}</bdi>
    </div>
  );
}

function Counter({ deal }: { deal: Deal }) {
  const left = unseen(deal);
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
