// The games' rules: a bundle of its own, which uses the page's copy of every other module.
import { h } from "preact";
import { parts } from "../later";
import { BobingRules } from "./BobingRules";
import { CardRules } from "./CardRules";

parts.rules = {
  Rules: ({ id: game }) =>
    game === "classic" || game === "doudizhu" ? h(CardRules, { game }) : h(BobingRules, {}),
};
