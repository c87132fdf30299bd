// Whose server this is, and whom it lets in.

import { Access } from "teahouse-client/pb";
import { session } from "./client";
import { t } from "./i18n";

export function clubName(): string {
  return session.greeting?.club?.name || t.common.appName;
}

export function needsInvitation(): boolean {
  return [Access.INVITED, Access.INVITED_AND_REGISTERED].some((each) => each === session.greeting?.access);
}

export function needsPassword(): boolean {
  return [Access.REGISTERED, Access.INVITED_AND_REGISTERED].some((each) => each === session.greeting?.access);
}
