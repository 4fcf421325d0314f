// Takes candidates, at once or as they arrive, through the warm type check and then through the Rust gate.
import fs from "node:fs";
import type * as api from "../../index.js";
import { baselineOptions } from "./baselines.js";
import { invalid, messageOf, positiveInteger } from "./errors.js";
import { Family } from "./family.js";
import { Gate, type GateOptions, gateOptions } from "./gate.js";
import { inLanes } from "./pool/lanes.js";
import { Pool } from "./pool/pool.js";
import type { Session } from "./session.js";
import { findWideTarget } from "./target.js";
import { decodeText } from "./text.js";
import { warmOf } from "./warm.js";

export type VerifierOptions = Omit<api.VerifyCandidatesOptions, "candidates">;

/** How often a candidate is type-checked while the sources on disk change under it. */
const MOST_TRIES = 3;

interface Checked {
  /** With its ancestors. */
  candidate: api.Candidate;
  check: api.CandidateResult;
  /** The name that the gate gave the sources before the check. */
  sources: string | null;
  diskHasMoved: boolean;
}

/** A patch has several lines, so a text of one line names a file. */
function patchText(textOrFile: string | undefined): string | undefined {
  if (textOrFile === undefined) return undefined;
  if (typeof textOrFile !== "string") throw invalid("testPatch must be a patch, or the path of one");
  if (textOrFile.includes("\n")) return textOrFile;
  try {
    return decodeText(fs.readFileSync(textOrFile), "it");
  } catch (error) {
    throw invalid(`cannot read the test patch ${textOrFile}: ${messageOf(error)}`);
  }
}

/** The `CandidateSettings` of `src/gate/request.rs`, but for those that the session knows. */
function settingsOf(options: VerifierOptions): { workers: number } & Record<string, unknown> {
  const { mustPass = [], base, baseline, maxFileBytes } = options;
  if (!Array.isArray(mustPass) || mustPass.some((name) => typeof name !== "string" || name === ""))
    throw invalid("mustPass must be a list of the names of tests");
  if (baseline !== undefined && (options.testBaseline || options.protectTests))
    throw invalid(
      "a saved baseline holds no tests, so it cannot be used with --test-baseline or --protect-tests: use --base",
    );
  if (options.skipTests && (mustPass.length > 0 || options.testPatch !== undefined))
    throw invalid("--must-pass and --test-patch need the tests to run: leave out --skip-tests");
  return {
    workers: positiveInteger("workers", options.workers) ?? 1,
    testBaseline: Boolean(options.testBaseline),
    affected: Boolean(options.affected),
    protectTests: Boolean(options.protectTests),
    requireCoverage: Boolean(options.requireCoverage),
    testPatch: patchText(options.testPatch),
    maxFileBytes: positiveInteger("maxFileBytes", maxFileBytes),
    mustPass,
    base,
  };
}

function openPool(options: VerifierOptions, cwd: string): Promise<Pool> {
  const { typescript, compilerOptions, maxMemory, cache, cacheDir, signal } = options;
  const forPool = { ...baselineOptions(options), typescript, compilerOptions, maxMemory, cache, cacheDir, signal };
  return Pool.open(findWideTarget(options.project, options.workspace, cwd, options), { ...forPool, workers: 1 });
}

export class Verifier {
  private readonly family = new Family();
  private readonly gate: Gate;
  /** The caller's own session keeps its baseline, so each call on it names the one that was chosen. */
  private baseline: api.BaselineOptions;
  private sources: string | null = null;

  private constructor(
    private readonly options: VerifierOptions,
    private readonly session: Pool | Session,
    private readonly setup: { options: GateOptions; settings: { workers: number } },
  ) {
    this.baseline = session === options.session ? baselineOptions(options) : {};
    this.gate = new Gate(options.signal, warmOf(session));
  }

  static async open(given: VerifierOptions): Promise<Verifier> {
    const [options, settings] = [gateOptions(given), settingsOf(given)];
    const session = (given.session as Pool | Session | undefined) ?? (await openPool(given, options.cwd));
    const verifier = new Verifier(given, session, {
      options,
      settings: Object.assign(settings, { roots: session.roots }),
    });
    try {
      verifier.sources = await verifier.gate.ask("begin", verifier.setup);
      return verifier;
    } catch (error) {
      await verifier.close();
      throw error;
    }
  }

  /** How many candidates it tests at once. */
  get lanes(): number {
    return this.setup.settings.workers;
  }

  /** `candidates` must have been parsed. A parent may be one of an earlier call. */
  async verifyAll(candidates: api.Candidate[]): Promise<api.VerifiedCandidate[]> {
    const all = await this.typeCheck(candidates.map((candidate) => this.family.add(candidate).whole()));
    const results: api.VerifiedCandidate[] = [];
    await inLanes(this.lanes, all.entries(), async ([index, checked]) => {
      results[index] = await this.test(checked);
      this.options.onResult?.(results[index]);
    });
    return results;
  }

  private async typeCheck(candidates: api.Candidate[]): Promise<Checked[]> {
    const { forbidSuppressions, requireCoverage, maxFileBytes, signal } = this.options;
    const { sources, baseline: chosen } = this;
    this.baseline = { ...chosen, saveBaseline: undefined };
    const options = { ...chosen, forbidSuppressions, requireCoverage, maxFileBytes, signal };
    const { results, baseline } = await this.session.run(candidates, options);
    const diskHasMoved = baseline.changedFiles > 0;
    return results.map((check, at) => ({ candidate: candidates[at] as api.Candidate, check, sources, diskHasMoved }));
  }

  /** The tests must see the sources that were type-checked. Where the gate finds others, the check is done again. */
  private async test(checked: Checked, tries = 1): Promise<api.VerifiedCandidate> {
    const item = { ...checked, ...(await this.reachOf(checked)), canRetry: tries < MOST_TRIES };
    type Verdict = { result: api.VerifiedCandidate | null; sources: string | null };
    const { result, sources } = await this.gate.ask<Verdict>("candidate", { setup: this.setup, item });
    this.sources = sources ?? this.sources;
    if (result) return result;
    const [again] = await this.typeCheck([checked.candidate]);
    return this.test(again as Checked, tries + 1);
  }

  private async reachOf({ candidate, check }: Checked): Promise<object> {
    const { cwd, skipTests, skipTypecheck } = this.setup.options;
    const isTested = !skipTests && !check.error && (check.verdict === "pass" || skipTypecheck);
    if (!isTested) return {};
    return {
      reach: this.options.affected ? await this.session.reach(candidate, cwd, this.baseline) : null,
      packages: await this.session.reachedPackages(candidate, this.baseline),
    };
  }

  async close(): Promise<void> {
    this.gate.close();
    if (this.session !== this.options.session) await this.session.close();
  }
}
