import { query } from "../../client";
import { t } from "../../i18n";
import { signed } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import type { Cursor } from "../lobby/Loaded";
import { Listing } from "../lobby/Loaded";
import { PlayerLink } from "./details";

const FIGURES = ["players", "newAccounts", "games", "escapes"] as const;

async function load(page: Cursor) {
  const { days, next } = await query({ case: "getDailyFigures", value: { page } }, "dailyFigures");
  return { entries: days, next };
}

export function Days() {
  const words = staff.admin;
  return (
    <Listing load={load} empty={words.noDays}>
      {(day) => (
        <section key={day.date} class="day">
          <h2>{day.date}</h2>
          <ul class="tallies">
            {FIGURES.map((figure) => (
              <li key={figure}>
                <b>{day[figure]}</b> <span class="faint">{words.figures[figure]}</span>
              </li>
            ))}
          </ul>
          {day.winners.length > 0 && (
            <table>
              <tr>
                <th>{words.winners}</th>
                <th>{t.records.points}</th>
                <th>{t.records.coins}</th>
              </tr>
              {day.winners.map(({ name, points, coins }) => (
                <tr key={name}>
                  <td>
                    <PlayerLink name={name} />
                  </td>
                  <td>{signed(Number(points))}</td>
                  <td>{signed(Number(coins))}</td>
                </tr>
              ))}
            </table>
          )}
        </section>
      )}
    </Listing>
  );
}
