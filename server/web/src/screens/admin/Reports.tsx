import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { query } from "../../client";
import { shownName } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Choices } from "../../ui/Choices";
import type { Cursor } from "../lobby/Loaded";
import { Listing } from "../lobby/Loaded";
import { when } from "../records/wording";
import { ActButton, administer, Reason } from "./ActButton";
import { PlayerLink } from "./details";

export function Reports() {
  const words = staff.admin;
  const [state, setState] = useState("open");
  const [closings, setClosings] = useState(0);
  async function load(page: Cursor) {
    const { reports, next } = await query(
      { case: "listReports", value: { closed: state === "closed", page } },
      "reportList",
    );
    return { entries: reports, next };
  }
  return (
    <>
      <Choices chosen={state} choices={words.reportStates} onChoose={setState} />
      <Listing key={state + closings} load={load} empty={words.noReports}>
        {(report) => <Report key={report.id} report={report} onClosed={() => setClosings(closings + 1)} />}
      </Listing>
    </>
  );
}

function Report({ report, onClosed }: { report: pb.PlayerReport; onClosed(): void }) {
  const words = staff.admin;
  const { id, reporter, player, text, madeAt, roomId, chat, closedAt, closedBy, note } = report;
  return (
    <article class="stack player-report">
      <div>
        <h2>
          <PlayerLink name={player} />
        </h2>
        <p dir="auto">{text}</p>
        <p class="faint">
          {words.reportedBy}
          <PlayerLink name={reporter} /> · {when(madeAt)}
          {roomId && ` · ${roomId}`}
        </p>
      </div>
      {chat.length > 0 && (
        <ol>
          {chat.map((line, index) => (
            <li key={index} title={when(line.saidAt)}>
              <bdi class={line.name === player ? "name problem" : "name"}>{shownName(line.name)}</bdi>{" "}
              <bdi>{line.text}</bdi>
            </li>
          ))}
        </ol>
      )}
      {Number(closedAt) ? (
        <p class="faint">
          {words.closedBy}
          <bdi>{shownName(closedBy)}</bdi> · {when(closedAt)}
          {note && " · "}
          <bdi>{note}</bdi>
        </p>
      ) : (
        <ActButton
          label={words.close}
          subject={shownName(player)}
          onConfirm={(field) => administer({ case: "closeReport", value: id }, field("reason"))}
          onDone={onClosed}
        >
          <Reason label={words.note} />
        </ActButton>
      )}
    </article>
  );
}
