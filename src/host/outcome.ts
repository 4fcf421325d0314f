import type { CandidateResult } from "../../index.js";
import type { Outcome } from "./generated/engine.js";

/** The result of a judging that was not asked to share its work. */
export function resultOf(outcome: Outcome): CandidateResult {
  if ("result" in outcome) return outcome.result;
  throw new Error("the engine answered with a share of the work, where a result was due");
}
