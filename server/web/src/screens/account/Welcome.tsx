import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { replaceRoute, route } from "../../browser/router";
import { logIn, loginKey, session } from "../../client";
import { clubName, needsInvitation } from "../../club";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { Form } from "../../ui/Form";
import { LanguageButton } from "../../ui/Preferences";
import { Link } from "../lobby/Link";
import { DoorCodeField } from "../party/Guest";
import { joining, linked } from "../party/joining";
import { isRefusal, useInvitation } from "../party/party";

/** What a link invites its guest to, other than the party. */
interface Occasion {
  name: string;
  about: string;
  action: string;
}

/** The teahouse's door: a moon gate with a bowl of tea. */
export function Splash({
  children,
  party,
  event,
}: {
  children?: ComponentChildren;
  party?: string;
  event?: Occasion;
}) {
  const title = event?.name ?? party ?? clubName();
  const games = Object.values(DISPLAYS).map((display) => display.text().title);
  return (
    <main class={party ? "door festive" : "door"}>
      <header>
        <svg viewBox="0 0 64 64" aria-hidden="true" fill="none" stroke="#e9c877" stroke-linecap="round">
          <circle cx="32" cy="32" r="31.5" stroke-width=".6" />
          <circle cx="32" cy="32" r="29" fill="#b3352b" stroke="none" />
          <path d="M15 31h34c0 11-6 16-13 17v2h-8v-2c-7-1-13-6-13-17z" fill="#fbf5e6" stroke="none" />
          <path d="M17 35h30M22 52h20" />
          <path
            class="steam"
            d="M25 26c-4-4 4-5 0-9M32 25c-4-5 4-7 0-13M39 26c-4-4 4-5 0-9"
            stroke-width="1.6"
          />
        </svg>
        <h1 class={title.length > 8 ? "long" : undefined}>{title}</h1>
        <p>{event?.about ?? (party ? t.bobing.tagline : games.join(" · "))}</p>
      </header>
      {children && <div class="panel stack">{children}</div>}
    </main>
  );
}

export function Welcome({ invited, event }: { invited?: boolean; event?: Occasion }) {
  const [taken, setTaken] = useState("");
  const invitation = useInvitation();
  const [page, second] = route();
  const linkedCode = page === "invite" ? second : undefined;
  const toParty = page === "party";
  const party = toParty || !page ? invitation?.setup?.name : undefined;
  const named = toParty || party !== undefined || event !== undefined;
  async function enter(field: (name: string) => string) {
    const name = field("name").trim();
    joining.doorCode = field("code").trim();
    setTaken("");
    const enterAs = (name: string) =>
      logIn({
        method: { case: "guest", value: { name, key: loginKey(), invitation: field("invitation").trim() } },
      });
    await enterAs(name || t.account.guestName(100_000 + Math.floor(900_000 * Math.random()))).catch(
      (problem) => {
        if (!name && isRefusal(problem, pb.ErrorCode.NAME_TAKEN, pb.ErrorCode.NAME_RESERVED))
          return enterAs("");
        if (isRefusal(problem, pb.ErrorCode.NAME_TAKEN)) setTaken(name);
        throw problem;
      },
    );
    if (linkedCode) replaceRoute();
  }
  return (
    <Splash party={party} event={event}>
      {!party && session.greeting?.club?.welcome && (
        <p class="club-welcome">{session.greeting.club.welcome}</p>
      )}
      <Form
        action={event?.action ?? (invited || toParty ? t.account.enterAndSit : t.account.enter)}
        onSubmit={enter}
      >
        <label>
          {t.account.askName}
          <input
            name="name"
            maxLength={64}
            autocomplete="nickname"
            enterKeyHint="go"
            required={named}
            pattern={named ? ".*\\S.*" : undefined}
            placeholder={named ? t.party.realName : t.account.anyName}
          />
        </label>
        {taken && named && <p class="faint">{t.party.taken(taken)}</p>}
        {toParty && invitation?.needsDoorCode && !linked("code") && <DoorCodeField />}
        {(linkedCode || needsInvitation()) && (
          <label key={linkedCode}>
            {t.account.invitation}
            <input
              name="invitation"
              maxLength={64}
              autocomplete="off"
              autocapitalize="off"
              defaultValue={linkedCode}
            />
          </label>
        )}
      </Form>
      {taken && !named && <p class="faint">{t.account.takenAdvice}</p>}
      <footer class="row">
        <Link to={["login"]} look="button quiet">
          {t.account.haveAccount}
        </Link>
        <LanguageButton look="quiet" />
      </footer>
    </Splash>
  );
}
