// The standings, and every deal's results, as files for a spreadsheet.
import { csv } from "../browser/csv";
import { saveFile } from "../browser/download";
import { adjustmentText } from "./Comparison";
import { fetchDeal, nameIn, type Tournament } from "./following";
import { outText, ranked } from "./Standings";
import { words } from "./words";

const rounded = (value: number) => Number(value.toFixed(4));

function save({ code }: Tournament, what: "standings" | "deals", rows: (string | number)[][]): void {
  saveFile(`tournament-${code}-${what}.csv`, csv([words().columns[what], ...rows]), "text/csv");
}

export function exportStandings(tournament: Tournament): void {
  const rows = ranked(tournament).map((each) => {
    const { place, matchpoints, percent, score } = each;
    return [place, nameIn(tournament, each), rounded(matchpoints), rounded(percent), score, outText(each)];
  });
  save(tournament, "standings", rows);
}

export async function exportDeals(tournament: Tournament): Promise<void> {
  const rows = [];
  for (let number = 1; number <= (tournament.lastDeal?.number ?? 0); number++) {
    const { round, top, results, gameIds } = await fetchDeal(tournament.code, number);
    for (const each of results) {
      const { table, direction, score, matchpoints } = each;
      const place = [round, number, table, direction, nameIn(tournament, each)];
      rows.push([...place, score, rounded(matchpoints), top, adjustmentText(each), gameIds[table - 1] ?? ""]);
    }
  }
  save(tournament, "deals", rows);
}
