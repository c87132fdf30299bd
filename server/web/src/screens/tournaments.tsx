// What the page itself has of tournaments. Their screens are in `tournament/`, which is fetched on need.

import { useLayoutEffect } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { replaceRoute, route } from "../browser/router";
import { load } from "../browser/storage";
import { query, session } from "../client";
import { t } from "../i18n";
import { percent } from "../i18n/names";
import { Icon } from "../ui/Icon";
import { LinkRow } from "./lobby/Link";
import { usePolled } from "./lobby/Loaded";
import { gameTitle } from "./lobby/Rooms";
import { when } from "./records/wording";

/** One that was entered is followed on every screen, which keeps the page at the node that will seat it. */
export function followedCode(): string {
  const [name, id = ""] = route();
  const shown = name === "tournament" || name === "standings" ? id.toUpperCase() : "";
  return session.table?.room?.tournament || shown || (session.account && load<string>("tournament")) || "";
}

let owed = "";

/** In place of the lobby: now, or once the player has finished with the screen that they are on. */
export function leadToTournament(code: string): void {
  if (route().length) owed = code;
  else replaceRoute("tournament", code);
}

export function useOwedTournament(): void {
  useLayoutEffect(() => {
    const [name] = route();
    if (owed && !name && !session.table) replaceRoute("tournament", owed);
    if (!name || name === "tournament" || session.table) owed = "";
  });
}

export const listTournaments = () => query({ case: "listTournaments", value: {} }, "tournamentList");

export function tournamentRow({ code, setup, entrants, endedAt, place, ...own }: pb.TournamentList_Entry) {
  const time = endedAt || setup?.startsAt;
  const facts = [gameTitle(setup?.game ?? ""), time && when(time), !place && t.lobby.entrants(entrants)];
  return (
    <LinkRow key={code} to={["tournament", code]}>
      <div class="grow">
        <bdi>{setup?.name}</bdi>
        <p class="faint">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {place > 0 && <b>{`${place}/${entrants} · ${percent(own.percent)}`}</b>}
    </LinkRow>
  );
}

/** For the lobby. */
export function TournamentsCard() {
  const entries = usePolled(listTournaments)?.entries ?? [];
  return (
    <nav class="panel rows">
      <LinkRow to={["tournaments"]}>
        <Icon name="podium" />
        <div class="grow">
          <b>{t.lobby.tournaments}</b>
          <p class="faint">{t.lobby.duplicate}</p>
        </div>
      </LinkRow>
      {entries
        .filter((each) => !each.endedAt && (each.setup?.listed || each.entered || each.organiser))
        .map(tournamentRow)}
    </nav>
  );
}
