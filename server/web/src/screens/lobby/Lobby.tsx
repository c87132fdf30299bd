import { go } from "../../browser/router";
import { session } from "../../client";
import { clubName, needsPassword } from "../../club";
import type { Display } from "../../games/display";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { GameRules } from "../../later";
import { playWithBots, playWithPeople, type RoomEntry } from "../../seating";
import { Avatar } from "../../ui/Avatar";
import { Button } from "../../ui/Button";
import { Icon, type IconName } from "../../ui/Icon";
import { Page } from "../../ui/Page";
import { LanguageButton } from "../../ui/Preferences";
import { toast } from "../../ui/toasts";
import { KeepAccount } from "../account/KeepAccount";
import { BotLevelChoice } from "../BotLevel";
import { PartyCard } from "../party/Guest";
import { TournamentsCard } from "../tournaments";
import { Link, LinkRow } from "./Link";
import { gameTitle, RoomList, WithRooms } from "./Rooms";

export function Lobby() {
  const { account, greeting } = session;
  if (!account) return null;
  const tile = (icon: IconName, text: string, ...to: string[]) => (
    <Link to={to} look="panel tile">
      <Icon name={icon} />
      {text}
    </Link>
  );
  return (
    <div class="page lobby">
      <header class="top-bar">
        <h1 class="one-line">{clubName()}</h1>
        <LanguageButton look="quiet" />
        <Link to={["account"]} look="row grow own-account">
          <span class="for-screen-readers">{t.account.title}</span>
          <bdi class="one-line">{account.name}</bdi>
          <Avatar player={{ accountId: account.id, name: account.name }} />
        </Link>
      </header>
      <main class="page-body">
        <div class="stack">
          {greeting?.development && <p class="faint centred">{t.lobby.development}</p>}
          {greeting?.club?.welcome && <p class="panel club-welcome">{greeting.club.welcome}</p>}
          {account.admin && (
            <nav class="panel rows">
              <LinkRow to={["admin"]}>
                <Icon name="shield" />
                {t.lobby.admin}
              </LinkRow>
            </nav>
          )}
          {needsPassword() && !account.registered && (
            <nav class="panel rows">
              <LinkRow to={["register"]}>{t.lobby.registerToPlay}</LinkRow>
            </nav>
          )}
          <KeepAccount />
          <PartyCard />
          <WithRooms>{(rooms) => <Games rooms={rooms} />}</WithRooms>
          <TournamentsCard />
          <nav class="row">
            <Link to={["puzzle", "today"]} look="button grow">
              {t.lobby.todaysPuzzle}
            </Link>
            <Link to={["puzzle", "classic"]} look="button grow">
              {t.lobby.nextPuzzle}
            </Link>
          </nav>
          <nav class="tiles">
            {tile("plus", t.lobby.openPrivate, "private")}
            {tile("code", t.lobby.joinByCode, "code")}
            {tile("chat", t.records.board, "board")}
            {tile("podium", t.records.leaders, "leaders")}
            {tile("list", t.records.results, "results")}
            {tile("medal", t.records.ownProfile, "player", account.name)}
          </nav>
        </div>
      </main>
    </div>
  );
}

function Games({ rooms }: { rooms: RoomEntry[] }) {
  const parties = rooms.filter(({ room }) => room.party);
  return (
    <>
      {parties.length > 0 && (
        <>
          <h2>{t.lobby.party}</h2>
          <RoomList rooms={parties} />
        </>
      )}
      <div class="game-cards">
        {Object.entries(DISPLAYS).map(([game, display]) => {
          const own = rooms.filter(({ room }) => room.game === game);
          return own.length > 0 && <GameCard key={game} game={game} display={display} rooms={own} />;
        })}
      </div>
      {rooms.some(({ room }) => room.botsAllowed && DISPLAYS[room.game]?.ofSkill) && <BotLevelChoice />}
    </>
  );
}

function GameCard({ game, display, rooms }: { game: string; display: Display; rooms: RoomEntry[] }) {
  const { title, tagline } = display.text();
  async function withPeople() {
    if (await playWithPeople(game, rooms)) return;
    toast(t.lobby.noSeat);
    go("rooms", game);
  }
  return (
    <section class="game-card" aria-label={title}>
      <div class="row">
        <div class="grow">
          <h2>{title}</h2>
          <p>{tagline}</p>
        </div>
        <div class="game-emblem">
          <display.Emblem />
        </div>
      </div>
      <div class="row">
        <Button look="gold grow" onPress={withPeople}>
          {t.lobby.withPeople}
        </Button>
        <Button look="grow" onPress={() => playWithBots(game, rooms)}>
          {t.lobby.withBots}
        </Button>
      </div>
      <footer class="row">
        <p class="grow">{t.lobby.people(rooms.reduce((sum, { players }) => sum + players, 0))}</p>
        <Link to={["rooms", game]} look="button quiet">
          {t.lobby.rooms}
        </Link>
        {display.ofSkill && (
          <Link to={["puzzle", game]} look="button quiet">
            {t.lobby.puzzles}
          </Link>
        )}
        <Link to={["rules", game]} look="button quiet">
          {t.table.rules}
        </Link>
      </footer>
    </section>
  );
}

export function Rules({ id }: { id: string }) {
  return (
    <Page title={`${gameTitle(id)} · ${t.table.rules}`}>
      {DISPLAYS[id] ? <GameRules id={id} /> : <p class="state">{t.table.unknownGame}</p>}
    </Page>
  );
}
