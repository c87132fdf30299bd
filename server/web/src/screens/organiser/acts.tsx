// What the tabs share: acting, asking first, one-time links and searching.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { MessageInitShape } from "teahouse-client";
import { Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { randomHex } from "../../browser/random";
import { href, STAFF_PAGE } from "../../browser/router";
import { ask, query } from "../../client";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { ShareLink } from "../../ui/ShareLink";
import { Sheet } from "../../ui/Sheet";
import { toast } from "../../ui/toasts";
import { Loaded } from "../lobby/Loaded";
import { guestLink, isRefusal, tableName } from "../party/party";

export type Act = MessageInitShape<typeof pb.PartyActSchema>["act"];

export interface TabProps {
  party: pb.Party;
  /** Resolves once `party` shows the outcome. */
  act(act: Act): Promise<void>;
}

/** A table's own refusals have no cause, and their usual sentences are meant for a player. False after one of those. */
async function organise(act: Act, careful: boolean): Promise<boolean> {
  try {
    await ask({
      case: "administer",
      value: { key: randomHex(), act: { case: "party", value: { act, careful } } },
    });
    return true;
  } catch (problem) {
    const error = refusalIn(problem);
    const sentence = error && !error.cause && staff.organiser.refused[pb.ErrorCode[error.code] ?? ""];
    if (!sentence) throw problem;
    toast(sentence);
    return false;
  }
}

/** Acting, and what is to be shown of it: the question before a prize is lost, and the way back from a move. */
export function useActs(party: pb.Party | undefined, refresh: () => Promise<void>) {
  const words = staff.organiser;
  const [doubt, setDoubt] = useState<{ wish: Act; problem: unknown }>();
  const [moved, setMoved] = useState<pb.Party_Guest>();
  async function act(wish: Act, careful = true): Promise<void> {
    const before = party?.guests.find(
      (each) => wish?.case === "move" && each.accountId === wish.value.accountId,
    );
    try {
      if (await organise(wish, careful)) setMoved(before?.seated ? before : undefined);
      await refresh();
      setDoubt(undefined);
    } catch (problem) {
      if (!isRefusal(problem, pb.ErrorCode.COSTS_A_PRIZE)) throw problem;
      setDoubt({ wish, problem });
    }
  }
  const now = party?.guests.find((each) => each.accountId === moved?.accountId);
  const shown = (
    <>
      {party && moved && now && now.table !== moved.table && (
        <section class="panel notice row" role="status">
          <span class="grow">{words.moved(now.name, nameOfTable(party, now.table))}</span>
          <Button
            onPress={() =>
              act({ case: "move", value: { accountId: moved.accountId, table: moved.table } }).then(() =>
                setMoved(undefined),
              )
            }
          >
            {words.undo}
          </Button>
        </section>
      )}
      {doubt && (
        <Sheet title={words.costsAPrize} onClose={() => setDoubt(undefined)}>
          <p>{explain(doubt.problem)}</p>
          <Button look="primary" onPress={() => setDoubt(undefined)}>
            {t.common.cancel}
          </Button>
          <Button onPress={() => act(doubt.wish, false)}>{words.goAhead}</Button>
        </Sheet>
      )}
    </>
  );
  return { act: (wish: Act) => act(wish), shown };
}

export const refusalIn = (problem: unknown) => (problem instanceof Refusal ? problem.error : undefined);

export const nameOfTable = (party: pb.Party, number: number) =>
  tableName(party.tables.find((each) => each.number === number) ?? { number });

interface AskFirstProps {
  label: string;
  /** What it would apply to. */
  subject: string;
  warning: string;
  onPress(): unknown;
}

/** A button for what cannot be undone. */
export function AskFirst({ label, subject, warning, onPress }: AskFirstProps) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  async function confirm() {
    await onPress();
    close();
  }
  return (
    <>
      <Button onPress={() => setAsking(true)}>{label}</Button>
      {asking && (
        <Sheet title={`${label} · ${subject}`} onClose={close}>
          <p>{warning}</p>
          <Button look="primary" onPress={confirm}>
            {staff.organiser.confirm}
          </Button>
          <Button onPress={close}>{t.common.cancel}</Button>
        </Sheet>
      )}
    </>
  );
}

/** To a guest's seat or, without one, to this page. */
export function OneTimeLink({ party, accountId }: { party: pb.Party; accountId?: number }) {
  const [page = ""] = guestLink(party.setup).split("#");
  const staffPage = page.replace(/\/?$/, `/${STAFF_PAGE}`);
  return (
    <Loaded load={() => query({ case: "createLoginCode", value: { accountId } }, "loginCode")}>
      {({ code, seconds }) => (
        <>
          <p>{staff.organiser.oneTime(t.common.duration(seconds))}</p>
          <ShareLink
            url={
              accountId ? page + href("login", code, "party") : staffPage + href("login", code, "organise")
            }
          />
        </>
      )}
    </Loaded>
  );
}

/** A search field, and whether any of some names matches it. */
export function useSearch(): [ComponentChildren, (...names: string[]) => boolean] {
  const [typed, setTyped] = useState("");
  const plain = (text: string) => text.normalize("NFKC").trim().toLowerCase();
  const field = (
    <input
      type="search"
      aria-label={staff.organiser.search}
      placeholder={staff.organiser.search}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
  return [field, (...names) => names.some((name) => plain(name).includes(plain(typed)))];
}
