import { create, Interrupted, Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { CAUSES } from "../facts";
import { language, t } from ".";

const FOR_GOOD_S = 50 * 365 * 86_400;

/** Empty if it is for good, or unknown. */
export function term(seconds: bigint): string {
  return seconds > 0 && seconds < FOR_GOOD_S ? t.common.duration(Number(seconds)) : "";
}

export function explainRestriction(kind: "BANNED" | "MUTED", { seconds, reason }: pb.Restriction): string {
  return explainError(create(pb.ErrorSchema, { code: pb.ErrorCode[kind], waitSeconds: seconds, reason }));
}

/** What went wrong with a request and what to do about it, in the current language. */
export function explain(problem: unknown): string {
  if (problem instanceof Interrupted) return t.errors.interrupted;
  if (problem instanceof Refusal) return explainError(problem.error);
  console.error(problem);
  return t.common.crashed;
}

export function explainError(error: pb.Error): string {
  const template = CAUSES[pb.Cause[error.cause] as keyof typeof CAUSES]?.[language];
  const parts = { ...error, choices: error.choices.join(", ") };
  if (template) return template.replace(/\{(\w+)\}/g, (_, name: keyof pb.Error) => String(parts[name]));
  const sentence = t.errors.byCode[pb.ErrorCode[error.code] as keyof typeof t.errors.byCode];
  const visible = /^[\p{L}\p{N}\p{P}\p{S}]$/u.test(error.character);
  const point = error.character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return sentence
    ? sentence({
        needed: Number(error.needed),
        limit: error.limit,
        wait: term(error.waitSeconds),
        relief: error.relief,
        character: visible || !point ? error.character : `U+${point}`,
      }) + (error.reason && t.errors.reason(error.reason))
    : t.errors.unknown(error.code);
}
