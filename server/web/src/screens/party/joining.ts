// Following a party's link to a seat.
import { useLayoutEffect } from "preact/hooks";
import { redraw } from "../../browser/redraw";
import { replaceRoute, route } from "../../browser/router";
import { ask, session } from "../../client";
import { own } from "../../games/bobing/offer";
import { explain } from "../../i18n/explain";
import { toast } from "../../ui/toasts";

export const joining = {
  /** As typed, or as the link had it. */
  doorCode: "",
  /** The table that the link names, or 0. */
  table: 0,
  busy: false,
  /** Why the link gave no seat. */
  problem: undefined as unknown,
};

/** The part of the route after this word, as in "#/party/code/MOON/table/3". */
export function linked(word: "code" | "table"): string {
  const parts = route();
  return parts.find((_, place) => place % 2 === 0 && parts[place - 1] === word) ?? "";
}

export async function join(table = 0): Promise<void> {
  joining.busy = true;
  try {
    await ask({ case: "joinParty", value: { doorCode: joining.doorCode, table } });
    joining.problem = undefined;
    if (!session.table) await own.refresh?.();
  } finally {
    joining.busy = false;
    redraw();
  }
}

/** The guest's own page, which takes no seat by itself. */
export const showOwnPage = () => replaceRoute("party", "me");

/** Whether the route is a party's link. It is followed once, as soon as `ready`. */
export function usePartyLink(ready: boolean): boolean {
  const [name, second] = route();
  const isLink = name === "party" && second !== "me";
  useLayoutEffect(() => {
    if (!ready || !isLink) return;
    joining.doorCode = linked("code") || joining.doorCode;
    joining.table = Number(/^\d{1,3}$/.exec(linked("table")));
    if (session.account?.admin) return showOwnPage(); // an organiser is only trying the link
    join(joining.table)
      .catch((problem) => {
        if (session.table) toast(explain(problem));
        else joining.problem = problem;
      })
      .then(() => route()[0] === "party" && (session.table ? replaceRoute() : showOwnPage()));
  }, [ready, isLink]);
  return isLink;
}
