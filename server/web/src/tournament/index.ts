// Tournaments: a bundle of its own, which uses the page's copy of every other module.
import { parts } from "../later";
import { Awaited, Bar, Break } from "./AtTable";
import { BigScreen } from "./BigScreen";
import { Tournaments } from "./Create";
import { Follow } from "./Follow";
import { TournamentPage } from "./TournamentPage";
import "./tournament.css";

parts.tournament = {
  list: Tournaments,
  one: TournamentPage,
  standings: BigScreen,
  Follow,
  Bar,
  Break,
  Awaited,
};
