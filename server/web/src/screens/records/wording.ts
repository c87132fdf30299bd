// Titles, tallies and times, in the reader's language.
import { t } from "../../i18n";

/** Each title as the server names it, and the points that earn it. */
export const TITLES: [string, number?][] = [
  ["皇帝", 8000],
  ["王爷", 6700],
  ["宰相", 5500],
  ["一品大学士", 4500],
  ["二品巡抚", 3700],
  ["三品按察使", 2900],
  ["四品知府", 2200],
  ["五品知州", 1600],
  ["六品通判", 1100],
  ["七品知县", 700],
  ["八品县丞", 400],
  ["九品芝麻官", 200],
  ["举人", 100],
  ["秀才", 0],
  ["庶民"],
];

export function titleName(title: string): string {
  return t.records.titleMeanings[TITLES.findIndex(([each]) => each === title)] ?? title;
}

/** Each tally's name in the protocol, and its label: first the three that every game has. */
export function talliesOf(game: string): [string, string][] {
  const labels = { ...t.records.tallies, ...t.records.talliesByGame[game] };
  return Object.entries(labels).map(([name, label]) => [`${game}.${name}`, label]);
}

export function when(epochSeconds: bigint): string {
  const date = new Date(1000 * Number(epochSeconds));
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const format = { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return date.toLocaleString(t.common.locale, format);
}
