// How a game stands: the cakes left, the leading claim, and everyone's cakes.

import type * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { AdminMark } from "../../ui/AdminMark";
import type { NameOf } from "../display";
import { Cake } from "./Cake";
import { Dice } from "./Dice";
import { outName, prizeList, prizeName, rollName } from "./names";
import { giftName, inFinal } from "./offer";
import { offered, playerAt, playersFrom } from "./position";

interface Props {
  view: pb.Bobing_View;
  nameOf: NameOf;
}

/** `coins` is a room's options, where the game pays rewards. */
export function Stock({ view, coins }: { view: pb.Bobing_View; coins?: Record<string, number> }) {
  const named = offered(view).some(giftName);
  return (
    <ul class={named ? "cake-stock named" : "cake-stock"} aria-label={t.bobing.cakesLeft}>
      <li class="cake-stock-title" aria-hidden="true">
        {t.bobing.left}
      </li>
      {offered(view).map((prize) => (
        <li key={prize}>
          <Cake prize={prize} count={view.stock?.[prize] ?? 0} />
          <span class="one-line">{prizeName(prize)}</span>
          {named && <small class="gift">{giftName(prize)}</small>}
          {coins && <small class="one-line">{t.common.coins(coins[`reward_${prize}`] ?? 0)}</small>}
        </li>
      ))}
    </ul>
  );
}

export function LeadingClaim({ view, nameOf }: Props) {
  const claim = playerAt(view, view.leader)?.claim;
  if (!claim) return <p class="leading-claim vacant">{inFinal() ? t.bobing.finalHint : t.bobing.noClaim}</p>;
  return (
    <p class="leading-claim">
      <span class="grow">
        <small class="one-line">
          {view.settled ? t.bobing.settled : t.bobing.leading} · {rollName(claim)}
        </small>
        <b class="one-line">{nameOf(view.leader)}</b>
      </span>
      <Dice dice={claim.dice} />
    </p>
  );
}

interface PlayersProps extends Props {
  ownSeat?: number;
  onTurn?: number;
  seats?: pb.Seat[];
}

/** A tile for each player, the reader's first. Each prize keeps its colour and its place. */
export function Players({ view, nameOf, ownSeat = 0, onTurn, seats }: PlayersProps) {
  const lesser = offered(view).filter((prize) => prize !== "zhuangyuan");
  const count = view.players.length;
  return (
    <ul class={`cake-holders ${count > 12 ? "crowd" : count > 4 || count === 3 ? "" : "few"}`}>
      {playersFrom(view, ownSeat).map(({ seat, cakes, out }) => {
        const taken = seats?.find(({ number }) => number === seat);
        const absence = taken && (!taken.online ? t.table.offline : taken.trustee && t.bobing.trustee);
        const state = out ? outName(out) : absence;
        const marks = [seat === ownSeat && "own", seat === onTurn && "on-turn", out && "out"];
        return (
          <li key={seat} class={marks.filter(Boolean).join(" ")}>
            <p>
              {seat === view.leader && <Cake prize="zhuangyuan" />}
              <AdminMark shown={taken?.admin} />
              <bdi class="one-line">{seat === ownSeat ? t.common.you : nameOf(seat)}</bdi>
              {state && <small>{state}</small>}
            </p>
            <p aria-hidden="true">
              {lesser.map((prize) => (
                <Cake key={prize} prize={prize} count={cakes?.[prize] ?? 0} />
              ))}
            </p>
            <span class="for-screen-readers">{prizeList(cakes) || t.bobing.noCakes}</span>
          </li>
        );
      })}
    </ul>
  );
}
