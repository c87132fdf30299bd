// Leaderboards, results and the ledger. The choice of list is in the route, so that going back returns to it.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { replaceRoute } from "../../browser/router";
import { query, session } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { namesIn, signed } from "../../i18n/names";
import * as pb from "../../pb";
import { seatIn } from "../../session/snapshot";
import { Page } from "../../ui/Page";
import { LinkRow } from "../lobby/Link";
import { type Cursor, Listing } from "../lobby/Loaded";
import { gameTitle } from "../lobby/Rooms";
import { talliesOf, titleName, when } from "./wording";

type Filter = MessageInitShape<typeof pb.ListResultsSchema>["filter"];

function Tabs({ screen, chosen, tabs }: { screen: string; chosen: string; tabs: [string, string][] }) {
  return (
    <div class="row tabs">
      {tabs.map(([id, label]) => (
        <button
          type="button"
          key={id}
          class="button"
          aria-pressed={id === chosen}
          onClick={() => replaceRoute(screen, id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

export function Leaderboards({ id }: { id: string }) {
  const by = id || "points";
  const [game = ""] = by.split(".");
  const load = (page: Cursor) => query({ case: "getLeaderboard", value: { by, page } }, "leaderboard");
  const byGame = Object.keys(DISPLAYS).map((each): [string, string] => [`${each}.wins`, gameTitle(each)]);
  return (
    <Page title={t.records.leaders}>
      <Tabs
        screen="leaders"
        chosen={by === game ? by : `${game}.wins`}
        tabs={[["points", t.records.points], ["coins", t.records.coins], ...byGame]}
      />
      {by !== game && (
        <select
          aria-label={t.records.rankBy}
          value={by}
          onChange={({ currentTarget }) => replaceRoute("leaders", currentTarget.value)}
        >
          {talliesOf(game).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      )}
      <Listing key={by} load={load} empty={t.records.noLeaders}>
        {({ place, account, total }) =>
          account && (
            <LinkRow key={place} to={["player", account.name]}>
              <span class={place <= 3 ? "placing top" : "placing"}>{place}</span>
              <div class="grow">
                <bdi>{account.name}</bdi>
                {account.id === session.account?.id && <span class="faint busy"> · {t.common.you}</span>}
                <p class="faint">{titleName(account.title)}</p>
              </div>
              <b>{Number(total)}</b>
            </LinkRow>
          )
        }
      </Listing>
    </Page>
  );
}

export function Results({ id }: { id: string }) {
  const { account } = session;
  const games = Object.keys(DISPLAYS).map((game): [string, string] => [game, gameTitle(game)]);
  const filter: Filter = id ? { case: "game", value: id } : { case: "player", value: account?.name ?? "" };
  return (
    <Page title={t.records.results}>
      <Tabs screen="results" chosen={id} tabs={[["", t.records.mine], ...games]} />
      <ResultList key={id} filter={filter} accountId={account?.id} />
    </Page>
  );
}

/** Each game that the account played in is shown with how it did. */
export function ResultList({ filter, accountId }: { filter: Filter; accountId: number | undefined }) {
  const load = (page: Cursor) => query({ case: "listResults", value: { filter, page } }, "resultList");
  return (
    <Listing load={load} empty={t.records.noResults}>
      {({ result, endedAt }) => {
        if (!result?.game) return null;
        const { game, shares, view, ending } = result;
        const own = shares.find(({ seat }) => seat === seatIn(game, accountId));
        const winners = shares.filter(({ won }) => won).map(({ seat }) => namesIn(game)(seat));
        return (
          <LinkRow key={game.id} to={["game", game.id]}>
            <div class="grow">
              <b>{gameTitle(view?.game.case ?? game.id)}</b> <span class="faint">{when(endedAt)}</span>
              <p class="faint one-line">
                {winners.length > 0 && t.records.wonBy}
                <bdi>{t.common.list(winners)}</bdi>
              </p>
            </div>
            {ending === pb.Ending.VOID
              ? t.records.void
              : own && (
                  <b class={own.won ? "problem" : ""}>
                    {own.escaped ? t.records.escaped : own.won && t.records.won}{" "}
                    {own.points !== 0 && signed(own.points)}
                  </b>
                )}
          </LinkRow>
        );
      }}
    </Listing>
  );
}

export function Ledger() {
  const load = (page: Cursor) => query({ case: "readLedger", value: { page } }, "ledger");
  return (
    <Page title={t.records.ledger}>
      <Listing load={load} empty={t.records.noLedger}>
        {({ reason, gameId, amount, madeAt }) => {
          const line = (
            <>
              <div class="grow">
                {t.records.reasons[reason - 1]} {gameId}
                <p class="faint">{when(madeAt)}</p>
              </div>
              <b>{signed(Number(amount.value ?? 0))}</b>
              <span class="faint">{amount.case && t.records[amount.case]}</span>
            </>
          );
          return gameId ? <LinkRow to={["game", gameId]}>{line}</LinkRow> : <div class="row">{line}</div>;
        }}
      </Listing>
    </Page>
  );
}
