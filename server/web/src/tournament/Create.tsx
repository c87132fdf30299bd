// The list of one's own and the listed tournaments, and the form for a new one.
import { useState } from "preact/hooks";
import { randomHex } from "../browser/random";
import { go } from "../browser/router";
import { query, session } from "../client";
import { TOURNAMENT } from "../facts";
import { DISPLAYS } from "../games/displays";
import { t } from "../i18n";
import { Loaded } from "../screens/lobby/Loaded";
import { listTournaments, tournamentRow } from "../screens/tournaments";
import { Choices } from "../ui/Choices";
import { Form } from "../ui/Form";
import { Page } from "../ui/Page";
import { words } from "./words";

export function Tournaments() {
  return (
    <Page title={t.lobby.tournaments}>
      <p>{words().about}</p>
      <Loaded load={listTournaments}>
        {({ entries }) => entries.length > 0 && <nav class="panel rows">{entries.map(tournamentRow)}</nav>}
      </Loaded>
      <section class="panel stack">
        <h2>{words().create}</h2>
        <Create />
      </section>
    </Page>
  );
}

function Create() {
  const w = words();
  const [key] = useState(randomHex);
  const [start, setStart] = useState("button");
  const games = Object.entries(DISPLAYS)
    .filter(([, display]) => display.ofSkill)
    .flatMap(([game, display]) =>
      display.seatChoices.map((seats) => ({ game, seats, title: display.text().title })),
    )
    .sort((a, b) => a.game.localeCompare(b.game));
  async function create(field: (name: string) => string) {
    const { game, seats } = games[Number(field("game"))] ?? {};
    const setup = {
      name: field("name"),
      game,
      seats,
      rounds: Number(field("rounds")),
      deals: Number(field("deals")),
      turnSeconds: Number(field("turn_seconds")),
      dealSeconds: 60 * Number(field("deal_seconds")),
      breakSeconds: Number(field("break_seconds")),
      startsAt: BigInt(start === "time" ? Math.max(1, Math.round(Date.parse(field("starts")) / 1000)) : 0),
      botsAllowed: field("bots") !== "",
      listed: field("listed") !== "",
    };
    go("tournament", (await query({ case: "createTournament", value: { key, setup } }, "tournament")).code);
  }
  return (
    <Form action={w.create} onSubmit={create}>
      <label>
        {w.name}
        <input name="name" required maxLength={TOURNAMENT.longest_name} autocomplete="off" />
      </label>
      <label>
        {w.game}
        <select name="game">
          {games.map(({ title, seats }, place) => (
            <option key={place} value={place}>
              {w.withSeats(title, seats)}
            </option>
          ))}
        </select>
      </label>
      <div class="row">
        <Setting name="rounds" label={w.rounds} />
        <Setting name="deals" label={w.deals} />
      </div>
      <Choices chosen={start} choices={w.starts} onChoose={setStart} />
      {start === "time" && (
        <label>
          {w.startsAt}
          <input name="starts" type="datetime-local" required />
        </label>
      )}
      <details
        class="more-settings"
        onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}
      >
        <summary>{w.more}</summary>
        <div class="stack">
          <Setting name="turn_seconds" label={w.turnSeconds} />
          <Setting name="deal_seconds" label={w.dealMinutes} unit={60} />
          <Setting name="break_seconds" label={w.breakSeconds} />
          <Tick name="bots" label={w.botsAllowed} />
        </div>
      </details>
      {session.account?.admin && <Tick name="listed" label={w.listed} />}
    </Form>
  );
}

function Setting({
  name,
  label,
  unit = 1,
}: {
  name: keyof typeof TOURNAMENT.settings;
  label: string;
  unit?: number;
}) {
  const { least, usual, most } = TOURNAMENT.settings[name];
  return (
    <label class="setting">
      {label}
      <input
        name={name}
        type="number"
        inputMode="numeric"
        required
        min={least / unit}
        max={most / unit}
        defaultValue={`${usual / unit}`}
      />
    </label>
  );
}

function Tick({ name, label }: { name: string; label: string }) {
  return (
    <label class="row tick">
      <input name={name} type="checkbox" />
      {label}
    </label>
  );
}
