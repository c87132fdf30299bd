import type { ComponentChildren } from "preact";
import { t } from "../../i18n";
import { namesIn, signed } from "../../i18n/names";
import * as pb from "../../pb";
import { Cards } from "../cards/Card";
import { type Deal, lastAction } from "./deal";
import { Deed, Role } from "./Seat";
import type { Variant } from "./variant";

interface Props {
  result: pb.GameResult;
  deal: Deal;
  variant: Variant;
  /** Beside the kitty. */
  children: ComponentChildren;
}

export function Scores({
  result,
  deal,
  variant,
  seat,
  reasons,
  children,
}: Props & { seat: number; reasons: (string | false)[] }) {
  const words = t.doudizhu;
  const nameOf = namesIn(result.game);
  const shareOf = (number: number) => result.shares.find((share) => share.seat === number);
  const played = result.ending === pb.Ending.PLAYED;
  const landlordWon = shareOf(deal.landlord)?.won;
  const escaped = result.shares.some((share) => share.escaped);
  const outcome = played
    ? landlordWon
      ? words.landlordWins
      : words.farmersWin
    : escaped
      ? words.escape
      : words.stopped;
  const own = played ? shareOf(seat) : undefined;
  const notes = [
    own && outcome,
    ...reasons,
    result.shares.every(({ points, coins }) => !points && !coins) && words.friendly,
  ];
  return (
    <div class="ddz ddz-record">
      <header class="centred">
        <h2 class={own?.won ? "problem" : ""}>{own ? (own.won ? words.youWin : words.youLose) : outcome}</h2>
        <p class="faint">{notes.filter(Boolean).join(" · ")}</p>
      </header>
      {deal.hands.map((hand) => {
        const share = shareOf(hand.seat);
        const last = !hand.count && lastAction(deal, hand.seat);
        return (
          <Row
            key={hand.seat}
            deal={deal}
            variant={variant}
            hand={hand}
            name={nameOf(hand.seat)}
            marked={hand.seat === seat}
          >
            {share?.escaped && <span class="tag warning">{words.escaped}</span>}
            {last && <span class="tag">{words.wentOut}</span>}
            <span class="grow" />
            {!!share?.coins && <span class="faint">{words.coins(signed(share.coins))}</span>}
            <b class={(share?.score ?? 0) > 0 ? "score problem" : "score"}>{signed(share?.score ?? 0)}</b>
          </Row>
        );
      })}
      <Extras deal={deal}>{children}</Extras>
    </div>
  );
}

/** Every hand, open, at one point of a replay. */
export function Position({ result, deal, variant, children }: Props) {
  const nameOf = namesIn(result.game);
  const mover = deal.history[deal.history.length - 1]?.seat;
  return (
    <div class="ddz ddz-record ddz-replay">
      {deal.hands.map((hand) => {
        const action = lastAction(deal, hand.seat);
        return (
          <Row
            key={hand.seat}
            deal={deal}
            variant={variant}
            hand={hand}
            name={nameOf(hand.seat)}
            marked={hand.seat === mover}
          >
            <span class="grow" />
            {action && <Deed action={action} variant={variant} />}
          </Row>
        );
      })}
      <Extras deal={deal}>{children}</Extras>
    </div>
  );
}

interface RowProps {
  deal: Deal;
  variant: Variant;
  hand: pb.Doudizhu_Hand;
  name: string;
  marked: boolean;
  children: ComponentChildren;
}

function Row({ deal, variant, hand, name, marked, children }: RowProps) {
  return (
    <section class={marked ? "current" : ""}>
      <div class="row">
        <bdi class="one-line">{name}</bdi>
        <Role deal={deal} variant={variant} seat={hand.seat} />
        {children}
      </div>
      {hand.count > 0 && <Cards cards={hand.cards} />}
    </section>
  );
}

function Extras({ deal, children }: { deal: Deal; children: ComponentChildren }) {
  return (
    <footer class="row">
      <span>{t.doudizhu.kitty}</span>
      <Cards cards={deal.kitty} />
      {children}
    </footer>
  );
}
