import type { ComponentChildren } from "preact";
import { type Deal, lastAction } from "teahouse-client/internal/games/deal";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn, signed } from "../../i18n/names";
import { Cards } from "../cards/Card";
import { Face } from "./Face";
import { Deed, Role } from "./Seat";
import type { Variant } from "./variant";

interface Props {
  result: pb.GameResult;
  deal: Deal;
  variant: Variant;
  /** Beside the kitty. */
  children?: ComponentChildren;
}

interface Sum {
  /** What multiplied the stake, in words. */
  terms: (string | false)[];
  /** Their product, within any cap. */
  factor: number;
  note: string | false;
}

export function Scores({
  result,
  deal,
  variant,
  seat,
  terms,
  factor,
  note,
  children,
}: Props & Sum & { seat: number }) {
  const words = t.doudizhu;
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
    note,
    result.shares.every(({ points, coins }) => !points && !coins) && words.friendly,
  ];
  // The result has no stake, but the landlord's score is always that many for each farmer.
  const unit = Math.abs(shareOf(deal.landlord)?.score ?? 0) / (deal.hands.length - 1);
  const factors = [t.classic.stake(unit / factor), ...terms].filter(Boolean);
  const sum = factors.map((each, place) => (place ? `× ${each}` : each));
  if (factors.length > 1) sum.push(`= ${unit}`);
  if (played) sum.push(words.perFarmer);
  const player = result.game?.participants.find((each) => each.seat === seat);
  return (
    <div class="ddz ddz-record">
      <header class={own?.won ? "banner-of-result won" : "banner-of-result"}>
        <div class="row">
          {own && player && <Face player={player} seat={seat} landlord={deal.landlord} />}
          <h2>{own ? (own.won ? words.youWin : words.youLose) : outcome}</h2>
          {own && <strong>{signed(own.score)}</strong>}
        </div>
        {unit > 0 && <p class="sum">{sum.map((part) => [<span key={part}>{part}</span>, " "])}</p>}
        <p>{notes.filter(Boolean).join(" · ")}</p>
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
            info={result.game}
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
            info={result.game}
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
  info: pb.GameInfo | undefined;
  marked: boolean;
  children: ComponentChildren;
}

function Row({ deal, variant, hand, info, marked, children }: RowProps) {
  const player = info?.participants.find(({ seat }) => seat === hand.seat);
  return (
    <section class={marked ? "current" : ""}>
      <div class="row">
        {player && <Face player={player} seat={hand.seat} landlord={deal.landlord} />}
        <bdi class="one-line">{namesIn(info)(hand.seat)}</bdi>
        <Role deal={deal} variant={variant} seat={hand.seat} />
        {children}
      </div>
      {hand.count > 0 && <Cards cards={hand.cards} />}
    </section>
  );
}

function Extras({ deal, children }: { deal: Deal; children?: ComponentChildren }) {
  return (
    <footer class="row">
      <span>{t.doudizhu.kitty}</span>
      <Cards cards={deal.kitty} />
      {children}
    </footer>
  );
}
