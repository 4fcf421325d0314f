import type * as api from "../../index.js";
import { baselineOptions, namesBaseline } from "./baselines.js";
import { cacheDirOf } from "./cache.js";
import { Engine, type EngineOptions } from "./engine.js";
import { invalid, positiveInteger } from "./errors.js";
import { Family } from "./family.js";
import type { Judge, Reach, Roots } from "./generated/engine.js";
import { resultOf } from "./outcome.js";
import {
  type CandidateList,
  compilerOptionsOf,
  judgeOptions,
  PROTOCOL_VERSION,
  validateCandidate,
  validateCandidateList,
} from "./requests.js";
import { checkerChanged, type Named, type Target, targetOf } from "./target.js";
import { withProjects } from "./totals.js";
import { releaseWarm } from "./warm.js";
import { CHECK_OPTIONS, candidateWarnings, optionWarnings, SESSION_OPTIONS, withWarnings } from "./warnings.js";

/** Does `work` against the baseline that `options` name, and leaves the engine with its own. */
function against<T>(engine: Engine, options: api.BaselineOptions, work: () => T): T {
  const own = namesBaseline(options) ? engine.exportBaseline() : undefined;
  try {
    engine.applyBaselineOptions(options);
    return work();
  } finally {
    if (own) engine.call("importBaseline", own.toString());
  }
}

export class Session implements api.Session {
  readonly project: string;
  readonly #target: Target;
  readonly #engineOptions: EngineOptions;
  readonly #cacheDir: string | undefined;
  /** About the constructor's options. */
  readonly #warnings: api.Warning[];
  #engine: Engine | undefined;
  #checker: api.CheckerInfo;

  constructor(tsconfig: Named, options: api.SessionOptions = {}) {
    const chosen = baselineOptions(options);
    this.#target = targetOf(tsconfig, options);
    this.project = this.#target.project;
    this.#engineOptions = {
      typescript: options.typescript,
      compilerOptions: compilerOptionsOf(options),
      maxMemory: positiveInteger("maxMemory", options.maxMemory),
    };
    this.#cacheDir = cacheDirOf(options);
    this.#warnings = optionWarnings(options, SESSION_OPTIONS);
    this.#checker = this.#start((engine) => engine.applyBaselineOptions(chosen));
  }

  #start(setBaseline: (engine: Engine) => unknown): api.CheckerInfo {
    const engine = new Engine(this.#target, this.#engineOptions);
    try {
      engine.call("finish", [engine.begin({ index: 0, count: 1 }, this.#cacheDir)]);
      setBaseline(engine);
    } catch (error) {
      engine.close();
      throw error;
    }
    this.#engine?.close();
    this.#engine = engine;
    return engine.checker;
  }

  get #open(): Engine {
    if (!this.#engine) throw invalid("the session is closed");
    return this.#engine;
  }

  /** The engine, on the compiler that the project has now. */
  #current(): Engine {
    if (checkerChanged(this.#checker, this.#target, this.#engineOptions.typescript)) {
      const stored = this.#open.exportBaseline().toString();
      this.#checker = this.#start((engine) => engine.call("importBaseline", stored));
    }
    return this.#open;
  }

  /** The engine, up to date with the disk. */
  #synced(): Engine {
    const engine = this.#current();
    engine.sync();
    return engine;
  }

  #judge({ candidates, warnings }: CandidateList, given: api.CheckOptions): api.CheckResponse {
    const [options, chosen] = [judgeOptions(given), baselineOptions(given)];
    const shared = [...this.#warnings, ...warnings, ...optionWarnings(given, CHECK_OPTIONS)];
    const engine = this.#current();
    const requestFor = (candidate: api.Candidate): Judge => ({ candidate, options, sharing: "alone" });
    const keepsBaseline = !given.refresh && !namesBaseline(chosen) && chosen.saveBaseline === undefined;
    const only = keepsBaseline && candidates.length === 1 ? candidates[0] : undefined;
    const early = only && engine.judgeDuringSweep(requestFor(only));
    if (!early) engine.sync();
    if (given.refresh) engine.call("refresh", null);
    return against(engine, chosen, () => {
      const family = new Family();
      const judge = (candidate: api.Candidate): api.CandidateResult =>
        resultOf(early ?? engine.call("judge", requestFor(candidate)));
      const results = candidates.map((candidate) => {
        const { brief, whole, needsWhole } = family.add(candidate);
        let result = judge(brief);
        if (needsWhole(result)) result = judge(whole());
        return withWarnings(result, [...shared, ...candidateWarnings(candidate)]);
      });
      const baseline = engine.call("info", null);
      const { project, checker } = this;
      const response: api.CheckResponse = { protocolVersion: PROTOCOL_VERSION, project, checker, baseline, results };
      return withProjects(response, engine.call("projects", null));
    });
  }

  get checker(): api.CheckerInfo {
    return this.#checker;
  }

  get baseline(): api.Diagnostic[] {
    return this.#open.call("diagnostics", null);
  }

  /** For `verify`, which applies candidates itself. */
  get roots(): Roots {
    return this.#open.call("roots", null);
  }

  /** For `verify`. */
  reach(candidate: api.Candidate, cwd: string, options: api.BaselineOptions): Reach | null {
    const engine = this.#synced();
    return against(engine, baselineOptions(options), () => engine.call("reach", { candidate, cwd }));
  }

  /** For `verify`: in a workspace, the folders of the packages whose code the candidate can change. */
  reachedPackages(candidate: api.Candidate, options: api.BaselineOptions): string[] | null {
    const engine = this.#synced();
    return against(engine, baselineOptions(options), () => engine.call("reachedPackages", candidate));
  }

  checkCandidate(candidate: api.Candidate, options: api.CheckOptions = {}): api.CandidateResult {
    const { results } = this.#judge({ candidates: [validateCandidate(candidate)], warnings: [] }, options);
    return results[0] as api.CandidateResult;
  }

  checkAll(candidates: readonly api.Candidate[], options: api.CheckOptions = {}): api.CheckResponse {
    return this.#judge(validateCandidateList(candidates), options);
  }

  /** `checkAll` for candidates that have been parsed. */
  run(candidates: api.Candidate[], options: api.CheckOptions): api.CheckResponse {
    return this.#judge({ candidates, warnings: [] }, options);
  }

  baselineErrorCount(): number {
    return this.#open.call("info", null).errorCount;
  }

  fileCount(): number {
    return this.#open.call("fileCount", null);
  }

  refresh(): api.BaselineInfo {
    const engine = this.#synced();
    engine.call("refresh", null);
    return engine.call("info", null);
  }

  close(): void {
    releaseWarm(this);
    this.#engine?.close();
    this.#engine = undefined;
  }
}
