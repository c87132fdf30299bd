import type { ComponentChildren } from "preact";
import { t } from "../../i18n";
import { playerName } from "../../i18n/names";
import * as pb from "../../pb";
import { seatAt } from "../../session/snapshot";
import { AdminMark } from "../../ui/AdminMark";
import { Avatar } from "../../ui/Avatar";
import { Clock } from "../../ui/Clock";
import { Cards } from "../cards/Card";
import { type Action, type Deal, lastAction, playIn } from "./view";

export const FEW_CARDS = 2;
const MOST_FANNED = 10;
const MOST_ENLARGED = 6;

export function Role({ deal, seat }: { deal: Deal; seat: number }) {
  const words = t.doudizhu;
  return (
    <>
      {deal.landlord === seat && <span class="tag landlord">{words.landlord}</span>}
      {deal.landlord > 0 && deal.landlord !== seat && <span class="tag">{words.farmer}</span>}
      {deal.yielder === seat && <span class="tag warning">{words.noBombs}</span>}
    </>
  );
}

export function deedName({ deed }: Action): string {
  const words = t.doudizhu;
  if (deed.case === "grabbed") return deed.value ? words.grab : words.decline;
  if (deed.case === "yielded") return deed.value ? words.yield : words.keep;
  return deed.case === "played" ? (words.kinds[deed.value.kind - 1] ?? "") : words.pass;
}

export function Deed({ action }: { action: Action }) {
  const play = playIn(action);
  return play ? (
    <Cards cards={play.cards} most={MOST_FANNED} played />
  ) : (
    <span class="said">{deedName(action)}</span>
  );
}

interface Props {
  table: pb.TableSnapshot;
  deal: Deal;
  hand: pb.Doudizhu_Hand;
  player: pb.Participant;
  side: string;
  /** Shown in place of the seat's last play. */
  children?: ComponentChildren;
}

export function Seat({ table, deal, hand, player, side, children }: Props) {
  const words = t.doudizhu;
  const { seat, count } = hand;
  const state = seatAt(table, seat);
  const action = lastAction(deal, seat);
  const deciding = table.decision?.seats.includes(seat);
  const over = deal.phase === pb.Doudizhu_Phase.OVER;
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
            <Role deal={deal} seat={seat} />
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
                <Deed action={action} />
              </div>
            )
          ))}
      </div>
    </section>
  );
}
