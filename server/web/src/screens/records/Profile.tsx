import type * as pb from "teahouse-client/pb";
import { query, session } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { percent } from "../../i18n/names";
import { AdminMark } from "../../ui/AdminMark";
import { Avatar } from "../../ui/Avatar";
import { Page } from "../../ui/Page";
import { Link } from "../lobby/Link";
import { Loaded } from "../lobby/Loaded";
import { gameTitle } from "../lobby/Rooms";
import { ReportButton } from "../Report";
import { tournamentRow } from "../tournaments";
import { ResultList } from "./lists";
import { TITLES, talliesOf, titleName } from "./wording";

export function Standing({ account }: { account: pb.Account }) {
  const { id, name, title, points, coins } = account;
  return (
    <section class="standing row">
      <Avatar player={{ accountId: id, name, declaredBot: account.bot }} />
      <div class="grow">
        <AdminMark shown={account.admin} />
        <h2>{account.bot ? t.common.declaredBot(name) : name}</h2>
        <p class="earned-title">{titleName(title)}</p>
        <p>
          {t.common.points(Number(points))} · {t.common.coins(Number(coins))}
        </p>
      </div>
    </section>
  );
}

export function Profile({ id }: { id: string }) {
  return (
    <Page title={t.records.profile}>
      <Loaded key={id} load={() => query({ case: "getProfile", value: { name: id } }, "profile")}>
        {({ account, tallies, nextTitle, pointsToNextTitle, puzzlesSolved, tournaments, meanPercent }) =>
          account && (
            <>
              <Standing account={account} />
              {nextTitle && (
                <p class="centred busy">
                  {t.records.toNextTitle(t.common.points(Number(pointsToNextTitle)), titleName(nextTitle))}
                </p>
              )}
              {Object.keys(DISPLAYS).map((game) => (
                <Tallies key={game} game={game} tallies={tallies} />
              ))}
              {puzzlesSolved > 0 && <p class="panel">{t.lobby.puzzlesSolved(puzzlesSolved)}</p>}
              {tournaments.length > 0 && (
                <section class="panel rows">
                  <h3 class="row">
                    <span class="grow">{t.lobby.tournaments}</span>
                    <span class="faint">{t.records.meanPercent(percent(meanPercent))}</span>
                  </h3>
                  {tournaments.map(tournamentRow)}
                </section>
              )}
              <Titles held={account.title} />
              <ReportButton names={[account.name]} />
              {session.account?.admin && (
                <Link to={["inspect", account.name]} look="button">
                  {t.lobby.admin}
                </Link>
              )}
              <h3>{t.records.results}</h3>
              <ResultList filter={{ case: "player", value: account.name }} accountId={account.id} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Tallies({ game, tallies }: { game: string; tallies: Record<string, number> }) {
  const games = tallies[`${game}.games`] ?? 0;
  const shown = talliesOf(game).filter(([name], index) => index < 3 || tallies[name]);
  return (
    <section class="panel">
      <div class="row">
        <h3 class="grow">{gameTitle(game)}</h3>
        {games > 0 && (
          <span class="faint">
            {t.records.winRate(Math.round((100 * (tallies[`${game}.wins`] ?? 0)) / games))}
          </span>
        )}
      </div>
      <ul class="tallies">
        {shown.map(([name, label]) => (
          <li key={name}>
            <b>{tallies[name] ?? 0}</b> <span class="faint">{label}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Titles({ held }: { held: string }) {
  return (
    <details class="panel titles">
      <summary>{t.records.titles}</summary>
      <ol>
        {TITLES.map(([title, points]) => (
          <li key={title} class="row" aria-current={title === held}>
            <span class="grow">{titleName(title)}</span>
            {points ?? "< 0"}
          </li>
        ))}
      </ol>
    </details>
  );
}
