import type * as api from "../../index.js";
import { compilerChanged } from "./checkers/locate.js";
import { Engine, type Reach, type Roots } from "./engine.js";
import { invalid } from "./errors.js";
import { findConfig, judgeOptions, PROTOCOL_VERSION, validateCandidate, validateCandidates } from "./requests.js";

export class Session implements api.Session {
  readonly project: string;
  readonly #typescript: string | undefined;
  #engine: Engine | undefined;
  #checker: api.CheckerInfo;

  constructor(tsconfig: string, { typescript, base }: api.SessionOptions = {}) {
    this.project = findConfig(tsconfig);
    this.#typescript = typescript;
    this.#checker = this.#start((engine) => base === undefined || engine.call("rebaseOn", base));
  }

  #start(setBaseline: (engine: Engine) => unknown): api.CheckerInfo {
    const engine = new Engine(this.project, this.#typescript);
    try {
      engine.call("finish", [engine.begin([0, 1])]);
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

  /** The engine, up to date with the disk. */
  #fresh(refresh: boolean | undefined): Engine {
    if (compilerChanged(this.#checker, this.project, this.#typescript)) {
      const stored = this.#open.exportBaseline().toString();
      this.#checker = this.#start((engine) => engine.call("importBaseline", stored));
    }
    this.#open.sync();
    if (refresh) this.#open.call("refresh", null);
    return this.#open;
  }

  #judge(candidates: api.Candidate[], given: api.CheckOptions): api.CandidateResult[] {
    const options = judgeOptions(given);
    const engine = this.#fresh(given.refresh);
    return candidates.map(
      (candidate) => engine.call("judge", { candidate, options, sharing: "alone" }).result as api.CandidateResult,
    );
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
  reach(candidate: api.Candidate, cwd: string): Reach {
    return this.#fresh(false).call("reach", { candidate, cwd });
  }

  checkCandidate(candidate: api.Candidate, options: api.CheckOptions = {}): api.CandidateResult {
    return this.#judge([validateCandidate(candidate)], options)[0] as api.CandidateResult;
  }

  checkAll(candidates: readonly api.Candidate[], options: api.CheckOptions = {}): api.CheckResponse {
    const results = this.#judge(validateCandidates(candidates), options);
    const baseline = this.#open.call("info", null);
    return { protocolVersion: PROTOCOL_VERSION, project: this.project, checker: this.checker, baseline, results };
  }

  baselineErrorCount(): number {
    return this.#open.call("info", null).errorCount;
  }

  fileCount(): number {
    return this.#open.call("fileCount", null);
  }

  refresh(): api.BaselineInfo {
    return this.#fresh(true).call("info", null);
  }

  close(): void {
    this.#engine?.close();
    this.#engine = undefined;
  }
}
