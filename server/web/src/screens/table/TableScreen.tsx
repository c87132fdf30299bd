import { useEffect, useState } from "preact/hooks";
import { ask, ignoring, useSessionEvent } from "../../client";
import { gameOf } from "../../games";
import type { Display } from "../../games/display";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { namesIn } from "../../i18n/names";
import * as pb from "../../pb";
import { seatAt } from "../../session/snapshot";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { LanguageButton, SoundButton } from "../../ui/Preferences";
import { Sheet } from "../../ui/Sheet";
import { BetweenGames, Invitation } from "./BetweenGames";
import { Chat } from "./Chat";
import { LeaveButton } from "./LeaveButton";
import "./table.css";

export function TableScreen({ table }: { table: pb.TableSnapshot }) {
  const display = DISPLAYS[table.room?.game ?? ""];
  const ended = useJustEnded(display);
  const [view, info] = table.view ? [table.view, table.game] : [ended?.view, ended?.game];
  const title = table.code ? t.table.privateTable(table.code) : table.room?.name;
  return (
    <div class="table-screen">
      <header class="top-bar">
        <LeaveButton />
        <h1 class="grow one-line">{table.yourSeat ? title : `${t.table.watching} · ${title}`}</h1>
        <TrusteeButton table={table} />
        <Chat />
        <Menu table={table} display={display} />
      </header>
      <main class="table-body">
        {!display ? (
          <p class="panel">{t.table.unknownGame}</p>
        ) : view && info ? (
          <>
            <display.Play key={info.id} table={table} view={view} info={info} />
            <p class="for-screen-readers" aria-live="polite">
              {latestMove(display, view, info)}
            </p>
          </>
        ) : (
          <BetweenGames table={table} display={display} />
        )}
      </main>
    </div>
  );
}

/** The result of a game that ended before the player's eyes, until its last move has been seen. */
function useJustEnded(display: Display | undefined): pb.GameResult | undefined {
  const [result, setResult] = useState<pb.GameResult>();
  useSessionEvent((event) => {
    if (event.kind === "synced") setResult(undefined);
    if (event.kind !== "updated") return;
    for (const { kind } of event.update.events) {
      if (kind.case === "result" && kind.value.ending === pb.Ending.PLAYED) setResult(kind.value);
    }
  });
  useEffect(() => {
    const timer = result && setTimeout(() => setResult(undefined), display?.endingMs(result));
    return () => clearTimeout(timer);
  }, [result, display]);
  return result;
}

function latestMove(display: Display, view: pb.GameView, info: pb.GameInfo): string {
  const length = gameOf(view)?.historyLength(view);
  return length ? display.narrate(view, length - 1, namesIn(info)) : "";
}

function TrusteeButton({ table }: { table: pb.TableSnapshot }) {
  const own = seatAt(table, table.yourSeat);
  if (!own || !table.game) return null;
  const toggle = () =>
    ask({ case: "setTrustee", value: { on: !own.trustee } }).catch(ignoring(pb.ErrorCode.NO_GAME));
  return (
    <Button look={own.trustee ? "gold trustee-on" : "quiet"} onPress={toggle}>
      {own.trustee ? t.table.trusteeOff : t.table.trustee}
    </Button>
  );
}

function Menu({ table, display }: { table: pb.TableSnapshot; display: Display | undefined }) {
  const [open, setOpen] = useState<"menu" | "rules" | "invite">();
  const close = () => setOpen(undefined);
  return (
    <>
      <Button look="quiet" label={t.table.menu} onPress={() => setOpen("menu")}>
        <Icon name="menu" />
      </Button>
      {open === "menu" && (
        <Sheet title={t.table.menu} onClose={close}>
          <Button onPress={() => setOpen("rules")}>{t.table.rules}</Button>
          <Button onPress={() => setOpen("invite")}>{t.table.invite}</Button>
          <SoundButton />
          <LanguageButton />
        </Sheet>
      )}
      {open === "rules" && display && (
        <Sheet title={display.text().title} onClose={close}>
          <display.Rules />
        </Sheet>
      )}
      {open === "invite" && (
        <Sheet title={t.table.invite} onClose={close}>
          <Invitation table={table} />
        </Sheet>
      )}
    </>
  );
}
