// What the tabs share: acting, asking first, one-time links and searching.

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { randomHex } from "../../browser/random";
import { href, STAFF_PAGE } from "../../browser/router";
import { ask, query } from "../../client";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import * as pb from "../../pb";
import { Refusal } from "../../session/events";
import { Button } from "../../ui/Button";
import { ShareLink } from "../../ui/ShareLink";
import { Sheet } from "../../ui/Sheet";
import { toast } from "../../ui/toasts";
import { Loaded } from "../lobby/Loaded";
import { guestLink, tableName } from "../party/party";

export type Act = MessageInitShape<typeof pb.PartyActSchema>["act"];

export interface TabProps {
  party: pb.Party;
  /** Resolves once `party` shows the outcome. */
  act(act: Act): Promise<void>;
}

/** A table's own refusals have no cause, and their usual sentences are meant for a player. */
export async function organise(act: Act): Promise<void> {
  try {
    await ask({ case: "administer", value: { key: randomHex(), act: { case: "party", value: { act } } } });
  } catch (problem) {
    const error = refusalIn(problem);
    const sentence = error && !error.cause && staff.organiser.refused[pb.ErrorCode[error.code] ?? ""];
    if (!sentence) throw problem;
    toast(sentence);
  }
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
