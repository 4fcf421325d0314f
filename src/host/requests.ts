// What callers hand in, checked and put in the engine's terms.
import path from "node:path";
import type { Candidate, CheckOptions, CheckRequest, PoolCheckOptions } from "../../index.js";
import { compute, encode, wellFormed } from "./addon.js";
import { invalid, positiveInteger } from "./errors.js";

export const PROTOCOL_VERSION = 1;
export const MAX_REQUEST_BYTES = 20 * 2 ** 20;
export const MAX_CANDIDATES = 10_000;

export function validateCandidates(value: unknown): Candidate[] {
  return parseCandidates(encode(value));
}

export function parseCandidates(json: string): Candidate[] {
  return compute("parseCandidates", wellFormed(json));
}

export function parseCandidate(name: string, json: string): Candidate {
  return compute("parseCandidate", { name, text: wellFormed(json) });
}

export function validateCandidate(value: unknown): Candidate {
  return parseCandidate("candidate", encode(value));
}

/** The real path of the tsconfig that `project` names. */
export function findConfig(project: string): string {
  if (typeof project !== "string" || project === "") throw invalid("the project must be the path of a tsconfig.json");
  return compute("findConfig", path.resolve(project));
}

/** The options that the engine reads, and no others. */
export function judgeOptions(options: CheckOptions & { quickFixes?: boolean }): CheckOptions {
  const { withFixes, quickFixes, withImpact, repair, explain, full, forbidSuppressions, requireCoverage, frames } =
    options;
  const flags = {
    withFixes,
    quickFixes,
    withImpact,
    repair,
    explain,
    full,
    forbidSuppressions,
    requireCoverage,
    frames,
  };
  return {
    ...Object.fromEntries(Object.entries(flags).map(([name, value]) => [name, Boolean(value)])),
    maxFileBytes: positiveInteger("maxFileBytes", options.maxFileBytes),
  };
}

/** The body of an HTTP or MCP request. */
export function parseRequest(
  json: string,
  maxCandidates: number,
): { candidates: Candidate[]; options: PoolCheckOptions } {
  const parsed = compute<CheckRequest>("parseRequest", wellFormed(json));
  const request = Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== null)) as CheckRequest;
  const { candidates, fixes, impact, parallel, workers, ...same } = request;
  if (candidates.length > maxCandidates) {
    const message = `the request has ${candidates.length} candidates, over the limit of ${maxCandidates}: raise --max-candidates`;
    throw Object.assign(invalid(message), { code: "too_large" });
  }
  return {
    candidates,
    options: { ...same, withFixes: fixes, withImpact: impact, workers: parallel === false ? 1 : workers },
  };
}
