import { useState } from "preact/hooks";
import { type Receipt, receiptOf, verify } from "teahouse-client/internal/session/receipts";
import type * as pb from "teahouse-client/pb";
import { saveFile } from "../browser/download";
import { protobufJson } from "../browser/json";
import { receipts } from "../client";
import { t } from "../i18n";
import { Button } from "../ui/Button";

const CHECKS = ["seed", "seen", "ownBytes", "draw"] as const;

export function DrawCheck({ result }: { result: pb.GameResult }) {
  const [receipt] = useState(() => receiptOf(receipts(), result));
  const [verdict] = useState(() => verify(result, receipt).checks);
  const outcomes = CHECKS.map((check) => verdict[check]);
  const failed = outcomes.includes(false);
  const { verdicts } = t.records;
  const passed = outcomes.every(Boolean) ? verdicts.passed : verdicts.partly;
  const file = `teahouse-${result.game?.id}.json`;
  return (
    <section class="panel stack">
      <h3>{t.records.checkDraw}</h3>
      <b class={failed ? "problem" : "busy"}>
        {failed ? verdicts.failed : result.game?.scripted ? verdicts.scripted : passed}
      </b>
      <ul>
        {CHECKS.map((check) => {
          const outcome = verdict[check];
          return (
            <li key={check} class={outcome === undefined ? "faint" : outcome ? "" : "problem"}>
              {outcome === undefined ? t.records.unchecked : outcome ? "✓ " : "✗ "}
              {t.records.checks[check]}
            </li>
          );
        })}
      </ul>
      <p class="faint">
        {t.records.notIndependent} <code>teahouse verify {file}</code>
      </p>
      <Button onPress={() => download(file, result, receipt)}>{t.records.download}</Button>
    </section>
  );
}

/** The record that `teahouse verify` reads. */
function download(file: string, result: pb.GameResult, receipt: Receipt | undefined): void {
  const record = {
    result: protobufJson(result),
    receipt: receipt
      ? {
          seedHash: receipt.seedHash,
          seat: receipt.seat,
          entropy: receipt.taken ? receipt.entropy : "",
          drawerBefore: receipt.drawerBefore,
        }
      : null,
  };
  saveFile(file, JSON.stringify(record), "application/json");
}
