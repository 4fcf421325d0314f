// What callers hand in, checked and put in the engine's terms.
import type { Candidate, CheckOptions, CheckRequest, PoolCheckOptions, Warning } from "../../index.js";
import { encode, wellFormed } from "./addon.js";
import { invalid, positiveInteger, VeredictoError } from "./errors.js";
import { askRust } from "./stateless.js";

export const PROTOCOL_VERSION = 1;
export const MAX_REQUEST_BYTES = 20 * 2 ** 20;
export const MAX_CANDIDATES = 10_000;

/** What is judged where a baseline is named and no candidate is given. */
export const WORKING_TREE: Candidate = { id: "working-tree", files: {} };

export interface CandidateList {
  candidates: Candidate[];
  /** About the fields beside `candidates`. They concern every result. */
  warnings: Warning[];
}

export function parseCandidates(json: string): CandidateList {
  return askRust("parseCandidates", wellFormed(json));
}

export function validateCandidateList(value: unknown): CandidateList {
  return parseCandidates(encode(value));
}

export function validateCandidates(value: unknown): Candidate[] {
  return validateCandidateList(value).candidates;
}

export function parseCandidate(name: string, json: string): Candidate {
  return askRust("parseCandidate", { name, text: wellFormed(json) });
}

/** Any text of a file is valid, and a long one takes as long to copy as to check. So its index goes to Rust in its place. */
export function validateCandidate(value: unknown): Candidate {
  const given = (value as Candidate | undefined)?.files;
  const texts: string[] = [];
  const json = JSON.stringify(value, function (this: unknown, _, part: unknown) {
    return this === given && typeof part === "string" ? String(texts.push(part) - 1) : part;
  });
  const candidate = parseCandidate("candidate", json ?? "null");
  if (texts.length === 0) return candidate;
  const files = Object.entries(candidate.files ?? {}).map(([file, index]) => [file, index && texts[Number(index)]]);
  return { ...candidate, files: Object.fromEntries(files) };
}

/** A session's `compilerOptions`, if it has any. */
export function compilerOptionsOf({ compilerOptions }: { compilerOptions?: unknown }): object | undefined {
  if (compilerOptions === undefined) return undefined;
  if (typeof compilerOptions !== "object" || compilerOptions === null || Array.isArray(compilerOptions))
    throw invalid('the compiler options must be an object as in a tsconfig, such as {"noUnusedLocals": false}');
  // They are written after the project's own, and TypeScript 7 does not let a later `null` undo a value.
  const [unset] = Object.entries(compilerOptions).find(([, value]) => value === null) ?? [];
  if (unset !== undefined)
    throw invalid(`the compiler option ${unset} cannot be null: give the value that it should have`);
  return compilerOptions;
}

const ENGINE_SWITCHES = [
  "withFixes",
  "quickFixes",
  "withImpact",
  "repair",
  "explain",
  "full",
  "withFiles",
  "failFast",
  "forbidSuppressions",
  "requireCoverage",
  "frames",
  "ends",
] as const;

/** The options that the engine reads, and no others. */
export function judgeOptions(options: CheckOptions & { quickFixes?: boolean }): CheckOptions {
  return {
    ...Object.fromEntries(ENGINE_SWITCHES.map((name) => [name, Boolean(options[name])])),
    maxFileBytes: positiveInteger("maxFileBytes", options.maxFileBytes),
  };
}

/** The body of an HTTP or MCP request. */
export function parseRequest(json: string, maxCandidates: number): CandidateList & { options: PoolCheckOptions } {
  const { request, warnings } = askRust("parseRequest", wellFormed(json));
  const given = Object.fromEntries(Object.entries(request).filter(([, value]) => value !== null)) as CheckRequest;
  const { candidates, fixes, impact, parallel, workers, ...sameInLibrary } = given;
  if (candidates.length > maxCandidates) {
    const message = `the request has ${candidates.length} candidates, over the limit of ${maxCandidates}: raise --max-candidates`;
    throw new VeredictoError("too_large", message);
  }
  const options = { ...sameInLibrary, withFixes: fixes, withImpact: impact, workers: parallel === false ? 1 : workers };
  return { candidates, warnings, options };
}
