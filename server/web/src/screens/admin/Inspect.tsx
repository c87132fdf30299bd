// "#/inspect/NAME": one account, as an admin sees it.
import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { query } from "../../client";
import { t } from "../../i18n";
import { signed } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Loaded } from "../lobby/Loaded";
import { LedgerList } from "../records/lists";
import { Standing } from "../records/Profile";
import { when } from "../records/wording";
import { AccountActs } from "./AccountActs";
import { AdminPage } from "./AdminPage";
import { kindOf, PlayerLink, Restrictions } from "./details";

export function Inspect({ id: player }: { id: string }) {
  const [acts, setActs] = useState(0);
  const load = () => query({ case: "inspectAccount", value: { player } }, "inspection");
  return (
    <AdminPage title={`${t.account.title} · ${player}`}>
      <Loaded key={`${acts} ${player}`} load={load}>
        {({ details, games, opponents }) =>
          details?.account && (
            <div class="columns">
              <div class="stack">
                <Standing account={details.account} />
                <section class="panel">
                  <p class="faint">
                    #{details.account.id} · {kindOf(details)} · {staff.admin.joined(when(details.createdAt))}
                  </p>
                  <Restrictions details={details} />
                </section>
                <AccountActs
                  details={details}
                  subject={details.account.name}
                  onDone={() => setActs(acts + 1)}
                />
                {opponents.length > 0 && <Opponents games={games} opponents={opponents} />}
              </div>
              <div class="stack">
                <h3>{t.records.ledger}</h3>
                <LedgerList player={player} />
              </div>
            </div>
          )
        }
      </Loaded>
    </AdminPage>
  );
}

function Opponents({ games, opponents }: { games: number; opponents: pb.Inspection_Opponent[] }) {
  const words = staff.admin;
  return (
    <section class="panel">
      <h2>{words.opponents(t.common.games(games))}</h2>
      <table>
        <tr>
          {[t.account.name, t.records.points, t.records.coins].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
        {opponents.map(({ name, games, escapes, points, coins }) => (
          <tr key={name}>
            <td>
              {name ? <PlayerLink name={name} /> : words.bots}
              <p class="faint">
                {t.common.games(games)}
                {escapes > 0 && ` · ${words.theirEscapes(escapes)}`}
              </p>
            </td>
            <td>{signed(Number(points))}</td>
            <td>{signed(Number(coins))}</td>
          </tr>
        ))}
      </table>
      <p class="faint">{words.opponentsAdvice}</p>
    </section>
  );
}
