import { useEffect, useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { query } from "../../client";
import { staff } from "../../i18n/staff";
import { Link } from "../lobby/Link";
import { Loaded } from "../lobby/Loaded";
import { when } from "../records/wording";

const load = () => query({ case: "getHealth", value: {} }, "health");

export function Health() {
  const words = staff.admin.health;
  return (
    <Loaded load={load}>
      {(health) => (
        <section class="panel stack">
          {health.problems.length === 0 && <p>{words.fine}</p>}
          {health.problems.map((problem) => (
            <p class="problem" key={problem}>
              {words.problems[pb.Health_Problem[problem] ?? ""]}
              {problem === pb.Health_Problem.BACKUP_FAILED && <code> {health.backupFailure}</code>}
            </p>
          ))}
          <dl class="health">
            {facts(health).map(([name, value]) => (
              <div key={name}>
                <dt class="faint">{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
    </Loaded>
  );
}

/** For the other tabs, since nobody opens this one unprompted. */
export function HealthAlert() {
  const [problems, setProblems] = useState(0);
  useEffect(() => {
    load().then(
      (health) => setProblems(health.problems.length),
      () => {}, // the tab beneath says why
    );
  }, []);
  return problems > 0 ? (
    <Link to={["admin", "server"]} look="panel problem">
      {staff.admin.health.alert}
    </Link>
  ) : null;
}

function facts(health: pb.Health): [string, string][] {
  const words = staff.admin.health;
  const [database, free] = [Number(health.databaseBytes), Number(health.diskFreeBytes)];
  const lastBackup = Number(health.backedUpAt) ? when(health.backedUpAt) : words.noneYet;
  const expiry = new Date(1000 * Number(health.certificateExpiresAt));
  const byProxy = location.protocol === "https:" ? words.byProxy : words.unencrypted;
  return [
    [words.version, health.version],
    [words.started, when(health.startedAt)],
    [words.disk, database ? words.room(size(free), size(database)) : words.onPostgres],
    [words.backup, health.backsUp ? lastBackup : database ? words.off : words.onPostgres],
    [words.certificate, expiry.getTime() ? words.until(expiry.toISOString().slice(0, 10)) : byProxy],
    [words.faults, String(health.faults)],
  ];
}

function size(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
