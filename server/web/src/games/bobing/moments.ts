// How much is made of a roll, and how it sounds.

import * as pb from "teahouse-client/pb";
import { playNotes } from "../../browser/sound";
import { isClaim, PRIZES, prizesIn, rollOf } from "./position";

/** 0 for a roll that won nothing, then 1 for a 一秀 up to 6 for a claim to 状元. */
export function grade(deed: pb.Bobing_Deed | undefined): number {
  if (isClaim(rollOf(deed))) return PRIZES.length;
  return Math.max(0, ...prizesIn(deed?.won).map(([prize]) => PRIZES.indexOf(prize) + 1));
}

/** Dice on porcelain: bright clicks that thin out, over the bowl's ring. */
export function rattle(): void {
  const clicks = Array.from({ length: 16 }, (_, n) => ({
    hz: 2200 + Math.random() * 2600,
    at: 0.5 * (n / 16) ** 1.4 + Math.random() * 0.02,
    seconds: 0.06,
    volume: 0.14 - n * 0.006,
  }));
  playNotes([...clicks, { hz: 1870, seconds: 0.6, volume: 0.05 }]);
}

const PENTATONIC = [523, 587, 659, 784, 880, 1047];

/** One note more for each grade. */
export function chime(deed: pb.Bobing_Deed | undefined): void {
  const black = rollOf(deed)?.kind === pb.Bobing_Kind.SIX_BLACK;
  const notes = black ? [220, 165, 110] : PENTATONIC.slice(0, grade(deed));
  playNotes(notes.map((hz, n) => ({ hz, at: n * 0.08, seconds: 0.4, volume: 0.12, wave: "triangle" })));
}

export function gong(): void {
  const partials = [147, 221, 303, 412, 587].map((hz) => ({ hz, seconds: 2.6, volume: 0.12 }));
  const fanfare = [784, 1047, 1175, 1568].map((hz, n) => ({
    hz,
    at: 0.55 + n * 0.16,
    seconds: 0.9,
    volume: 0.1,
  }));
  playNotes([...partials, ...fanfare]);
}
