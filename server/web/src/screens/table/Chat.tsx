import { useEffect, useState } from "preact/hooks";
import { ask, session, useSessionEvent } from "../../client";
import { t } from "../../i18n";
import type * as pb from "../../pb";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";

const MOST_LINES = 100;
const BUBBLE_MS = 4000;

type Line = pb.Chat & { number: number };

/** The button in the top bar, the latest line as a bubble, and the conversation. */
export function Chat() {
  const [lines, setLines] = useState<Line[]>([]); // newest first
  const [bubble, setBubble] = useState<pb.Chat>();
  const [unread, setUnread] = useState(0);
  const [open, setOpen] = useState(false);
  useSessionEvent((event) => {
    if (event.kind !== "chat") return;
    setLines((old) => [{ ...event.chat, number: (old[0]?.number ?? 0) + 1 }, ...old].slice(0, MOST_LINES));
    setBubble(event.chat);
    if (!open && event.chat.name !== session.account?.name) setUnread((count) => count + 1);
  });
  useEffect(() => {
    const timer = bubble && setTimeout(() => setBubble(undefined), BUBBLE_MS);
    return () => clearTimeout(timer);
  }, [bubble]);

  const say = (text: string) => ask({ case: "say", value: { text } });
  function show() {
    setOpen(true);
    setUnread(0);
  }
  return (
    <>
      <Button look="quiet" label={unread ? t.table.chatUnread(unread) : t.table.chat} onPress={show}>
        <Icon name="chat" />
        {unread > 0 && <span class="unread">{Math.min(unread, 99)}</span>}
      </Button>
      {bubble && !open && (
        <p class="chat-bubble one-line" role="status">
          <b>{bubble.name}</b> {bubble.text}
        </p>
      )}
      {open && (
        <Sheet title={t.table.chat} onClose={() => setOpen(false)}>
          <ol class="chat-lines panel" aria-live="polite">
            {lines.length === 0 && <li class="faint">{t.table.chatEmpty}</li>}
            {lines.map(({ number, name, text }) => (
              <li key={number}>
                <b>
                  <bdi>{name}</bdi>
                </b>{" "}
                <bdi>{text}</bdi>
              </li>
            ))}
          </ol>
          <Form inline action={t.table.send} onSubmit={(field) => say(field("text").trim())}>
            <input
              name="text"
              required
              autocomplete="off"
              enterKeyHint="send"
              maxLength={session.greeting?.limits?.chatCharacters}
              placeholder={t.table.chatPlaceholder}
              aria-label={t.table.chatPlaceholder}
            />
          </Form>
          <div class="row quick-phrases">
            {t.table.quickPhrases.map((phrase) => (
              <Button key={phrase} onPress={() => say(phrase).then(() => setOpen(false))}>
                {phrase}
              </Button>
            ))}
          </div>
        </Sheet>
      )}
    </>
  );
}
