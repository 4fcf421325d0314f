// Hands `verify` to the Rust gate, with the warm type check of each candidate.
import fs from "node:fs";
import path from "node:path";
import type * as api from "../../index.js";
import { addon, decode, encode } from "./addon.js";
import { baselineOptions, namesBaseline } from "./baselines.js";
import { invalid, positiveInteger } from "./errors.js";
import { exists } from "./folders.js";
import { Pool } from "./pool/pool.js";
import { validateCandidates } from "./requests.js";
import type { Session } from "./session.js";
import { findWideTarget, type Target } from "./target.js";

type Options = api.VerifyOptions & Partial<api.VerifyCandidatesOptions>;

export function verify(options: api.VerifyCandidatesOptions): Promise<api.VerifyResponse>;
export function verify(options?: api.VerifyOptions): Promise<api.VerifyReport>;
export async function verify(given: Options = {}): Promise<api.VerifyReport | api.VerifyResponse> {
  const { typecheckScript, testScript, skipTypecheck, skipTests, timeoutMs, outputLines, outputBytes, signal } = given;
  for (const [name, value] of Object.entries({ timeoutMs, outputLines, outputBytes, workers: given.workers }))
    positiveInteger(name, value);
  const named = path.resolve(given.cwd ?? ".");
  if (!exists(named)) throw invalid(`${named} does not exist: pass --cwd the folder of a package.json`);
  const cwd = fs.realpathSync.native(named).replaceAll("\\", "/");
  if (given.candidates === undefined && (given.testBaseline || given.affected)) {
    throw invalid("--test-baseline and --affected compare a candidate with the tree: pass --candidates or --patch");
  }
  if (given.candidates === undefined && (given.sameOptions || given.baseline || given.saveBaseline)) {
    throw invalid("without candidates, verify runs the scripts and has no baseline: pass --candidates, or use check");
  }
  const options = { cwd, typecheckScript, testScript, skipTypecheck, skipTests, timeoutMs, outputLines, outputBytes };
  const candidates = given.candidates === undefined ? undefined : await typeCheck(given, cwd);
  signal?.throwIfAborted();
  const gate = new (addon().Gate)();
  const cancel = (): void => gate.cancel();
  signal?.addEventListener("abort", cancel);
  const reply = await gate
    .run(encode({ options, candidates }))
    .finally(() => signal?.removeEventListener("abort", cancel));
  signal?.throwIfAborted();
  return decode(reply);
}

/** The `CandidatesRequest` of `src/gate/request.rs`. */
async function typeCheck(options: Options, cwd: string): Promise<object> {
  const {
    typescript,
    cache,
    cacheDir,
    signal,
    forbidSuppressions,
    requireCoverage = false,
    maxFileBytes,
    workers = 1,
    affected = false,
    testBaseline = false,
  } = options;
  const candidates = validateCandidates(options.candidates);
  const chosen = baselineOptions(options);
  if (namesBaseline(chosen) && testBaseline)
    throw invalid("--test-baseline runs the tests of the working tree, so it cannot be used with --base or --baseline");
  const target = (): Target => findWideTarget(options.project, options.workspace, cwd, options);
  const session =
    (options.session as Pool | Session | undefined) ??
    (await Pool.open(target(), {
      ...chosen,
      maxMemory: options.maxMemory,
      typescript,
      cache,
      cacheDir,
      signal,
      workers: 1,
    }));
  // The caller's own session keeps its baseline, so each call names the one that was chosen.
  const forCall = session === options.session ? chosen : {};
  try {
    const checkOptions = { ...forCall, forbidSuppressions, requireCoverage, maxFileBytes, signal };
    const { results } = await session.checkAll(candidates, checkOptions);
    const items = [];
    for (const [index, candidate] of candidates.entries()) {
      const check = results[index];
      const tested = affected && !check?.error && (check?.verdict === "pass" || options.skipTypecheck);
      const reach = tested ? await session.reach(candidate, cwd, { ...forCall, saveBaseline: undefined }) : null;
      items.push({ candidate, check, reach });
      signal?.throwIfAborted();
    }
    const settings = { roots: session.roots, workers, testBaseline, affected, requireCoverage, maxFileBytes };
    return { items, settings };
  } finally {
    if (session !== options.session) await session.close();
  }
}

export function allKept(reply: api.VerifyReport | api.VerifyResponse): boolean {
  return "results" in reply ? reply.results.every(({ ok }) => ok) : reply.ok;
}
