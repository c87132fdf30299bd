import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { rememberedToken } from "../browser/login";
import { isBigScreenRoute, reloadPage, replaceRoute, route } from "../browser/router";
import { isBigScreen, session } from "../client";
import { partyTable } from "../games/bobing/offer";
import { Later, laterScreen, parts } from "../later";
import { Account } from "./account/Account";
import { DeleteAccount } from "./account/DeleteAccount";
import { LoginLink, linkedLoginCode } from "./account/LoginLink";
import { MoveAccount } from "./account/MoveAccount";
import { ChangePassword, LogIn, NewPassword, Register } from "./account/passwords";
import { Splash, Welcome } from "./account/Welcome";
import { Lobby, Rules } from "./lobby/Lobby";
import { JoinByCode, OpenPrivate } from "./lobby/privateTables";
import { Rooms, Tables } from "./lobby/Rooms";
import { SeatRefusal, useSeatLink } from "./lobby/seatLinks";
import { FollowParty, OwnPage } from "./party/Guest";
import { usePartyLink } from "./party/joining";
import { Board } from "./records/Board";
import { Leaderboards, Ledger, Results } from "./records/lists";
import { Profile } from "./records/Profile";
import { AutoStart } from "./table/AutoStart";
import { useBackButtonStays } from "./table/backButton";
import { TableScreen } from "./table/TableScreen";
import { followedCode, useOwedTournament } from "./tournaments";
import "./lobby/lobby.css";
import "./records/records.css";

interface Route {
  /** `id` is the second part of the route, or empty. It can change while the screen stays. */
  Screen: ComponentType<{ id: string }>;
  withoutAccount?: boolean;
  /** It covers the player's table until a game begins there. Any other screen waits until they leave. */
  betweenGames?: boolean;
  /** It covers the player's table even during a game. */
  overTable?: boolean;
}

export type StaffRoutes = Record<"admin" | "inspect" | "organise" | "screen", Route>;

/** By the route's first part. Links that log in or take a seat are followed, and have no screen here. */
const ROUTES = new Map<string, Route>([
  ["rooms", { Screen: Rooms }],
  ["tables", { Screen: Tables }],
  ["rules", { Screen: Rules }],
  ["private", { Screen: OpenPrivate }],
  ["code", { Screen: JoinByCode }],
  ["account", { Screen: Account }],
  ["login", { Screen: LogIn, withoutAccount: true }],
  ["register", { Screen: Register }],
  ["password", { Screen: ChangePassword }],
  ["delete", { Screen: DeleteAccount }],
  ["move", { Screen: MoveAccount }],
  ["board", { Screen: Board }],
  ["player", { Screen: Profile }],
  ["leaders", { Screen: Leaderboards }],
  ["results", { Screen: Results }],
  ["ledger", { Screen: Ledger }],
  ["game", { Screen: laterScreen("study", "game"), betweenGames: true }],
  ["review", { Screen: laterScreen("study", "review"), betweenGames: true }],
  ["practice", { Screen: laterScreen("study", "practice"), betweenGames: true }],
  ["puzzle", { Screen: laterScreen("study", "puzzle"), betweenGames: true }],
  ["party", { Screen: OwnPage }],
  ["tournaments", { Screen: laterScreen("tournament", "list") }],
  ["tournament", { Screen: laterScreen("tournament", "one"), withoutAccount: true }],
  ["standings", { Screen: laterScreen("tournament", "standings"), withoutAccount: true }],
]);

/** Chooses the screen, by the account, the table and the route. */
export function Screens({ staffRoutes }: { staffRoutes: StaffRoutes }) {
  const { account, table } = session;
  const code = linkedLoginCode();
  const seatLink = useSeatLink(account !== undefined && !code);
  const partyLink = usePartyLink(account !== undefined && !code);
  const [name = "", id = ""] = route();
  const routes = new Map([...ROUTES, ...Object.entries(staffRoutes)]);
  const { Screen, withoutAccount, betweenGames, overTable }: Route = routes.get(name) ?? { Screen: Lobby };
  const givesWay = betweenGames && !!table?.yourSeat && !!table.game && !table.status?.heldScores.length;
  useLayoutEffect(() => {
    if (givesWay) replaceRoute();
  }, [givesWay]);

  // Whether a page logs in is settled when it loads.
  const wrongKind = !code && isBigScreen !== isBigScreenRoute();
  useLayoutEffect(() => {
    if (wrongKind) reloadPage();
  }, [wrongKind]);

  function page() {
    if (wrongKind) return <Splash />;
    if (code && route()[2] === "password") return <NewPassword key={code} code={code} />;
    if (code) return <LoginLink key={code} code={code} />;
    if (table && !overTable && (!betweenGames || givesWay)) return null;
    if (!account && !withoutAccount) {
      return session.identified && rememberedToken() ? <Splash /> : <Welcome invited={seatLink} />;
    }
    return seatLink || partyLink ? <Splash /> : <Screen id={id} />;
  }
  const shown = page();
  useOwedTournament();
  const tournament = followedCode();
  useBackButtonStays(shown === null, Boolean(table?.game && table.yourSeat));
  return (
    <>
      <div hidden={shown !== null}>{table && <TableScreen key={table.tableId} table={table} />}</div>
      {betweenGames && shown && <AutoStart covered />}
      {shown}
      <SeatRefusal />
      {tournament && (
        <div hidden={!parts.tournament}>
          <Later name="tournament">{({ Follow }) => <Follow key={tournament} id={tournament} />}</Later>
        </div>
      )}
      {account && name !== "organise" && (partyTable() > 0 || (name === "party" && !partyLink)) && (
        <FollowParty key={account.id} />
      )}
    </>
  );
}
