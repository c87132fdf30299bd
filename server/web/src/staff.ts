// The staff page: all of the players' page, and the screens of admins and organisers.
import { start } from "./App";
import { replaceRoute } from "./browser/router";
import { Admin } from "./screens/admin/Admin";
import { Inspect } from "./screens/admin/Inspect";
import { Organiser } from "./screens/organiser/Organiser";
import { BigScreen } from "./screens/party/BigScreen";

if (!location.hash) replaceRoute("admin");

start({
  admin: { Screen: Admin, withoutAccount: true, overTable: true },
  inspect: { Screen: Inspect, withoutAccount: true, overTable: true },
  organise: { Screen: Organiser, overTable: true },
  screen: { Screen: BigScreen, withoutAccount: true },
});
