// The chat at the present table. It is kept apart from the screen, since a login brings it before there is one.

import type * as pb from "teahouse-client/pb";
import { onSessionEvent, session } from "../../client";

const MOST_LINES = 100;

export const chatLog = {
  /** Newest first. */
  lines: [] as pb.Chat[],
  unread: 0,
};

function add(chat: pb.Chat, isNew: boolean): void {
  if (chatLog.lines.some(({ id }) => id === chat.id)) return;
  chatLog.lines = [chat, ...chatLog.lines].slice(0, MOST_LINES);
  if (isNew && chat.accountId !== session.account?.id) chatLog.unread++;
}

export function trackChat(): void {
  onSessionEvent((event) => {
    if (event.kind === "chat") add(event.chat, true);
    if (event.kind === "leftTable") Object.assign(chatLog, { lines: [], unread: 0 });
    // A line that went to a dead connection is not marked as missed.
    if (event.kind === "loggedIn")
      for (const chat of event.welcome.chat) add(chat, chat.missed || !!session.table);
    if (event.kind === "synced")
      chatLog.lines = chatLog.lines.filter(({ tableId }) => tableId === event.table.tableId);
  });
}
