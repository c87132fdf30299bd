// "#/organise", which may be followed by a tab.

import { useLayoutEffect } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { replaceRoute } from "../../browser/router";
import { session } from "../../client";
import { explain } from "../../i18n/explain";
import { staff } from "../../i18n/staff";
import { Choices } from "../../ui/Choices";
import { Page } from "../../ui/Page";
import { LanguageButton } from "../../ui/Preferences";
import { useParty } from "../party/party";
import { refusalIn, useActs } from "./acts";
import { Guests, Latecomers } from "./Guests";
import { Invite } from "./Invite";
import { Prizes } from "./Prizes";
import { isUnsaved, Setup } from "./Setup";
import { Tables } from "./Tables";
import "./organiser.css";

const TABS = { invite: Invite, tables: Tables, guests: Guests, prizes: Prizes };

/** The first click of a double click changes the buttons, and the second would land on another. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("main button, main label")) return;
  event.stopPropagation();
  event.preventDefault();
}

export function Organiser({ id }: { id: string }) {
  const words = staff.organiser;
  const detail = id === "prizes" ? pb.GetParty_Detail.PRIZE_LIST : pb.GetParty_Detail.ORGANISER;
  const { party, error, refresh } = useParty(detail);
  const code = refusalIn(error)?.code;
  const { act, shown } = useActs(party, refresh);
  const known = Object.keys(words.tabs).includes(id);
  const answered = party !== undefined || code === pb.ErrorCode.NO_PARTY;
  useLayoutEffect(() => {
    if (answered && !known) replaceRoute("organise", party?.guests.length ? "tables" : "setup");
  });

  if (code === pb.ErrorCode.NOT_ADMIN || code === pb.ErrorCode.NOT_LOGGED_IN) {
    return (
      <Page title={words.title}>
        <p class="panel">{words.notAdmin(session.account?.name ?? "NAME")}</p>
      </Page>
    );
  }
  const Tab = known ? TABS[id as keyof typeof TABS] : undefined;
  const page = party?.setup?.pageUrl ?? "";
  const own = session.greeting?.pageUrls ?? [];
  // A host's name may lead here by a proxy, so only a numeric address can be known to be stale.
  const stale = /\/\/(\[|[\d.]+[:/])/.test(`${page}/`) && own.length > 0 && !own.includes(page);
  return (
    <div class="page organiser" onClickCapture={Tab && ignoreSecondClick}>
      <header class="top-bar">
        <h1 class="grow one-line">
          {words.title}
          {party && ` · ${party.setup?.name}`}
        </h1>
        <LanguageButton look="quiet" />
      </header>
      {party && (
        <nav>
          <Choices chosen={id} choices={words.tabs} onChoose={(tab) => replaceRoute("organise", tab)} />
        </nav>
      )}
      <main class="page-body" key={Tab && id}>
        <div class="stack">
          {stale && <p class="panel notice">{words.staleAddress}</p>}
          {Tab && isUnsaved() && <p class="panel notice">{words.unsaved}</p>}
          {shown}
          {party && <Latecomers party={party} act={act} />}
          {error !== undefined && code !== pb.ErrorCode.NO_PARTY && <p class="problem">{explain(error)}</p>}
          {party && Tab ? (
            <Tab party={party} act={act} />
          ) : (
            answered && known && <Setup party={party} act={act} />
          )}
        </div>
      </main>
    </div>
  );
}
