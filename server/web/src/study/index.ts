// Replays, reviews, puzzles and practice: a bundle of its own, which uses the page's copy of every other module.
import { parts } from "../later";
import { PlayOn, Puzzle } from "./Practice";
import { Review } from "./Review";
import "./study.css";
import { FinishedGame } from "./FinishedGame";

parts.study = { game: FinishedGame, review: Review, practice: PlayOn, puzzle: Puzzle };
