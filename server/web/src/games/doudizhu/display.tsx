import { dealIn } from "teahouse-client/internal/games/doudizhu/view";
import { t } from "../../i18n";
import { spell } from "../cards/Card";
import type { Display } from "../display";
import { AutoPassButton } from "../landlord/AutoPass";
import { Emblem } from "../landlord/pictures";
import { Play } from "./Play";
import { Replay, Result } from "./Result";
import { variant } from "./variant";

export const doudizhuDisplay: Display = {
  text: () => t.doudizhu,
  Emblem: () => <Emblem letters="A2X" />,
  seatChoices: [3, 4],
  ofSkill: true,
  Preferences: AutoPassButton,
  botsFor: (room) => Math.min(3, room.seats - 1),
  Play,
  endingMs: () => 2000,
  Result,
  Replay,
  narrate(view, index, nameOf) {
    const action = dealIn(view).history[index];
    if (!action) return "";
    const { deed } = action;
    const told = t.doudizhu.told;
    const name = `\u2068${nameOf(action.seat)}\u2069`; // as <bdi> does
    if (deed.case === "played") return told.played(name, variant.deedName(action), spell(deed.value.cards));
    if (deed.case === "grabbed") return (deed.value ? told.grabbed : told.declined)(name);
    if (deed.case === "yielded") return (deed.value ? told.yielded : told.kept)(name);
    return told.passed(name);
  },
};
