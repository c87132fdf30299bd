// A tournament's link: the way in, the wait, the standings, and the results afterwards.
import { useEffect } from "preact/hooks";
import { rememberedToken } from "../browser/login";
import { href } from "../browser/router";
import { session } from "../client";
import { t } from "../i18n";
import { explain } from "../i18n/explain";
import { shownName } from "../i18n/names";
import { Splash, Welcome } from "../screens/account/Welcome";
import { Button, useAction } from "../ui/Button";
import { Page } from "../ui/Page";
import { ShareLink } from "../ui/ShareLink";
import { toast } from "../ui/toasts";
import { Comparison } from "./Comparison";
import { Confirm } from "./Confirm";
import { exportDeals, exportStandings } from "./export";
import {
  enter,
  followed,
  isOver,
  linkOf,
  mayDirect,
  ownEntry,
  Phase,
  Status,
  type Tournament,
  takesEntries,
  withdraw,
} from "./following";
import { Organiser } from "./Organiser";
import { Podium, positionText, ranked, Standings, stateText, summary } from "./Standings";
import { words } from "./words";

/** The tournament at whose door the visitor was asked for a name. Giving one enters it. */
let knockedAt = "";

export function TournamentPage() {
  const { tournament, problem } = followed;
  const { account } = session;
  const { run } = useAction();
  const comesIn = account !== undefined && tournament !== undefined && knockedAt === tournament.code;
  useEffect(() => {
    if (!comesIn) return;
    knockedAt = "";
    if (account.id !== tournament.organiserId) run(() => enter(tournament.code));
  }, [comesIn]);
  if (!tournament) {
    return (
      <Page title={t.lobby.tournaments}>
        <p class={problem ? "state" : "state loading"} role="status">
          {problem ? explain(problem) : t.common.loading}
        </p>
      </Page>
    );
  }
  if (!account && session.identified && rememberedToken()) return <Splash />;
  if (!account && takesEntries(tournament)) {
    knockedAt = tournament.code;
    return (
      <Welcome event={{ name: tournament.setup.name, about: summary(tournament), action: words().enter }} />
    );
  }
  return (
    <Page title={tournament.setup.name}>
      <Overview tournament={tournament} />
    </Page>
  );
}

export function Overview({ tournament }: { tournament: Tournament }) {
  const w = words();
  const { code, lastDeal, progress, organiser } = tournament;
  const own = ownEntry(tournament);
  const waiting = progress.phase === Phase.WAITING;
  return (
    <>
      <section class="panel stack centred">
        <h2 role="status">{stateText(tournament)}</h2>
        {!waiting && !isOver(tournament) && <b>{positionText(tournament)}</b>}
        <p class="faint">
          {summary(tournament)} · <bdi>{w.organisedBy(shownName(organiser))}</bdi>
        </p>
        {isOver(tournament) && (lastDeal ? <Podium tournament={tournament} /> : <p>{w.neverPlayed}</p>)}
        {own?.place ? <b>{w.ownPlace(own.place, ranked(tournament).length)}</b> : null}
        {!isOver(tournament) && !session.table && <NextStep tournament={tournament} />}
      </section>
      {mayDirect(tournament) && <Organiser tournament={tournament} />}
      {waiting && <Invitation tournament={tournament} />}
      <Standings tournament={tournament} />
      <Comparison tournament={tournament} />
      {!waiting && takesEntries(tournament) && <Invitation tournament={tournament} />}
      {waiting && <p class="faint">{w.about}</p>}
      {lastDeal && (
        <div class="row">
          <Button look="grow" onPress={() => exportStandings(tournament)}>
            {w.standingsCsv}
          </Button>
          <Button look="grow" onPress={() => exportDeals(tournament)}>
            {w.dealsCsv}
          </Button>
        </div>
      )}
      <a class="button" href={href("standings", code)} target="_blank" rel="noopener">
        {w.bigScreen}
      </a>
      {own?.status === Status.ENTERED && !isOver(tournament) && (
        <Confirm
          look="quiet"
          action={w.withdraw}
          question={waiting ? w.withdrawEarly : w.withdrawQuestion}
          onConfirm={() => withdraw(code)}
        />
      )}
    </>
  );
}

function Invitation({ tournament }: { tournament: Tournament }) {
  return (
    <section class="panel stack">
      <h3>{words().invite}</h3>
      <ShareLink url={linkOf(tournament)} />
    </section>
  );
}

/** For someone who has no seat. */
function NextStep({ tournament }: { tournament: Tournament }) {
  const w = words();
  const own = ownEntry(tournament);
  const waiting = tournament.progress.phase === Phase.WAITING;
  const button = (text: string, then?: () => void) => (
    <Button look="gold" onPress={() => enter(tournament.code).then(then)}>
      {text}
    </Button>
  );
  if (!own) return takesEntries(tournament) ? button(waiting ? w.enter : w.enterLate) : <p>{w.closed}</p>;
  if (own.status !== Status.ENTERED) {
    return (
      <>
        <p>{w.ownOut[own.status - Status.WITHDRAWN]}</p>
        {own.status !== Status.ASKING && button(w.askBack)}
      </>
    );
  }
  if (!own.table) return <p>{waiting ? w.entered : w.enteredLate}</p>;
  return (
    <>
      <p>{w.leftSeat}</p>
      {button(w.takeSeatBack, () => session.table || toast(w.seatedNextDeal))}
    </>
  );
}
