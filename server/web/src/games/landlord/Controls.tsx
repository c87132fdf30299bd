import { useLayoutEffect } from "preact/hooks";
import { rankTyped } from "teahouse-client/internal/games/cards";
import type { Deal } from "teahouse-client/internal/games/deal";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { afterTap } from "../cards/selection";
import type { Turn } from "./turn";
import type { Variant } from "./variant";

interface Props {
  turn: Turn;
  deal: Deal;
  variant: Variant;
  /** Who is playing for the player, if anyone. */
  trustee: false | "trusteePlays" | "standInPlays" | "timeIsUp";
}

export function Controls({ turn, deal, variant, trustee }: Props) {
  const words = t.doudizhu;
  useKeys(turn);
  if (trustee) {
    return (
      <div class="controls trustee" key="trustee">
        <p>{words[trustee]}</p>
        {trustee !== "timeIsUp" && (
          <Button look="gold" disabled={turn.busy} onPress={() => void turn.takeOver()}>
            {t.table.trusteeOff}
          </Button>
        )}
      </div>
    );
  }
  if (!turn.asked) {
    return (
      <div class="controls" key="waiting">
        {turn.selected.size > 0 && variant.stage(deal) !== "over" && (
          <Button look="quiet" disabled={turn.busy} onPress={() => turn.select(new Map())}>
            {words.clear}
          </Button>
        )}
      </div>
    );
  }
  if (variant.stage(deal) === "before") {
    return (
      <div class="controls" key="before">
        {variant.answers(deal).map(({ label, move, gold, barred }) => (
          <Button
            key={label}
            look={gold ? "gold" : ""}
            disabled={turn.busy || barred}
            onPress={() => void turn.move(move)}
          >
            {label}
          </Button>
        ))}
      </div>
    );
  }
  return (
    <div class="controls" key="play">
      <Button look={turn.onlyPassHinted ? "gold" : ""} disabled={!turn.can.pass} onPress={turn.pass}>
        {turn.nothingBeats ? words.cannotBeat : words.pass}
      </Button>
      {!turn.inPuzzle && (
        <Button disabled={!turn.can.hint} onPress={turn.hint}>
          {words.hint}
        </Button>
      )}
      <Button look="gold" disabled={!turn.can.play} onPress={turn.play}>
        {words.play}
      </Button>
      <Button
        look="quiet clear"
        label={words.clear}
        disabled={!turn.selected.size}
        onPress={() => turn.select(new Map())}
      >
        <Icon name="close" />
      </Button>
    </div>
  );
}

function useKeys(turn: Turn): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { key, ctrlKey, metaKey, altKey, repeat } = event;
      const target = event.target as HTMLElement;
      if (ctrlKey || metaKey || altKey || repeat || document.querySelector("[role=dialog]")) return;
      const onButton = target.matches(".button:enabled");
      if (key === "Enter" && onButton) return;
      const rank = rankTyped(key);
      const command = turn.held.has(rank)
        ? () => turn.select(afterTap(rank, turn.held, turn.selected, turn.trick))
        : { enter: turn.play, h: turn.hint, p: turn.pass, escape: () => turn.select(new Map()) }[
            key.toLowerCase()
          ];
      if (!command) return;
      event.preventDefault();
      if (onButton) target.blur(); // so that Enter now plays
      command();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
