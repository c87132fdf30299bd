import { bidsIn, dealIn, MOST_DEALS, SEATS } from "teahouse-client/internal/games/classic/view";
import { t } from "../../i18n";
import { spell } from "../cards/Card";
import type { Display } from "../display";
import { AutoPassButton } from "../landlord/AutoPass";
import { Emblem } from "../landlord/pictures";
import { Play, Replay, Result } from "./screens";
import { variant } from "./variant";

export const classicDisplay: Display = {
  text: () => t.classic,
  Emblem: () => <Emblem letters="JQK" />,
  seatChoices: [SEATS],
  ofSkill: true,
  Preferences: AutoPassButton,
  botsFor: () => SEATS - 1,
  Play,
  endingMs: () => 2000,
  Result,
  Replay,
  narrate(view, index, nameOf) {
    const { history, oneDeal } = dealIn(view);
    const action = history[index];
    if (!action) return "";
    const { deed } = action;
    const name = `\u2068${nameOf(action.seat)}\u2069`; // as <bdi> does
    if (deed.case === "played")
      return t.doudizhu.told.played(name, variant.deedName(action), spell(deed.value.cards));
    if (deed.case !== "bid") return t.doudizhu.told.passed(name);
    const told = t.classic.told;
    const allPassed =
      !oneDeal && (index + 1) % SEATS === 0 && !bidsIn(history.slice(0, index + 1)).some(Boolean);
    return (
      told.bid(name, deed.value) +
      (allPassed ? (index + 1 < SEATS * MOST_DEALS ? told.redeal : told.forced) : "")
    );
  },
};
