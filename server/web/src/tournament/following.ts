// The one tournament that this page follows, and what can be read from it.

import { useLayoutEffect } from "preact/hooks";
import type { MessageInitShape } from "teahouse-client";
import { Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { redraw } from "../browser/redraw";
import { href } from "../browser/router";
import { load, save } from "../browser/storage";
import { ask, onSessionEvent, query, session } from "../client";
import { playerName } from "../i18n/names";
import { leadToTournament } from "../screens/tournaments";
import { linkTo } from "../ui/ShareLink";

export const Phase = pb.Tournament_Phase;
export const Status = pb.Tournament_Status;

export type Tournament = pb.Tournament & { setup: pb.Tournament_Setup; progress: pb.Tournament_Progress };

export const followed: { tournament?: Tournament; problem?: unknown } = {};

function take(tournament: pb.Tournament): void {
  Object.assign(followed, { tournament, problem: undefined });
  if (ownEntry(tournament)?.status === Status.ENTERED && !isOver(tournament))
    save("tournament", tournament.code);
  else if (session.account) forget(tournament.code);
  redraw();
}

function forget(code: string): void {
  if (load("tournament") === code) save("tournament", undefined);
}

/** Keeps `followed` current. */
export function useFollowing(code: string): void {
  useLayoutEffect(() => {
    let wanted = true;
    async function follow() {
      try {
        const tournament = await query({ case: "followTournament", value: { code } }, "tournament");
        if (wanted) take(tournament);
      } catch (problem) {
        if (!wanted) return;
        if (!(problem instanceof Refusal)) return void follow(); // the account has changed meanwhile
        forget(code);
        followed.problem = problem;
        redraw();
      }
    }
    const stopListening = onSessionEvent((event) => {
      if (event.kind === "greeted") follow();
      if (event.kind === "leftTable" && hasSeatThere()) leadToTournament(code);
      if (event.kind === "tournament" && event.tournament.code === code) take(event.tournament);
      if (event.kind === "tournamentProgress" && followed.tournament?.code === event.progress.code) {
        followed.tournament.progress = event.progress;
      }
    });
    follow();
    return () => {
      wanted = false;
      followed.tournament = followed.problem = undefined;
      stopListening();
      ask({ case: "followTournament", value: {} }).catch(() => {});
    };
  }, [code]);
}

/** So that the screen shows the act as soon as its button is free again. */
async function askAndLook(request: Parameters<typeof ask>[0], code: string): Promise<void> {
  await ask(request);
  if (followed.tournament?.code !== code) return;
  take(await query({ case: "followTournament", value: { code } }, "tournament"));
}

export const enter = (code: string) => askAndLook({ case: "enterTournament", value: { code } }, code);

export const withdraw = (code: string) =>
  askAndLook({ case: "withdrawFromTournament", value: { code } }, code);

export const direct = (code: string, act: MessageInitShape<typeof pb.DirectTournamentSchema>["act"]) =>
  askAndLook({ case: "directTournament", value: { code, act } }, code);

export const fetchDeal = (code: string, deal: number) =>
  query({ case: "getTournamentDeal", value: { code, deal } }, "tournamentDeal");

export const isOver = ({ progress }: pb.Tournament) => progress?.phase === Phase.FINISHED;

export const takesEntries = (tournament: Tournament) =>
  !isOver(tournament) && tournament.progress.round < tournament.setup.rounds;

export const mayDirect = (tournament: Tournament) =>
  !isOver(tournament) && (session.account?.id === tournament.organiserId || session.account?.admin === true);

export const ownEntry = ({ entrants }: pb.Tournament) =>
  entrants.find(({ accountId }) => accountId === session.account?.id);

/** In the tournament that is followed, whether or not the player sits in it. */
export function hasSeatThere(): boolean {
  const own = followed.tournament && ownEntry(followed.tournament);
  return own?.status === Status.ENTERED && own.table > 0;
}

export const stillIn = ({ entrants }: Tournament) =>
  entrants.filter(({ status }) => status === Status.ENTERED);

export const linkOf = ({ code }: Tournament) => linkTo(href("tournament", code));

export function nameIn(
  { entrants }: Tournament,
  { accountId, direction }: { accountId: number; direction: number },
) {
  return playerName(
    entrants.find((each) => each.accountId === accountId) ?? { accountId, name: "" },
    direction,
  );
}
