// A session in child processes. The baseline is computed once, split over the workers, and kept here as data.
import os from "node:os";
import type * as api from "../../../index.js";
import { compilerChanged, locateCompiler } from "../checkers/locate.js";
import type { Answers, Reach, Roots, Share } from "../engine.js";
import { codeOf, positiveInteger, VeredictoError } from "../errors.js";
import { findConfig, judgeOptions, PROTOCOL_VERSION, validateCandidate, validateCandidates } from "../requests.js";
import { type Batch, judge } from "./attempt.js";
import type { Baseline } from "./child.js";
import { Crew } from "./crew.js";
import type { Worker } from "./worker.js";

export interface RunOptions extends api.PoolCheckOptions {
  /** Judge against this, and not against the pool's own. */
  baseline?: Baseline;
}

export function defaultWorkers(): number {
  return Math.min(os.availableParallelism(), 4);
}

export class Pool implements api.SessionPool {
  readonly project: string;
  checker: api.CheckerInfo;
  roots!: Roots;
  private readonly crew: Crew;
  private current!: Baseline;
  private seed: Answers[] = [];
  private files = 0;
  private requests = 0;
  private slowest = 120_000;

  private constructor(
    tsconfig: string,
    private readonly options: api.PoolOptions,
  ) {
    this.project = findConfig(tsconfig);
    const { version, path } = locateCompiler(this.project, options.typescript);
    this.checker = { name: "typescript", version, path };
    positiveInteger("timeoutMs", options.timeoutMs);
    this.crew = new Crew(positiveInteger("workers", options.workers) ?? defaultWorkers(), async (worker) => {
      await this.begin(worker, null);
      await worker.call("finish", this.seed);
    });
  }

  static async open(tsconfig: string, options: api.PoolOptions = {}): Promise<Pool> {
    const { signal } = options;
    signal?.throwIfAborted();
    const pool = new Pool(tsconfig, options);
    const cancel = (): void => void pool.crew.close(signal?.reason);
    signal?.addEventListener("abort", cancel);
    try {
      await pool.start();
      return pool;
    } catch (error) {
      await pool.close();
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  private begin(worker: Worker, share: Share | null): Promise<Answers> {
    return worker.call("begin", { config: this.project, typescript: this.options.typescript, share });
  }

  private async start(): Promise<void> {
    const began = performance.now();
    const workers = Array.from({ length: this.crew.size }, () => this.crew.hire());
    const parts = await Promise.all(workers.map((worker, index) => this.begin(worker, [index, workers.length])));
    for (const { roots } of await Promise.all(workers.map((worker) => worker.call("finish", parts))))
      this.roots = roots;
    this.slowest = Math.max(this.slowest, Math.ceil(10 * (performance.now() - began)));
    for (const worker of workers) this.crew.release(worker);
    this.current = await this.capture(this.options.base);
  }

  /** Counts a request, and starts new workers if the project's compiler has been upgraded. */
  private admit(): number {
    if (compilerChanged(this.checker, this.project, this.options.typescript)) {
      const { version, path } = locateCompiler(this.project, this.options.typescript);
      this.checker = { name: "typescript", version, path };
      void this.crew.dismiss(new VeredictoError("compiler_replaced", "the project's compiler was replaced"));
    }
    return ++this.requests;
  }

  /** Work that no candidate is to blame for, so that it is tried again if its worker ends. */
  private async onAnyWorker<T>(work: (worker: Worker) => Promise<T>): Promise<T> {
    this.admit();
    for (let tries = 0; ; tries++) {
      const worker = await this.crew.acquire();
      const timer = setTimeout(
        () => worker.kill(new VeredictoError("timeout", `checking the disk took over ${this.slowest} ms`)),
        this.slowest,
      );
      try {
        return await work(worker);
      } catch (error) {
        if (tries === 2 || !["checker_crashed", "compiler_replaced"].includes(codeOf(error) ?? "")) throw error;
      } finally {
        clearTimeout(timer);
        this.crew.release(worker);
      }
    }
  }

  /** The disk as it is now, or a git commit, as a baseline. The pool's own is left as it is. */
  async capture(base?: string): Promise<Baseline> {
    const { baseline, seed, files } = await this.onAnyWorker((worker) => worker.call("capture", { base }));
    [this.seed, this.files] = [[seed], files];
    return baseline;
  }

  /** Those of `files` that were in none of the programs at the last check. */
  foreign(files: string[]): Promise<string[]> {
    return this.onAnyWorker((worker) => worker.call("foreign", files));
  }

  reach(candidate: api.Candidate, cwd: string): Promise<Reach> {
    return this.onAnyWorker((worker) => worker.call("reach", { candidate, cwd }));
  }

  /** Starts a request: its candidates see one baseline, and the disk as it is from now on. */
  async request(options: RunOptions = {}): Promise<Request> {
    const { signal } = options;
    const workers = Math.min(positiveInteger("workers", options.workers) ?? this.crew.size, this.crew.size);
    const timeoutMs = positiveInteger("timeoutMs", options.timeoutMs) ?? this.options.timeoutMs ?? this.slowest;
    if (options.refresh) await this.refresh();
    const baseline = options.baseline ?? this.current;
    let info = baseline.info;
    const batch: Batch = {
      crew: this.crew,
      options: judgeOptions(options),
      baseline,
      askedAt: this.admit(),
      requestCount: () => this.requests,
      workers,
      timeoutMs,
      syncTimeoutMs: Math.max(timeoutMs, this.slowest),
      signal,
      report: (now, files) => {
        info = now;
        this.files = files ?? this.files;
      },
    };
    return {
      workers,
      judge: (candidate, fresh) =>
        untilAborted(judge(fresh ? { ...batch, askedAt: this.admit() } : batch, candidate), signal),
      response: (results) => ({
        protocolVersion: PROTOCOL_VERSION,
        project: this.project,
        checker: this.checker,
        baseline: info,
        results,
      }),
    };
  }

  /** `checkAll` for candidates that are known to be well formed. */
  async run(candidates: api.Candidate[], options: RunOptions = {}): Promise<api.CheckResponse> {
    const request = await this.request(options);
    const results: api.CandidateResult[] = [];
    await inLanes(request.workers, candidates.entries(), async ([index, candidate]) => {
      results[index] = await request.judge(candidate);
      options.onResult?.(results[index]);
    });
    return request.response(results);
  }

  get baseline(): api.Diagnostic[] {
    return this.current.diagnostics;
  }

  async checkCandidate(candidate: api.Candidate, options?: api.PoolCheckOptions): Promise<api.CandidateResult> {
    return (await this.run([validateCandidate(candidate)], options)).results[0] as api.CandidateResult;
  }

  async checkAll(candidates: readonly api.Candidate[], options?: api.PoolCheckOptions): Promise<api.CheckResponse> {
    return this.run(validateCandidates(candidates), options);
  }

  async baselineErrorCount(): Promise<number> {
    return this.current.info.errorCount;
  }

  async fileCount(): Promise<number> {
    return this.files;
  }

  async refresh(): Promise<api.BaselineInfo> {
    this.current = await this.capture();
    return this.current.info;
  }

  close(): Promise<void> {
    return this.crew.close();
  }
}

export interface Request {
  workers: number;
  /** With `fresh`, the disk is looked at again: the candidate arrived after the request began. */
  judge(candidate: api.Candidate, fresh?: boolean): Promise<api.CandidateResult>;
  response(results: api.CandidateResult[]): api.CheckResponse;
}

/** Runs `work` on each item, `count` at a time. After a failure it takes no more, and lets those under way finish. */
export async function inLanes<T>(
  count: number,
  items: Iterator<T> | AsyncIterator<T>,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    for (let next = await items.next(); !next.done && failures.length === 0; next = await items.next())
      await work(next.value);
  };
  await Promise.all(Array.from({ length: count }, () => lane().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function checkAllParallel(
  tsconfig: string,
  given: readonly api.Candidate[],
  options: api.PoolOptions & api.PoolCheckOptions = {},
): Promise<api.CheckResponse> {
  const candidates = validateCandidates(given);
  const pool = await Pool.open(tsconfig, options);
  try {
    return await pool.run(candidates, options);
  } finally {
    await pool.close();
  }
}
