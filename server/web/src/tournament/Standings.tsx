// How far a tournament has got, and who leads.
import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { session } from "../client";
import { t } from "../i18n";
import { percent, playerName, signed } from "../i18n/names";
import { gameTitle } from "../screens/lobby/Rooms";
import { when } from "../screens/records/wording";
import { Avatar } from "../ui/Avatar";
import { Button } from "../ui/Button";
import { isOver, Phase, Status, stillIn, type Tournament } from "./following";
import { words } from "./words";

const SHOWN_AT_FIRST = 10;
const MOST_ON_PODIUM = 5;

export const summary = ({ setup }: Tournament) =>
  `${gameTitle(setup.game)} · ${words().shape(setup.rounds, setup.deals)}`;

/** The deal being played; between deals, the last, or the first of a round that is newly seated. */
export function dealText({ setup, progress }: Tournament): string {
  const deal = Math.max(1, progress.deal, (progress.round - 1) * setup.deals + 1);
  return words().dealOf(deal, setup.rounds * setup.deals);
}

export function stateText({ setup, progress }: Tournament): string {
  const w = words();
  if (progress.phase === Phase.FINISHED) return w.over;
  if (progress.phase === Phase.PLAYING) return w.playing(progress.playingTables.length);
  if (progress.paused) return w.paused;
  if (progress.phase === Phase.WAITING)
    return setup.startsAt ? w.beginsAt(when(setup.startsAt)) : w.waitingForOrganiser;
  if (progress.deal < progress.round * setup.deals) return w.nextDeal;
  return progress.round < setup.rounds ? w.nextRound : w.lastDealOver;
}

export const positionText = (tournament: Tournament) =>
  `${words().round(tournament.progress.round, tournament.setup.rounds)} · ${dealText(tournament)}`;

export function progressText(tournament: Tournament): string {
  const underWay = tournament.progress.round > 0 && !isOver(tournament);
  return (underWay ? `${positionText(tournament)} · ` : "") + stateText(tournament);
}

export const outText = ({ status }: pb.Tournament_Entrant) => words().out[status - Status.WITHDRAWN] ?? "";

/** Before the first deal has ended, those who have entered. */
export function ranked(tournament: Tournament): pb.Tournament_Entrant[] {
  return tournament.lastDeal ? tournament.entrants.filter(({ place }) => place) : stillIn(tournament);
}

export function Standings({ tournament }: { tournament: Tournament }) {
  const [all, setAll] = useState(false);
  const w = words();
  const entrants = ranked(tournament);
  const isOwn = ({ accountId }: pb.Tournament_Entrant) => accountId === session.account?.id;
  const shown = entrants.filter((each, place) => all || place < SHOWN_AT_FIRST || isOwn(each));
  return (
    <section class="panel stack standings">
      <h3>{tournament.lastDeal ? w.standings : w.entrants(entrants.length)}</h3>
      {!entrants.length && <p class="faint">{w.nobody}</p>}
      <ol class="scores">
        {shown.map((each) => (
          <li key={each.accountId} class="row" aria-current={isOwn(each)}>
            {each.place > 0 && <span class={each.place <= 3 ? "placing top" : "placing"}>{each.place}</span>}
            <bdi class="grow one-line">{playerName(each, 0)}</bdi>
            <span class="faint">
              {outText(each) || (tournament.progress.offline.includes(each.accountId) && t.table.offline)}
            </span>
            {each.place > 0 && <span class="faint figure">{signed(each.score)}</span>}
            {each.place > 0 && <b class="share">{percent(each.percent)}</b>}
          </li>
        ))}
      </ol>
      {shown.length < entrants.length && (
        <Button look="quiet" onPress={() => setAll(true)}>
          {w.showAll}
        </Button>
      )}
    </section>
  );
}

/** The first three places, of those who stayed. Equals stand equally high. */
export function Podium({ tournament }: { tournament: Tournament }) {
  const [first, second, ...others] = stillIn(tournament).filter(({ place }) => place > 0 && place <= 3);
  return (
    <ol class="podium">
      {[second, first, ...others.slice(0, MOST_ON_PODIUM - 2)].map(
        (each) =>
          each && (
            <li key={each.accountId} data-place={each.place}>
              <Avatar player={each} />
              <bdi class="one-line">{playerName(each, 0)}</bdi>
              <p>
                <b>{each.place}</b>
                {percent(each.percent)}
              </p>
            </li>
          ),
      )}
    </ol>
  );
}
