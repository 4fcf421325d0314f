import type { CandidateResult, CheckResponse, VerifyReport, VerifyResponse } from "../../index.js";
import type { Style } from "./generated/stateless.js";
import { askRust } from "./stateless.js";

export function baselineLine(errorCount: number): string {
  return `baseline errors=${errorCount}`;
}

export function renderCompact(
  result: CandidateResult | CheckResponse,
  { base = process.cwd() }: { base?: string } = {},
): string {
  const one = (candidate: CandidateResult): string => askRust("compact", [candidate, { base }]);
  return "results" in result
    ? [baselineLine(result.baseline.errorCount), ...result.results.map(one)].join("\n")
    : one(result);
}

export function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR === undefined ? Boolean(stream.isTTY) && TERM !== "dumb" : !["0", "false"].includes(FORCE_COLOR);
}

export function renderVerified(reply: VerifyReport | VerifyResponse, style: Style): string {
  if (!("results" in reply)) return askRust("verifyReport", [reply, style]);
  return reply.results.map((result) => askRust("verifiedCandidate", [result, style])).join("\n");
}
