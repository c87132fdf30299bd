// Reporting a player to the admins. The sheet outlasts the screen that opened it, since a game may begin meanwhile.
import { randomHex } from "../browser/random";
import { redraw } from "../browser/redraw";
import { ask, session } from "../client";
import { t } from "../i18n";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Sheet";
import { toast } from "../ui/toasts";

let candidates: string[] = [];

function offer(names: string[]): void {
  candidates = names;
  redraw();
}

/** Nothing if there is nobody among these but the reader. */
export function ReportButton({ names, small }: { names: string[]; small?: boolean }) {
  const others = [...new Set(names)].filter((name) => name !== session.account?.name);
  if (!others.length) return null;
  return (
    <Button
      look={small ? "quiet report" : ""}
      label={small ? t.table.reportOne(t.common.list(others)) : undefined}
      onPress={() => offer(others)}
    >
      <Icon name="flag" />
      {!small && t.table.report}
    </Button>
  );
}

export function peopleSeated(): string[] {
  return session.table?.seats.filter((seat) => !seat.bot).map((seat) => seat.name) ?? [];
}

export function ReportSheet() {
  if (!candidates.length) return null;
  async function send(field: (name: string) => string) {
    await ask({
      case: "reportPlayer",
      value: { key: randomHex(), player: field("player"), text: field("text").trim() },
    });
    offer([]);
    toast(t.table.reported);
  }
  return (
    <Sheet title={t.table.report} onClose={() => offer([])}>
      <Form action={t.table.sendReport} onSubmit={send}>
        <select name="player" aria-label={t.account.name}>
          {candidates.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        <label>
          {t.table.reportWhat}
          <input
            name="text"
            required
            autocomplete="off"
            maxLength={session.greeting?.limits?.postCharacters}
          />
        </label>
        {session.table && <p class="faint">{t.table.reportAdvice}</p>}
      </Form>
    </Sheet>
  );
}
