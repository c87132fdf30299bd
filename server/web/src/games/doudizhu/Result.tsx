import { dealIn, position } from "teahouse-client/internal/games/doudizhu/view";
import * as pb from "teahouse-client/pb";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import { Cards } from "../cards/Card";
import { Position, Scores } from "../landlord/records";
import { variant } from "./variant";

export function Result({ result, seat }: { result: pb.GameResult; seat: number }) {
  const words = t.doudizhu;
  const deal = dealIn(result.view);
  const landlordsScore = result.shares.find((share) => share.seat === deal.landlord)?.score ?? 0;
  const fourJokers = deal.history.some(
    ({ seat, deed }) =>
      seat === deal.landlord && deed.case === "played" && deed.value.kind === pb.Doudizhu_Kind.JOKER_BOMB,
  );
  const doubled = fourJokers && landlordsScore > 0;
  const terms = [deal.open && words.tripled, doubled && words.doubled];
  const factor = (deal.open ? 3 : 1) * (doubled ? 2 : 1);
  const note = result.ending === pb.Ending.PLAYED && fourJokers && !doubled && words.waived;
  return (
    <Scores {...{ result, deal, variant, seat, terms, factor, note }}>
      <Marked result={result} />
    </Scores>
  );
}

export function Replay({ result, step }: { result: pb.GameResult; step: number }) {
  return (
    <Position result={result} deal={position(dealIn(result.view), step)} variant={variant}>
      <Marked result={result} />
    </Position>
  );
}

function Marked({ result }: { result: pb.GameResult }) {
  const { markedCard, markedSeat } = dealIn(result.view);
  return (
    <>
      <span class="marked">{t.doudizhu.marked}</span>
      <Cards cards={[markedCard]} />
      <bdi class="one-line">{namesIn(result.game)(markedSeat)}</bdi>
    </>
  );
}
