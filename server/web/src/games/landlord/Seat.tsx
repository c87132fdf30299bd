import type { ComponentChildren } from "preact";
import { seatAt } from "teahouse-client";
import { type Action, type Deal, lastAction, playIn } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { playerName } from "../../i18n/names";
import { AdminMark } from "../../ui/AdminMark";
import { Clock } from "../../ui/Clock";
import { useSize } from "../../ui/size";
import { Cards, fittingFont } from "../cards/Card";
import { Face } from "./Face";
import type { Variant } from "./variant";

export const FEW_CARDS = 2;
const LARGEST_FONT = 40;

export function Role({ deal, variant, seat }: { deal: Deal; variant: Variant; seat: number }) {
  const handicap = variant.handicap?.(deal, seat);
  const words = t.doudizhu;
  return (
    <>
      {deal.landlord === seat && <span class="tag landlord">{words.landlord}</span>}
      {deal.landlord > 0 && deal.landlord !== seat && <span class="tag farmer">{words.farmer}</span>}
      {handicap && <span class="tag warning">{handicap}</span>}
    </>
  );
}

export function Deed({ action, variant }: { action: Action; variant: Variant }) {
  const play = playIn(action);
  return play ? <Cards cards={play.cards} played /> : <span class="said">{variant.deedName(action)}</span>;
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
  const deciding = table.decision?.seats.includes(seat);
  const over = variant.stage(deal) === "over";
  const action = deciding && !over && deal.landlord ? undefined : lastAction(deal, seat);
  const left = over && hand.cards.length > 0 && seat !== table.yourSeat;
  const standing = action && (over || (deal.toBeat?.seat === seat && playIn(action)));
  const { ref, width, height } = useSize<HTMLDivElement>();
  const shown = left ? count : playIn(action)?.cards.length;
  const style = { fontSize: shown && Math.min(LARGEST_FONT, fittingFont(shown, width, height)) };
  return (
    <section class={`seat ${side} ${deciding ? "deciding" : ""}`} data-seat={seat}>
      <div class="plate">
        <Face player={player} seat={seat} landlord={deal.landlord} />
        <span
          class={count > FEW_CARDS ? "count" : "count few"}
          role="img"
          aria-label={words.cardsLeft(count)}
        >
          {count}
        </span>
        {deciding && table.tableId > 0 && <Clock />}
        <p class="tags">
          <AdminMark shown={state?.admin} />
          <bdi class="one-line">{playerName(player, seat)}</bdi>
          <Role deal={deal} variant={variant} seat={seat} />
          {state?.online === false ? (
            <span class="tag warning">{t.table.offline}</span>
          ) : (
            state?.trustee && <span class="tag warning">{words.trustee}</span>
          )}
          {!!state?.timeouts && <span class="tag warning">{words.timeouts(state.timeouts)}</span>}
        </p>
        {count > 0 && count <= FEW_CARDS && (
          <b key={count} class="alarm" aria-hidden="true">
            {words.lastCards[count - 1]}
          </b>
        )}
      </div>
      <div class="laid" ref={ref}>
        {children ||
          (left ? (
            <div class="unplayed" style={style}>
              <small>{words.unplayed}</small>
              <Cards cards={hand.cards} />
            </div>
          ) : (
            action && (
              <div
                key={deal.history.indexOf(action)}
                class={standing ? "deed to-beat" : "deed"}
                style={style}
              >
                <Deed action={action} variant={variant} />
              </div>
            )
          ))}
      </div>
    </section>
  );
}
