import type { ComponentChildren } from "preact";
import { t } from "../../i18n";
import { playerName } from "../../i18n/names";
import type * as pb from "../../pb";
import { seatAt } from "../../session/snapshot";
import { AdminMark } from "../../ui/AdminMark";
import { Avatar } from "../../ui/Avatar";
import { Clock } from "../../ui/Clock";
import { Cards } from "../cards/Card";
import { rankOf } from "../cards/cards";
import { type Action, type Deal, lastAction, playIn } from "./deal";
import type { Variant } from "./variant";

export const FEW_CARDS = 2;
const MOST_FANNED = 10;
const MOST_ENLARGED = 6;

export function Role({ deal, variant, seat }: { deal: Deal; variant: Variant; seat: number }) {
  const handicap = variant.handicap?.(deal, seat);
  const words = t.doudizhu;
  return (
    <>
      {deal.landlord === seat && <span class="tag landlord">{words.landlord}</span>}
      {deal.landlord > 0 && deal.landlord !== seat && <span class="tag">{words.farmer}</span>}
      {handicap && <span class="tag warning">{handicap}</span>}
    </>
  );
}

export function Deed({ action, variant }: { action: Action; variant: Variant }) {
  const play = playIn(action);
  const straight = new Set(play?.cards.map(rankOf)).size === play?.cards.length;
  return play ? (
    <Cards cards={play.cards} most={straight ? Infinity : MOST_FANNED} played />
  ) : (
    <span class="said">{variant.deedName(action)}</span>
  );
}

interface Props {
  table: pb.TableSnapshot;
  deal: Deal;
  variant: Variant;
  hand: pb.Doudizhu_Hand;
  player: pb.Participant;
  side: string;
  /** Shown in place of the seat's last play. */
  children?: ComponentChildren;
}

export function Seat({ table, deal, variant, hand, player, side, children }: Props) {
  const words = t.doudizhu;
  const { seat, count } = hand;
  const state = seatAt(table, seat);
  const action = lastAction(deal, seat);
  const deciding = table.decision?.seats.includes(seat);
  const over = variant.stage(deal) === "over";
  const short = (playIn(action)?.cards.length ?? Infinity) <= MOST_ENLARGED;
  const standing = action && (over || (deal.toBeat?.seat === seat && playIn(action)));
  return (
    <section class={`seat ${side} ${deciding ? "deciding" : ""}`} data-seat={seat}>
      <div class="plate">
        <span class="face">
          <Avatar player={player} />
          {deciding && <Clock />}
        </span>
        <div class="grow">
          <p class="one-line">
            <AdminMark shown={state?.admin} />
            <bdi>{playerName(player, seat)}</bdi>
          </p>
          <p class="tags">
            <Role deal={deal} variant={variant} seat={seat} />
            {state?.online === false ? (
              <span class="tag warning">{t.table.offline}</span>
            ) : (
              state?.trustee && <span class="tag warning">{words.trustee}</span>
            )}
            {!!state?.timeouts && <span class="tag warning">{words.timeouts(state.timeouts)}</span>}
          </p>
        </div>
        <span
          class={count > FEW_CARDS ? "count" : "count few"}
          role="img"
          aria-label={words.cardsLeft(count)}
        >
          {count}
        </span>
      </div>
      <div class="laid">
        {children ||
          (over && count > 0 && seat !== table.yourSeat ? (
            <Cards cards={hand.cards} most={MOST_FANNED} />
          ) : (
            action && (
              <div
                key={deal.history.indexOf(action)}
                class={`deed ${standing ? "to-beat" : ""} ${short ? "short" : ""}`}
              >
                <Deed action={action} variant={variant} />
              </div>
            )
          ))}
      </div>
    </section>
  );
}
