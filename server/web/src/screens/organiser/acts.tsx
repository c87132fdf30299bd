// What the tabs share: acting, asking first, one-time links and searching.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { randomHex } from "../../browser/random";
import { href } from "../../browser/router";
import { ask, query } from "../../client";
import { t } from "../../i18n";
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

/** Refusals whose usual sentence is meant for a player are explained here; any other is thrown. */
export async function organise(act: Act): Promise<void> {
  try {
    await ask({ case: "administer", value: { key: randomHex(), act: { case: "party", value: { act } } } });
  } catch (problem) {
    const sentence = t.organiser.refused[pb.ErrorCode[refusalIn(problem)?.code ?? 0] ?? ""];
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
            {t.organiser.confirm}
          </Button>
          <Button onPress={close}>{t.common.cancel}</Button>
        </Sheet>
      )}
    </>
  );
}

/** To a guest's seat or, without one, to this page. */
export function OneTimeLink({ party, accountId }: { party: pb.Party; accountId?: number }) {
  const [page] = guestLink(party.setup).split("#");
  return (
    <Loaded load={() => query({ case: "createLoginCode", value: { accountId } }, "loginCode")}>
      {({ code, seconds }) => (
        <>
          <p>{t.organiser.oneTime(t.common.duration(seconds))}</p>
          <ShareLink url={page + href("login", code, accountId ? "party" : "organise")} />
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
      aria-label={t.organiser.search}
      placeholder={t.organiser.search}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
  return [field, (...names) => names.some((name) => plain(name).includes(plain(typed)))];
}

interface ChoicesProps {
  chosen: string;
  /** Each one's label, by its id. */
  choices: Record<string, string>;
  onChoose(id: string): void;
}

export function Choices({ chosen, choices, onChoose }: ChoicesProps) {
  return (
    <div class="row tabs">
      {Object.entries(choices).map(([id, label]) => (
        <button
          type="button"
          key={id}
          class="button"
          aria-pressed={id === chosen}
          onClick={() => onChoose(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
