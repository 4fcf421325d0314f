import type * as api from "../../index.js";
import { compilerChanged } from "./checkers/locate.js";
import { Engine } from "./engine.js";
import { invalid } from "./errors.js";
import type { Reach, Roots } from "./generated/engine.js";
import { resultOf } from "./outcome.js";
import {
  type CandidateList,
  findConfig,
  judgeOptions,
  PROTOCOL_VERSION,
  validateCandidate,
  validateCandidateList,
} from "./requests.js";
import { CHECK_OPTIONS, candidateWarnings, optionWarnings, SESSION_OPTIONS, withWarnings } from "./warnings.js";

export class Session implements api.Session {
  readonly project: string;
  readonly #typescript: string | undefined;
  /** About the constructor's options. */
  readonly #warnings: api.Warning[];
  #engine: Engine | undefined;
  #checker: api.CheckerInfo;

  constructor(tsconfig: string, options: api.SessionOptions = {}) {
    const { typescript, base } = options;
    this.project = findConfig(tsconfig);
    this.#typescript = typescript;
    this.#warnings = optionWarnings(options, SESSION_OPTIONS);
    this.#checker = this.#start((engine) => {
      if (base !== undefined) engine.call("useCommit", base);
    });
  }

  #start(setBaseline: (engine: Engine) => unknown): api.CheckerInfo {
    const engine = new Engine(this.project, this.#typescript);
    try {
      engine.call("finish", [engine.begin({ index: 0, count: 1 })]);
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
  #synced(): Engine {
    if (compilerChanged(this.#checker, this.project, this.#typescript)) {
      const stored = this.#open.exportBaseline().toString();
      this.#checker = this.#start((engine) => engine.call("importBaseline", stored));
    }
    this.#open.sync();
    return this.#open;
  }

  #judge({ candidates, warnings }: CandidateList, given: api.CheckOptions): api.CandidateResult[] {
    const options = judgeOptions(given);
    const shared = [...this.#warnings, ...warnings, ...optionWarnings(given, CHECK_OPTIONS)];
    const engine = this.#synced();
    if (given.refresh) engine.call("refresh", null);
    return candidates.map((candidate) => {
      const result = resultOf(engine.call("judge", { candidate, options, sharing: "alone" }));
      return withWarnings(result, [...shared, ...candidateWarnings(candidate)]);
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
  reach(candidate: api.Candidate, cwd: string): Reach | null {
    return this.#synced().call("reach", { candidate, cwd });
  }

  checkCandidate(candidate: api.Candidate, options: api.CheckOptions = {}): api.CandidateResult {
    return this.#judge({ candidates: [validateCandidate(candidate)], warnings: [] }, options)[0] as api.CandidateResult;
  }

  checkAll(candidates: readonly api.Candidate[], options: api.CheckOptions = {}): api.CheckResponse {
    const results = this.#judge(validateCandidateList(candidates), options);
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
    const engine = this.#synced();
    engine.call("refresh", null);
    return engine.call("info", null);
  }

  close(): void {
    this.#engine?.close();
    this.#engine = undefined;
  }
}
