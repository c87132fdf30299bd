import { useRef, useState } from "preact/hooks";
import { rankOf } from "teahouse-client";
import { type Deal, playIn } from "teahouse-client/internal/games/deal";
import type * as pb from "teahouse-client/pb";
import { go, replaceRoute, route } from "../browser/router";
import { query } from "../client";
import { namesIn } from "../i18n/names";
import { Loaded } from "../screens/lobby/Loaded";
import { Button } from "../ui/Button";
import { Choices } from "../ui/Choices";
import { Page } from "../ui/Page";
import { loadGame } from "./FinishedGame";
import { Line, Ranks } from "./Line";
import { Replay } from "./Replay";
import { words } from "./words";

/** The route keeps the seat, and the step from which the player went off to play. */
export function Review({ id }: { id: string }) {
  const seat = Number(route()[2]) >>> 0;
  const setSeat = (chosen: number) => replaceRoute("review", id, chosen);
  async function load() {
    const [{ result }, review] = await Promise.all([
      loadGame(id),
      query({ case: "reviewGame", value: { gameId: id, seat } }, "review"),
    ]);
    return { result, review };
  }
  return (
    <Page title={`${words().review} · ${id}`}>
      <Loaded key={`${id}/${seat}`} load={load} waiting={words().thinking}>
        {({ result, review }) => result && <Findings {...{ result, review, setSeat }} />}
      </Loaded>
    </Page>
  );
}

interface Props {
  result: pb.GameResult;
  review: pb.Review;
  setSeat(seat: number): void;
}

function Findings({ result, review, setSeat }: Props) {
  const said = words();
  const nameOf = namesIn(result.game);
  const { history, hands } = (result.view as pb.GameView).game.value as Deal;
  const [step, setStep] = useState(
    Math.min(history.length, Number(route()[3]) >>> 0) ||
      (review.advice[0]?.step ?? review.turns[0]?.step ?? review.solvedFrom),
  );
  const board = useRef<HTMLDivElement>(null);

  /** It shows the position before the move. */
  function heading(at: number) {
    function show() {
      setStep(at);
      board.current?.scrollIntoView({ behavior: "smooth" });
    }
    return (
      <div class="row">
        <Button onPress={show}>{said.move(at + 1)}</Button>
        <span class="faint">{said.played}</span>
        <Ranks ranks={playIn(history[at])?.cards.map(rankOf) ?? []} />
      </div>
    );
  }
  const advice = ({ better, certain }: pb.Review_Advice) => (
    <div class={certain ? "row problem" : "row"}>
      {certain ? said.certain : said.expertPlays} <Ranks ranks={better?.ranks ?? []} />
    </div>
  );
  function playFromHere() {
    replaceRoute("review", result.game?.id ?? "", Number(route()[2]) >>> 0, step);
    go("practice", result.game?.id ?? "", step, review.seat);
  }
  const names = Object.fromEntries(hands.map(({ seat }) => [seat, nameOf(seat)]));
  return (
    <>
      <section class="panel stack findings" aria-label={said.couldSee}>
        <Choices chosen={`${review.seat}`} choices={names} onChoose={(seat) => setSeat(Number(seat))} />
        <h3>{said.couldSee}</h3>
        {!review.advice.length && <p>{said.noAdvice}</p>}
        {review.advice.map((each) => (
          <article key={each.step}>
            {heading(each.step)}
            {advice(each)}
          </article>
        ))}
      </section>
      <section class="panel stack findings" aria-label={said.allOpen}>
        <h3>{said.allOpen}</h3>
        <p>
          {review.solvedFrom < history.length ? (
            <>
              {said.solved(review.solvedFrom + 1, review.landlordWins)}{" "}
              {!review.turns.length && said.neverChanged}
            </>
          ) : (
            said.notSolved
          )}
        </p>
        <p class="faint">
          {said.usesHidden} {review.cutOff && said.cutOff}
        </p>
        {review.turns.map(({ step, line }) => (
          <article key={step}>
            {heading(step)}
            <p>{(line.length ? said.turned : said.turnedOnly)(nameOf(history[step]?.seat ?? 0))}</p>
            <Line plies={line} nameOf={nameOf} />
          </article>
        ))}
      </section>
      <div ref={board} class="findings">
        <Replay {...{ result, step, setStep }}>
          {history[step] && <b>{said.before(step + 1, nameOf(history[step].seat))}</b>}
          {review.advice.filter((each) => each.step === step).map(advice)}
          <Button look="gold" disabled={step >= history.length} onPress={playFromHere}>
            {said.playFromHere}
          </Button>
        </Replay>
      </div>
    </>
  );
}
