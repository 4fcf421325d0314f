// The `unknown_field` warnings. Rust words them, and knows the fields of the protocol; the library's options are here.
import type * as api from "../../index.js";
import { askRust } from "./stateless.js";

/** The compiler holds each of these lists against `index.d.ts`. */
type Names<Options> = Record<keyof Options, true>;

const BASELINE_OPTIONS: Names<api.BaselineOptions> = {
  base: true,
  sameOptions: true,
  baseline: true,
  saveBaseline: true,
};

export const SESSION_OPTIONS: Names<api.SessionOptions> = {
  ...BASELINE_OPTIONS,
  checker: true,
  typescript: true,
  compilerOptions: true,
  workspace: true,
  maxMemory: true,
  cache: true,
  cacheDir: true,
};

export const POOL_OPTIONS: Names<api.PoolOptions> = {
  ...SESSION_OPTIONS,
  workers: true,
  timeoutMs: true,
  signal: true,
};

export const CHECK_OPTIONS: Names<api.PoolCheckOptions> = {
  ...BASELINE_OPTIONS,
  withFixes: true,
  withImpact: true,
  repair: true,
  explain: true,
  full: true,
  withFiles: true,
  failFast: true,
  forbidSuppressions: true,
  requireCoverage: true,
  frames: true,
  ends: true,
  refresh: true,
  maxFileBytes: true,
  timeoutMs: true,
  signal: true,
  workers: true,
  onResult: true,
};

export const SERVER_OPTIONS: Names<api.ServerOptions> = {
  maxRequestBytes: true,
  maxCandidates: true,
  maxQueue: true,
  maxFileBytes: true,
};

export const VERIFY_OPTIONS: Names<api.VerifyCandidatesOptions> = {
  ...SESSION_OPTIONS,
  cwd: true,
  typecheckScript: true,
  testScript: true,
  skipTypecheck: true,
  skipTests: true,
  timeoutMs: true,
  outputLines: true,
  outputBytes: true,
  signal: true,
  candidates: true,
  project: true,
  session: true,
  workers: true,
  testBaseline: true,
  affected: true,
  protectTests: true,
  testPatch: true,
  mustPass: true,
  onResult: true,
  forbidSuppressions: true,
  requireCoverage: true,
  maxFileBytes: true,
};

export function optionWarnings(options: object, known: object): api.Warning[] {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return askRust("optionWarnings", { given: given.map(([name]) => name), known: Object.keys(known) });
}

/** `candidate` must have been parsed, which resolves its aliases. */
export function candidateWarnings(candidate: api.Candidate): api.Warning[] {
  const editFields = new Set(candidate.edits?.flatMap((edit) => Object.keys(edit)));
  // Parsing drops a caller's `lineage`, so this one is the host's own.
  const fields = Object.keys(candidate).filter((name) => name !== "lineage");
  return askRust("candidateWarnings", { fields, editFields: [...editFields] });
}

export function withWarnings(result: api.CandidateResult, warnings: readonly api.Warning[]): api.CandidateResult {
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

/** A report on the working tree has no place for warnings, and is returned as it is. */
export function verifiedWithWarnings(
  reply: api.VerifyReport | api.VerifyResponse,
  warnings: readonly api.Warning[],
): api.VerifyReport | api.VerifyResponse {
  if (!("results" in reply)) return reply;
  const results = reply.results.map((result) => ({ ...result, check: withWarnings(result.check, warnings) }));
  return { ...reply, results };
}
