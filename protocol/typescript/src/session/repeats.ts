// Which requests may be sent again when the connection is lost before their replies.
import { REPEATS } from "../generated/repeats.js";
import type * as pb from "../pb.js";

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A rule that lists fields needs one of them. Logins are not asked about: the session repeats its own. */
export function isSafeToRepeat({ request }: pb.ClientMessage): boolean {
  const rule = REPEATS[snakeCase(request.case ?? "")] ?? false;
  if (typeof rule === "boolean") return rule;
  return Object.entries(request.value ?? {}).some(
    ([name, value]) => rule.includes(snakeCase(name)) && value.length,
  );
}
