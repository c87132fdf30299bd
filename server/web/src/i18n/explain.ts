import * as pb from "../pb";
import { Interrupted, Refusal } from "../session/events";
import { t } from ".";

const FOR_GOOD_S = 50 * 365 * 86_400;

/** What went wrong with a request and what to do about it, in the current language. */
export function explain(problem: unknown): string {
  if (problem instanceof Interrupted) return t.errors.interrupted;
  if (problem instanceof Refusal) return explainError(problem.error);
  console.error(problem);
  return t.common.crashed;
}

export function explainError(error: pb.Error): string {
  const sentence = t.errors.byCode[pb.ErrorCode[error.code] as keyof typeof t.errors.byCode];
  const seconds = Number(error.waitSeconds);
  const visible = /^[\p{L}\p{N}\p{P}\p{S}]$/u.test(error.character);
  const point = error.character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return sentence
    ? sentence({
        needed: Number(error.needed),
        limit: error.limit,
        wait: seconds > 0 && seconds < FOR_GOOD_S ? t.common.duration(seconds) : "",
        character: visible || !point ? error.character : `U+${point}`,
      })
    : t.errors.unknown(error.code);
}
