import { useEffect, useState } from "preact/hooks";
import { query, session } from "../../client";
import { gameOf } from "../../games";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import type * as pb from "../../pb";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/Page";
import { Loaded } from "../lobby/Loaded";
import { Outcome } from "../table/Outcome";
import { DrawCheck } from "./DrawCheck";
import { when } from "./wording";

const STEP_MS = 1000;

export function FinishedGame({ id }: { id: string }) {
  // A private table's games are listed only for their players, and a spectator has the last one already.
  const watched = session.table?.yourSeat === 0 ? session.table.lastResult : undefined;
  const load = async (): Promise<{
    entries: { result?: pb.GameResult; endedAt?: bigint; reversed?: boolean }[];
  }> =>
    watched?.game?.id === id
      ? { entries: [{ result: watched }] }
      : query({ case: "listResults", value: { filter: { case: "gameId", value: id } } }, "resultList");
  return (
    <Page title={t.records.game(id)}>
      <Loaded key={id} load={load}>
        {({ entries: [entry] }) =>
          entry?.result && (
            <>
              <section class="panel stack">
                <Outcome result={entry.result} />
                {entry.endedAt && <p class="faint centred">{when(entry.endedAt)}</p>}
                {entry.reversed && <p class="problem centred">{t.records.reversed}</p>}
              </section>
              <Replay result={entry.result} />
              <DrawCheck result={entry.result} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Replay({ result }: { result: pb.GameResult }) {
  const { view, game } = result;
  const display = DISPLAYS[view?.game.case ?? ""];
  const last = (view && gameOf(view)?.historyLength(view)) ?? 0;
  const [step, setStep] = useState(0);
  const [started, setStarted] = useState(false);
  const playing = started && step < last;
  useEffect(() => {
    const timer = playing ? setTimeout(() => setStep(step + 1), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [playing, step]);
  if (!view || !display) return null;

  function show(wanted: number) {
    setStarted(false);
    setStep(Math.max(0, Math.min(last, wanted)));
  }
  function playOrPause() {
    if (step === last) setStep(0);
    setStarted(!playing);
  }
  return (
    <section class="panel stack replay">
      <div class="row">
        <h3 class="grow">{t.records.replay}</h3>
        <Button label={t.records.previous} onPress={() => show(step - 1)}>
          <Icon name="back" />
        </Button>
        <Button look="primary" label={playing ? t.records.pause : t.records.play} onPress={playOrPause}>
          <Icon name={playing ? "pause" : "play"} />
        </Button>
        <Button label={t.records.next} onPress={() => show(step + 1)}>
          <Icon name="forward" />
        </Button>
      </div>
      <div class="row">
        <input
          type="range"
          class="grow"
          max={last}
          value={step}
          aria-label={t.records.replay}
          onInput={({ currentTarget }) => show(Number(currentTarget.value))}
        />
        <span class="faint">
          {step} / {last}
        </span>
      </div>
      <p class="narration" aria-live="polite">
        {step ? display.narrate(view, step - 1, namesIn(game)) : t.records.beginning}
      </p>
      <display.Replay result={result} step={step} />
    </section>
  );
}
