// Following the party, and naming its tables, prizes and links.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { href } from "../../browser/router";
import { ask, onSessionEvent, query } from "../../client";
import { PARTY } from "../../facts";
import { PRIZES } from "../../games/bobing/position";
import { t } from "../../i18n";
import { linkTo } from "../../ui/ShareLink";
import { usePolled } from "../lobby/Loaded";

/** The final table's number. */
export const FINAL = PARTY.final_table;

export function isRefusal(problem: unknown, ...codes: pb.ErrorCode[]): boolean {
  return problem instanceof Refusal && codes.includes(problem.error.code);
}

const RETRY_MS = 3000;

/** The party's name, if the server has one. */
export function useInvitation(): pb.Party | undefined {
  return usePolled(() => query({ case: "getParty", value: {} }, "party"));
}

/**
 * Follows the party, which a connection does at one detail at a time. After an error, `party` is the last good answer.
 * `refresh` resolves once a newer answer is in, and never rejects.
 */
export function useParty(detail: pb.GetParty_Detail, doorCode?: string) {
  const [state, setState] = useState<{ party?: pb.Party; error?: unknown }>({});
  const refresh = useRef(async () => {});
  useLayoutEffect(() => {
    let wanted = true;
    let following = false;
    let timer = 0;
    async function follow() {
      clearTimeout(timer);
      const outcome = await query({ case: "followParty", value: { detail, doorCode } }, "party").then(
        (party) => ({ party, error: undefined }),
        (error) => ({ error }),
      );
      if (!wanted) return;
      following = !outcome.error;
      setState((old) => ({ ...old, ...outcome }));
      const guessing = isRefusal(outcome.error, pb.ErrorCode.BAD_DOOR_CODE); // an address has few guesses
      if (!following && !guessing) timer = window.setTimeout(follow, RETRY_MS);
    }
    const stopListening = onSessionEvent((event) => {
      if (event.kind === "party" && following) {
        const shutOut = !event.party.tables.length;
        if (!shutOut || detail === pb.GetParty_Detail.GUEST) setState({ party: event.party });
        if (shutOut) follow();
      }
      if (event.kind === "greeted" || (event.kind === "synced" && !following)) follow();
    });
    refresh.current = follow;
    follow();
    return () => {
      wanted = false;
      clearTimeout(timer);
      stopListening();
      ask({ case: "followParty", value: {} }).catch(() => {});
    };
  }, [detail, doorCode]);
  return { ...state, refresh: () => refresh.current() };
}

export function tableName({ number, name }: { number: number; name?: string }): string {
  return number === FINAL ? t.party.final : name || t.party.table(number);
}

/** The rank's own name, such as 状元. */
export function rankName(rank: pb.Party_Rank): string {
  const prize = PRIZES[rank - 1];
  return prize ? t.bobing.prizes[prize] : t.party.final;
}

/** The organiser's name for a rank's prize, or else the rank's own. */
export function prizeLabel(setup: pb.Party_Setup | undefined, rank: pb.Party_Rank): string {
  return setup?.prizes.find((each) => each.rank === rank)?.name || rankName(rank);
}

function link(setup: pb.Party_Setup | undefined, route: string): string {
  return setup?.pageUrl ? setup.pageUrl + route : linkTo(route);
}

/** With a table's number, the link seats its guest at that table. */
export function guestLink(setup: pb.Party_Setup | undefined, table?: number): string {
  const code = setup?.doorCode ? ["code", setup.doorCode] : [];
  return link(setup, href("party", ...code, ...(table ? ["table", table] : [])));
}

export function screenLink(setup: pb.Party_Setup | undefined): string {
  return link(setup, setup?.doorCode ? href("screen", setup.doorCode) : href("screen"));
}
