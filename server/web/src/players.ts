// The players' page. It leaves the staff's screens to the staff page, so that a guest's phone fetches less.
import { useLayoutEffect } from "preact/hooks";
import { start } from "./App";
import { STAFF_PAGE } from "./browser/router";

function ToStaffPage() {
  useLayoutEffect(() => location.replace(STAFF_PAGE + location.hash), []);
  return null;
}

const elsewhere = { Screen: ToStaffPage, withoutAccount: true, overTable: true };

start({ admin: elsewhere, inspect: elsewhere, organise: elsewhere, screen: elsewhere });
