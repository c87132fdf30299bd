import { query } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import type * as pb from "../../pb";
import { Avatar } from "../../ui/Avatar";
import { Page } from "../../ui/Page";
import { Loaded } from "../lobby/Loaded";
import { gameTitle } from "../lobby/Rooms";
import { ResultList } from "./lists";
import { TITLES, talliesOf, titleName } from "./wording";

export function Standing({ account }: { account: pb.Account }) {
  const { id, name, title, points, coins } = account;
  return (
    <section class="standing row">
      <Avatar player={{ accountId: id, name }} />
      <div class="grow">
        <h2>{name}</h2>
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
        {({ account, tallies }) =>
          account && (
            <>
              <Standing account={account} />
              {Object.keys(DISPLAYS).map((game) => (
                <Tallies key={game} game={game} tallies={tallies} />
              ))}
              <Titles held={account.title} />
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
  const shown = talliesOf(game).filter(([name], index) => index < 3 || tallies[name]);
  return (
    <section class="panel">
      <h3>{gameTitle(game)}</h3>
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
