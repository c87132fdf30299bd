// Leaderboards, results and the ledger. The choice of list is in the route, so that going back returns to it.

import { useState } from "preact/hooks";
import type { MessageInitShape } from "teahouse-client";
import { seatIn } from "teahouse-client/internal/session/snapshot";
import * as pb from "teahouse-client/pb";
import { replaceRoute, route } from "../../browser/router";
import { query, session } from "../../client";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { namesIn, signed } from "../../i18n/names";
import { AdminMark } from "../../ui/AdminMark";
import { Choices } from "../../ui/Choices";
import { Page } from "../../ui/Page";
import { LinkRow } from "../lobby/Link";
import { type Cursor, Listing } from "../lobby/Loaded";
import { gameTitle } from "../lobby/Rooms";
import { talliesOf, titleName, when } from "./wording";

type Filter = MessageInitShape<typeof pb.ListResultsSchema>["filter"];

export function Leaderboards({ id }: { id: string }) {
  const by = id || "points";
  const [game = ""] = by.split(".");
  const period = (by === game && route()[2]) || "";
  const byGame = Object.keys(DISPLAYS).map((each): [string, string] => [`${each}.wins`, gameTitle(each)]);
  return (
    <Page title={t.records.leaders}>
      <Choices
        onChoose={(tab) => replaceRoute("leaders", tab)}
        chosen={by === game ? by : `${game}.wins`}
        choices={{
          points: t.records.points,
          coins: t.records.coins,
          tournaments: t.lobby.tournaments,
          ...Object.fromEntries(byGame),
        }}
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
      {by === game && (
        <Choices
          chosen={period}
          choices={t.records.periods}
          onChoose={(tab) => replaceRoute("leaders", by, tab)}
        />
      )}
      {by === "tournaments" && <p class="faint centred">{t.records.peopleBeaten}</p>}
      <Ranking
        key={by + period}
        by={by}
        period={Math.max(0, Object.keys(t.records.periods).indexOf(period))}
      />
    </Page>
  );
}

function Ranking({ by, period }: { by: string; period: pb.GetLeaderboard_Period }) {
  const [own, setOwn] = useState<pb.Leaderboard_Entry>();
  async function load(page: Cursor) {
    const board = await query({ case: "getLeaderboard", value: { by, page, period } }, "leaderboard");
    if (!page.cursor && !board.entries.some(({ account }) => account?.id === board.own?.account?.id))
      setOwn(board.own);
    return board;
  }
  return (
    <>
      {own && <div class="panel rows own-place">{rankingRow(own)}</div>}
      <Listing load={load} empty={t.records.noLeaders}>
        {rankingRow}
      </Listing>
    </>
  );
}

function rankingRow({ place, account, total }: pb.Leaderboard_Entry) {
  return (
    account && (
      <LinkRow key={account.id} to={["player", account.name]}>
        <span class={place && place <= 3 ? "placing top" : "placing"}>{place || "…"}</span>
        <div class="grow">
          <AdminMark shown={account.admin} />
          <bdi>{account.name}</bdi>
          {account.id === session.account?.id && <span class="faint busy"> · {t.common.you}</span>}
          <p class="faint">{titleName(account.title)}</p>
        </div>
        <b>{Number(total)}</b>
      </LinkRow>
    )
  );
}

export function Results({ id }: { id: string }) {
  const { account } = session;
  const games = Object.keys(DISPLAYS).map((game): [string, string] => [game, gameTitle(game)]);
  const filter: Filter = id ? { case: "game", value: id } : { case: "player", value: account?.name ?? "" };
  return (
    <Page title={t.records.results}>
      <Choices
        chosen={id}
        choices={{ "": t.records.mine, ...Object.fromEntries(games) }}
        onChoose={(tab) => replaceRoute("results", tab)}
      />
      <ResultList key={id} filter={filter} accountId={account?.id} />
    </Page>
  );
}

/** Each game that the account played in is shown with how it did. */
export function ResultList({ filter, accountId }: { filter: Filter; accountId: number | undefined }) {
  const load = (page: Cursor) => query({ case: "listResults", value: { filter, page } }, "resultList");
  return (
    <Listing load={load} empty={t.records.noResults}>
      {({ result, endedAt, reversed }) => {
        if (!result?.game) return null;
        const { game, shares, view, ending } = result;
        const own = shares.find(({ seat }) => seat === seatIn(game, accountId));
        const winners = shares.filter(({ won }) => won).map(({ seat }) => namesIn(game)(seat));
        return (
          <LinkRow key={game.id} to={["game", game.id]}>
            <div class="grow">
              <b>{gameTitle(view?.game.case ?? game.id)}</b> <span class="faint">{when(endedAt)}</span>
              {reversed && <p class="problem">{t.records.reversed}</p>}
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
  return (
    <Page title={t.records.ledger}>
      <LedgerList />
    </Page>
  );
}

/** Only an admin may name a player. */
export function LedgerList({ player }: { player?: string }) {
  const load = (page: Cursor) => query({ case: "readLedger", value: { page, player } }, "ledger");
  return (
    <Listing load={load} empty={t.records.noLedger}>
      {({ reason, gameId, amount, madeAt, note }) => {
        const line = (
          <>
            <div class="grow">
              {t.records.reasons[reason - 1]} {gameId}
              <p class="faint">
                {when(madeAt)}
                {note && " · "}
                <bdi>{note}</bdi>
              </p>
            </div>
            <b>{signed(Number(amount.value ?? 0))}</b>
            <span class="faint">{amount.case && t.records[amount.case]}</span>
          </>
        );
        return gameId ? <LinkRow to={["game", gameId]}>{line}</LinkRow> : <div class="row">{line}</div>;
      }}
    </Listing>
  );
}
