import { dealIn } from "teahouse-client/internal/games/doudizhu/view";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import { Card, Cards, spell } from "../cards/Card";
import type { PlayProps } from "../display";
import { Table } from "../landlord/Table";
import { variant } from "./variant";

export function Play({ table, view, info }: PlayProps) {
  const words = t.doudizhu;
  const deal = dealIn(view);
  const nameOf = namesIn(info);
  const grab = deal.phase === pb.Doudizhu_Phase.GRAB;
  const facts = (
    <>
      {deal.open && <span class="tag landlord">×3</span>}
      <span class="marked">{words.marked}</span>
      <span role="img" aria-label={spell([deal.markedCard])}>
        <Card card={deal.markedCard} />
      </span>
      <bdi class="one-line">{nameOf(deal.markedSeat)}</bdi>
    </>
  );
  const notice = (
    <>
      <Cards cards={[deal.markedCard]} />
      <p>
        <b>
          <bdi>{nameOf(deal.markedSeat)}</bdi>
          {grab ? words.drewMarked : words.holdsKitty}
        </b>
        {grab ? words.grabMeans : words.yieldMeans}
      </p>
    </>
  );
  return <Table {...{ table, info, deal, variant, facts, notice }} />;
}
