// How well the bots play that this browser adds.

import * as pb from "teahouse-client/pb";
import { redraw } from "../browser/redraw";
import { load, save } from "../browser/storage";
import { t } from "../i18n";
import { Choices } from "../ui/Choices";

const LEVELS = [pb.BotLevel.EASY, pb.BotLevel.NORMAL, pb.BotLevel.EXPERT];

export function botLevel(): pb.BotLevel {
  return LEVELS.find((level) => pb.BotLevel[level] === load("botLevel")) ?? pb.BotLevel.NORMAL;
}

export function levelName(level: pb.BotLevel): string {
  return t.common.botLevels[LEVELS.indexOf(level)] ?? "";
}

export function BotLevelChoice() {
  function choose(level: string) {
    save("botLevel", level);
    redraw();
  }
  return (
    <fieldset class="row bot-level">
      <legend>{t.common.botLevel}</legend>
      <Choices
        chosen={pb.BotLevel[botLevel()]}
        choices={Object.fromEntries(LEVELS.map((level) => [pb.BotLevel[level], levelName(level)]))}
        onChoose={choose}
      />
    </fieldset>
  );
}
