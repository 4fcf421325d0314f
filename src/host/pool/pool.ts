// A session in child processes. The baseline is computed once, split over the workers, and kept here as data.
import os from "node:os";
import type * as api from "../../../index.js";
import { baselineOptions, namesBaseline, withoutBaselineOptions } from "../baselines.js";
import { cacheDirOf } from "../cache.js";
import { codeOf, positiveInteger, thrown, VeredictoError } from "../errors.js";
import { Family } from "../family.js";
import type { Answers, Reach, Roots, Share } from "../generated/engine.js";
import {
  compilerOptionsOf,
  judgeOptions,
  PROTOCOL_VERSION,
  validateCandidate,
  validateCandidateList,
} from "../requests.js";
import { askRust } from "../stateless.js";
import { checkerChanged, checkerOf, type Named, type Target, targetOf } from "../target.js";
import { unionOf, withProjects } from "../totals.js";
import { releaseWarm } from "../warm.js";
import { CHECK_OPTIONS, candidateWarnings, optionWarnings, POOL_OPTIONS, withWarnings } from "../warnings.js";
import { type Batch, judge } from "./attempt.js";
import type { Baseline, Extent, Operations, Project } from "./child.js";
import { Deadlines, watchStart } from "./deadlines.js";
import { inLanes } from "./lanes.js";
import type { Worker } from "./worker.js";
import { Workers } from "./workers.js";

export interface OpenOptions extends api.PoolOptions {
  /** Bounds the start as `timeoutMs` does, without becoming the default for candidates. */
  startTimeoutMs?: number;
  /** Every result of the pool carries these. */
  warnings?: api.Warning[];
}

export interface RunOptions extends api.PoolCheckOptions {
  /** Judge against this, and not against the pool's own. */
  against?: Baseline;
  /** Leave out the fixes that take seconds to find. */
  quickFixes?: boolean;
  /** Every result of the request carries these. */
  warnings?: api.Warning[];
}

/** When a candidate arrived. One that came `later` than its request needs another look at the disk. */
export type Arrival = "withRequest" | "later";

export interface Request {
  /** How many candidates it can judge at once. */
  lanes: number;
  judge(candidate: api.Candidate, arrival: Arrival): Promise<api.CandidateResult>;
  response(results: api.CandidateResult[]): api.CheckResponse;
}

export function defaultWorkers(): number {
  return Math.min(os.availableParallelism(), 4);
}

export class Pool implements api.SessionPool {
  readonly project: string;
  checker: api.CheckerInfo;
  roots!: Roots;
  private readonly toLoad: Project;
  private readonly workers: Workers;
  private deadlines!: Deadlines;
  private current!: Baseline;
  /** The errors of the disk at the last capture, which spare a new worker its first check. */
  private seed: Answers[] = [];
  private extent: Extent = { files: 0, projects: null, diagnostics: null };
  private requests = 0;

  private constructor(
    readonly target: Target,
    private readonly options: OpenOptions,
  ) {
    this.project = target.project;
    this.checker = checkerOf(target, options.typescript);
    positiveInteger("timeoutMs", options.timeoutMs);
    const size = positiveInteger("workers", options.workers) ?? defaultWorkers();
    this.toLoad = {
      target,
      maxMemory: positiveInteger("maxMemory", options.maxMemory),
      typescript: options.typescript,
      compilerOptions: compilerOptionsOf(options),
      cacheDir: cacheDirOf(options),
      workers: size,
    };
    this.workers = new Workers(size, (worker) => this.warm(worker));
  }

  static async open(tsconfig: Named | Target, options: OpenOptions = {}): Promise<Pool> {
    const { signal, startTimeoutMs = options.timeoutMs } = options;
    signal?.throwIfAborted();
    const pool = new Pool(targetOf(tsconfig, options), options);
    const cancel = (): void => void pool.workers.close(signal?.reason);
    signal?.addEventListener("abort", cancel);
    const endWatch = watchStart(pool.toLoad, startTimeoutMs, (error) => void pool.workers.close(error));
    try {
      await pool.start(baselineOptions(options));
      return pool;
    } catch (error) {
      await pool.close();
      throw error;
    } finally {
      endWatch();
      signal?.removeEventListener("abort", cancel);
    }
  }

  private begin(worker: Worker, share: Share | null): Promise<Answers> {
    return worker.call("begin", { ...this.toLoad, share });
  }

  private async start(chosen: api.BaselineOptions): Promise<void> {
    const began = performance.now();
    const workers = Array.from({ length: this.workers.size }, () => this.workers.spawn());
    const parts = await Promise.all(
      workers.map((worker, index) => this.begin(worker, { index, count: workers.length })),
    );
    for (const { roots } of await Promise.all(workers.map((worker) => worker.call("finish", parts))))
      this.roots = roots;
    this.deadlines = new Deadlines(performance.now() - began, workers.length);
    for (const worker of workers) this.workers.release(worker);
    this.current = await this.capture(chosen);
  }

  /** Starts a worker that replaces another. */
  private async warm(worker: Worker): Promise<void> {
    const began = performance.now();
    try {
      await worker.within(this.deadlines.warmMs, "starting a new checker", async () => {
        await this.begin(worker, null);
        await worker.call("finish", this.seed);
      });
    } catch (error) {
      if (codeOf(error) === "timeout") this.deadlines.warmingTimedOut();
      throw error;
    }
    this.deadlines.warmingTook(performance.now() - began);
  }

  /** Counts a request, and starts new workers if the project's compiler has been upgraded. */
  private admit(): number {
    if (checkerChanged(this.checker, this.target, this.options.typescript)) {
      this.checker = checkerOf(this.target, this.options.typescript);
      void this.workers.killAll(new VeredictoError("compiler_replaced", "the project's compiler was replaced"));
    }
    return ++this.requests;
  }

  /** Work that no candidate is to blame for. */
  private async onAnyWorker<T>(work: (worker: Worker) => Promise<T>, timeoutMs = this.options.timeoutMs): Promise<T> {
    this.admit();
    for (let tries = 1; ; tries++) {
      const limitMs = this.deadlines.prepareMs(timeoutMs);
      const worker = await this.workers.acquire(limitMs);
      try {
        return await worker.within(limitMs, "checking the disk", () => work(worker));
      } catch (error) {
        if (askRust("recover", { error: thrown(error), stage: "preparing", tries }).action !== "retry") throw error;
      } finally {
        this.workers.release(worker);
      }
    }
  }

  /** The disk as it is now, or what `chosen` names, as a baseline. The pool's own is left as it is. */
  async capture(chosen: api.BaselineOptions = {}, timeoutMs?: number): Promise<Baseline> {
    const { baseline, seed, extent } = await this.onAnyWorker((worker) => worker.call("capture", chosen), timeoutMs);
    this.seed = [seed];
    this.extent = extent;
    return baseline;
  }

  /** One operation of a worker. */
  ask<Name extends keyof Operations>(
    name: Name,
    argument: Parameters<Operations[Name]>[0],
  ): Promise<ReturnType<Operations[Name]>> {
    return this.onAnyWorker((worker) => worker.call(name, argument));
  }

  /** Takes the disk as it was when `mark` was made as the pool's baseline. */
  async useMark(mark: string): Promise<void> {
    this.current = (await this.ask("startTask", { marked: mark })).baseline;
  }

  /** Those of `files` that were in none of the programs at the last check. */
  foreign(files: string[]): Promise<string[]> {
    return this.onAnyWorker((worker) => worker.call("foreign", files));
  }

  async reach(candidate: api.Candidate, cwd: string, options: api.BaselineOptions): Promise<Reach | null> {
    const baseline = await this.baselineFor(baselineOptions(options));
    return this.onAnyWorker((worker) => worker.call("reach", { candidate, cwd, baseline }));
  }

  /** In a workspace, the folders of the packages whose code the candidate can change. */
  async reachedPackages(candidate: api.Candidate, options: api.BaselineOptions): Promise<string[] | null> {
    if (!this.target.isWorkspace) return null;
    const baseline = await this.baselineFor(baselineOptions(options));
    return this.onAnyWorker((worker) => worker.call("reachedPackages", { candidate, baseline }));
  }

  /** The baseline that `chosen` names, or else the pool's own; saved, if that is asked for. */
  private async baselineFor(chosen: api.BaselineOptions, timeoutMs?: number): Promise<Baseline> {
    if (namesBaseline(chosen)) return this.capture(chosen, timeoutMs);
    const [baseline, file] = [this.current, chosen.saveBaseline];
    if (file !== undefined) await this.onAnyWorker((worker) => worker.call("save", { baseline, file }), timeoutMs);
    return baseline;
  }

  /** Starts a request: its candidates see one baseline, and the disk as it is from now on. */
  async request(options: RunOptions = {}): Promise<Request> {
    const { signal } = options;
    const lanes = Math.min(positiveInteger("workers", options.workers) ?? this.workers.size, this.workers.size);
    const timeoutMs = positiveInteger("timeoutMs", options.timeoutMs) ?? this.options.timeoutMs;
    const chosen = baselineOptions(options);
    if (options.refresh) this.current = await this.capture({}, timeoutMs);
    const baseline = options.against ?? (await this.baselineFor(chosen, timeoutMs));
    const warnings = [...(this.options.warnings ?? []), ...(options.warnings ?? [])];
    let info = baseline.info;
    const batch: Batch = {
      workers: this.workers,
      options: judgeOptions(options),
      baseline,
      askedAt: this.admit(),
      requestCount: () => this.requests,
      mostWorkers: lanes,
      timeoutMs: timeoutMs ?? this.deadlines.defaultMs,
      prepareMs: () => this.deadlines.prepareMs(timeoutMs),
      signal,
      report: (now, extent) => {
        this.extent = extent ?? this.extent;
        if (extent?.diagnostics) baseline.diagnostics = unionOf(baseline.diagnostics, extent.diagnostics);
        baseline.info.errorCount = Math.max(baseline.info.errorCount, now.errorCount, baseline.diagnostics.length);
        info = { ...now, errorCount: baseline.info.errorCount };
      },
    };
    const family = new Family();
    return {
      lanes,
      judge: async (candidate, arrival) => {
        const askedAt = arrival === "later" ? this.admit() : batch.askedAt;
        const { brief, whole, needsWhole } = family.add(candidate);
        let result = await untilAborted(judge({ ...batch, askedAt }, brief), signal);
        if (needsWhole(result)) result = await untilAborted(judge({ ...batch, askedAt }, whole()), signal);
        return withWarnings(result, [...warnings, ...candidateWarnings(candidate)]);
      },
      response: (results) =>
        withProjects(
          { protocolVersion: PROTOCOL_VERSION, project: this.project, checker: this.checker, baseline: info, results },
          this.extent.projects,
        ),
    };
  }

  /** `checkAll` for candidates that have been parsed. */
  async run(candidates: api.Candidate[], options: RunOptions = {}): Promise<api.CheckResponse> {
    const request = await this.request(options);
    const results: api.CandidateResult[] = [];
    await inLanes(request.lanes, candidates.entries(), async ([index, candidate]) => {
      results[index] = await request.judge(candidate, "withRequest");
      options.onResult?.(results[index]);
    });
    return request.response(results);
  }

  get baseline(): api.Diagnostic[] {
    return this.current.diagnostics;
  }

  async checkCandidate(candidate: api.Candidate, options: api.PoolCheckOptions = {}): Promise<api.CandidateResult> {
    const { results } = await this.run([validateCandidate(candidate)], libraryOptions(options));
    return results[0] as api.CandidateResult;
  }

  async checkAll(given: readonly api.Candidate[], options: api.PoolCheckOptions = {}): Promise<api.CheckResponse> {
    const { candidates, warnings } = validateCandidateList(given);
    return this.run(candidates, libraryOptions(options, warnings));
  }

  async baselineErrorCount(): Promise<number> {
    return this.current.info.errorCount;
  }

  async fileCount(): Promise<number> {
    return this.extent.files;
  }

  async refresh(): Promise<api.BaselineInfo> {
    this.current = await this.capture();
    return this.current.info;
  }

  close(): Promise<void> {
    releaseWarm(this);
    return this.workers.close();
  }
}

/** A caller's options with their warnings, and without any that only look like the host's own. */
function libraryOptions(options: api.PoolCheckOptions, more: api.Warning[] = [], known = CHECK_OPTIONS): RunOptions {
  return { ...options, against: undefined, warnings: [...more, ...optionWarnings(options, known)] };
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function openSession(tsconfig: Named, options: api.PoolOptions = {}): Promise<api.SessionPool> {
  return Pool.open(tsconfig, { ...options, warnings: optionWarnings(options, POOL_OPTIONS) });
}

export async function checkAllParallel(
  tsconfig: Named,
  given: readonly api.Candidate[],
  options: api.PoolOptions & api.PoolCheckOptions = {},
): Promise<api.CheckResponse> {
  const { candidates, warnings } = validateCandidateList(given);
  const pool = await Pool.open(tsconfig, { ...options, warnings: [] });
  try {
    const known = { ...POOL_OPTIONS, ...CHECK_OPTIONS };
    return await pool.run(candidates, libraryOptions(withoutBaselineOptions(options), warnings, known));
  } finally {
    await pool.close();
  }
}
