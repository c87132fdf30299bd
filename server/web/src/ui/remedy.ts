// Refusals that the player can put right on the spot: by registering, or by claiming relief (救济金).

import { Refusal } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { redraw } from "../browser/redraw";

export let remediable: { error: pb.Error; retry(): unknown } | undefined;

/** False if it has no remedy, and so is the caller's to explain. */
export function offerRemedy(problem: unknown, retry: () => unknown): boolean {
  if (!(problem instanceof Refusal)) return false;
  const { error } = problem;
  if (error.code !== pb.ErrorCode.REGISTRATION_NEEDED && !error.relief) return false;
  remediable = { error, retry };
  redraw();
  return true;
}

export function dismissRemedy(): void {
  remediable = undefined;
  redraw();
}
