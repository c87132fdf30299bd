import { useRef, useState } from "preact/hooks";
import { replaceRoute } from "../../browser/router";
import { DISPLAYS } from "../../games/displays";
import { t } from "../../i18n";
import { type RoomEntry, sit, watch } from "../../seating";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { gameTitle, WithRooms } from "./Rooms";

const STAKES = [1, 2, 5, 10, 100];
const TURN_SECONDS = [30, 15, 60, 120, 600];

export function OpenPrivate() {
  return (
    <Page title={t.lobby.openPrivate}>
      <p class="faint">{t.lobby.privateAdvice}</p>
      <WithRooms>{(rooms) => <Settings rooms={rooms} />}</WithRooms>
    </Page>
  );
}

function Settings({ rooms }: { rooms: RoomEntry[] }) {
  const games = Object.keys(DISPLAYS);
  const [game, setGame] = useState(games[0] ?? "");
  // A game that waits for every seat has a stake; one that anybody begins can take latecomers instead.
  const takesLatecomers = rooms.some(({ room }) => room.game === game && !room.startsWhenReady);
  async function open(field: (name: string) => string) {
    const value = {
      game,
      seats: Number(field("seats")),
      stake: Number(field("stake")),
      turnMs: 1000 * Number(field("turn")),
      lateJoin: field("late") !== "",
    };
    await sit({ case: "openPrivate", value });
    replaceRoute();
  }
  return (
    <Form action={t.lobby.open} onSubmit={open}>
      <label>
        {t.lobby.game}
        <select onChange={({ currentTarget }) => setGame(currentTarget.value)}>
          {games.map((each) => (
            <option key={each} value={each}>
              {gameTitle(each)}
            </option>
          ))}
        </select>
      </label>
      <Choice key={game} name="seats" label={t.lobby.seats} values={DISPLAYS[game]?.seatChoices ?? []} />
      <Choice name="turn" label={t.lobby.turnTime} values={TURN_SECONDS} show={t.common.duration} />
      {takesLatecomers ? (
        <label class="row">
          <input type="checkbox" name="late" />
          {t.lobby.lateJoin}
        </label>
      ) : (
        <Choice name="stake" label={t.lobby.stake} values={STAKES} />
      )}
    </Form>
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  /** The usual one first. */
  values: number[];
  show?(value: number): string;
}

function Choice({ name, label, values, show = String }: ChoiceProps) {
  const [chosen, choose] = useState(values[0]);
  return (
    <label>
      {label}
      <select
        name={name}
        value={chosen}
        onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
      >
        {[...values]
          .sort((a, b) => a - b)
          .map((value) => (
            <option key={value} value={value}>
              {show(value)}
            </option>
          ))}
      </select>
    </label>
  );
}

export function JoinByCode() {
  const input = useRef<HTMLInputElement>(null);
  async function enter(how: typeof watch) {
    // People add spaces and hyphens, type full-width letters, or paste the whole link.
    const typed = input.current?.value.normalize("NFKC") ?? "";
    await how({ case: "code", value: typed.replace(/^.*\/|\?.*|[^a-z\d]/gi, "") });
    replaceRoute();
  }
  return (
    <Page title={t.lobby.joinByCode}>
      <Form action={t.lobby.sit} onSubmit={() => enter(sit)}>
        <label>
          {t.lobby.codeAdvice}
          <input
            ref={input}
            class="code-input"
            required
            maxLength={300}
            autocomplete="off"
            autocapitalize="characters"
            spellcheck={false}
          />
        </label>
      </Form>
      <Button onPress={() => input.current?.reportValidity() && enter(watch)}>{t.lobby.watch}</Button>
    </Page>
  );
}
