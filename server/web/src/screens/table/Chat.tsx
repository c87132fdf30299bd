import { useEffect, useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { ask, session, useSessionEvent } from "../../client";
import { t } from "../../i18n";
import { erasedNames } from "../../i18n/names";
import { AdminMark } from "../../ui/AdminMark";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { LineForm } from "../../ui/LineForm";
import { Sheet } from "../../ui/Sheet";
import { peopleSeated, ReportButton } from "../Report";
import { chatLog } from "./chatLog";

const BUBBLE_MS = 4000;

/** The button in the top bar, the latest line as a bubble, and the conversation. */
export function Chat() {
  const [bubble, setBubble] = useState<pb.Chat>();
  const [open, setOpen] = useState(false);
  useSessionEvent((event) => event.kind === "chat" && setBubble(event.chat));
  if (open) chatLog.unread = 0;

  const lines = chatLog.lines.filter(({ accountId }) => !erasedNames.has(accountId));
  const unread = Math.min(chatLog.unread, lines.length);
  useEffect(() => {
    const timer = bubble && setTimeout(() => setBubble(undefined), BUBBLE_MS);
    return () => clearTimeout(timer);
  }, [bubble]);

  const say = (text: string) => ask({ case: "say", value: { text } });
  return (
    <>
      <Button
        look="quiet"
        label={unread ? t.table.chatUnread(unread) : t.table.chat}
        onPress={() => setOpen(true)}
      >
        <Icon name="chat" />
        {unread > 0 && <span class="unread">{Math.min(unread, 99)}</span>}
      </Button>
      {bubble && !open && (
        <p class="chat-bubble one-line" role="status">
          <AdminMark shown={bubble.admin} />
          <b>{bubble.name}</b> {bubble.text}
        </p>
      )}
      {open && (
        <Sheet title={t.table.chat} onClose={() => setOpen(false)}>
          <ol class="chat-lines panel" aria-live="polite">
            {lines.length === 0 && <li class="faint">{t.table.chatEmpty}</li>}
            {lines.map(({ id, name, text, admin }) => (
              <li key={String(id)}>
                <AdminMark shown={admin} />
                <b>
                  <bdi>{name}</bdi>
                </b>{" "}
                <bdi>{text}</bdi>
              </li>
            ))}
          </ol>
          <LineForm
            action={t.table.send}
            prompt={t.table.chatPlaceholder}
            maxLength={session.greeting?.limits?.chatCharacters}
            onSend={say}
          />
          <div class="row quick-phrases">
            {t.table.quickPhrases.map((phrase) => (
              <Button key={phrase} onPress={() => say(phrase).then(() => setOpen(false))}>
                {phrase}
              </Button>
            ))}
            <ReportButton names={[...lines.map(({ name }) => name), ...peopleSeated()]} />
          </div>
        </Sheet>
      )}
    </>
  );
}
