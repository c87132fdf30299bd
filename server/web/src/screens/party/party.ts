// Asking how the party stands, and naming its tables, prizes and links.

import { useEffect, useRef, useState } from "preact/hooks";
import { href } from "../../browser/router";
import { query } from "../../client";
import { PARTY } from "../../facts";
import { PRIZES } from "../../games/bobing/position";
import { t } from "../../i18n";
import * as pb from "../../pb";
import { Refusal } from "../../session/events";
import { linkTo } from "../../ui/ShareLink";

/** The final table's number. */
export const FINAL = PARTY.final_table;

export function isRefusal(problem: unknown, ...codes: pb.ErrorCode[]): boolean {
  return problem instanceof Refusal && codes.includes(problem.error.code);
}

export function getParty(detail: pb.GetParty_Detail, doorCode?: string): Promise<pb.Party> {
  return query({ case: "getParty", value: { detail, doorCode } }, "party");
}

/**
 * Asks at once, and again `everyMs` after each answer while the page is visible; never twice at a time.
 * After an error, `party` is the last good answer. `refresh` resolves once a newer answer is in, and never rejects.
 */
export function useParty(detail: pb.GetParty_Detail, everyMs: number, doorCode?: string) {
  const [state, setState] = useState<{ party?: pb.Party; error?: unknown }>({});
  const refresh = useRef(async () => {});
  const pause = useRef(everyMs);
  pause.current = everyMs;
  useEffect(() => {
    let wanted = true;
    let timer = 0;
    let latest = Promise.resolve();
    let queued = false;
    async function fetch() {
      queued = false;
      if (!wanted) return;
      clearTimeout(timer);
      const outcome = await getParty(detail, doorCode).then(
        (party) => ({ party, error: undefined }),
        (error) => ({ error }),
      );
      if (!wanted) return;
      setState((old) => ({ ...old, ...outcome }));
      if (isRefusal(outcome.error, pb.ErrorCode.BAD_DOOR_CODE)) return; // an address has few guesses
      timer = window.setTimeout(ifVisible, pause.current);
    }
    refresh.current = () => {
      if (!queued) latest = latest.then(fetch);
      queued = true;
      return latest;
    };
    const ifVisible = () => document.hidden || refresh.current();
    refresh.current();
    document.addEventListener("visibilitychange", ifVisible);
    return () => {
      wanted = false;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", ifVisible);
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
