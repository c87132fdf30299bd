import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { gameOf } from "teahouse-client/internal/games/index";
import type * as pb from "teahouse-client/pb";
import { DISPLAYS } from "../games/displays";
import { t } from "../i18n";
import { namesIn } from "../i18n/names";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";

const STEP_MS = 1000;

interface Props {
  result: pb.GameResult;
  /** How many entries of the history have been made. */
  step: number;
  setStep(step: number): void;
  /** Said about this step. */
  children?: ComponentChildren;
}

export function Replay({ result, step, setStep, children }: Props) {
  const { view, game } = result;
  const display = DISPLAYS[view?.game.case ?? ""];
  const last = (view && gameOf(view)?.historyLength(view)) ?? 0;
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
      {children}
      <display.Replay result={result} step={step} />
    </section>
  );
}
