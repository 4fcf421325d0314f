// One candidate on the pool: its deadline, its cancellation, and the spreading of a wide check.
import type { BaselineInfo, Candidate, CandidateResult, CheckOptions } from "../../../index.js";
import { askRust } from "../stateless.js";
import type { Answers, Outcome, Sharing } from "../engine.js";
import { codeOf, messageOf, VeredictoError } from "../errors.js";
import type { Baseline } from "./child.js";
import type { Crew } from "./crew.js";
import type { Worker } from "./worker.js";

/** What the candidates of one request share. */
export interface Batch {
  crew: Crew;
  options: CheckOptions;
  baseline: Baseline;
  /** A worker that has not looked at the disk since this count of requests must do so. */
  askedAt: number;
  requestCount(): number;
  workers: number;
  timeoutMs: number;
  /** The time allowed for catching up with the disk, which is not the candidate's doing. */
  syncTimeoutMs: number;
  signal?: AbortSignal;
  report(info: BaselineInfo, files: number | undefined): void;
}

const LONGEST_TIMER = 2 ** 31 - 1;
/** How often a candidate is given to another worker, when one ends before starting on it. */
const RETRIES = 4;

export async function judge(batch: Batch, candidate: Candidate): Promise<CandidateResult> {
  for (let tries = 0; ; tries++) {
    const attempt = new Attempt(batch, candidate);
    try {
      return await attempt.run();
    } catch (error) {
      batch.signal?.throwIfAborted();
      const code = codeOf(error);
      if ((code === "checker_crashed" && !attempt.started && tries < RETRIES) || code === "compiler_replaced") continue;
      const known = ["timeout", "checker_crashed", "no_inputs"].includes(code ?? "");
      if (!known) throw error;
      const failure = { code: code as "timeout" | "checker_crashed" | "no_inputs", message: messageOf(error) };
      const result = askRust("failure", {
        id: candidate.id,
        baselineErrors: batch.baseline.info.errorCount,
        failure,
      });
      result.summary.checkedMs = attempt.elapsed();
      return result;
    }
  }
}

class Attempt {
  private readonly held: Worker[] = [];
  private startedAt: number | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly candidate: Candidate,
  ) {}

  get started(): boolean {
    return this.startedAt !== undefined;
  }

  elapsed(): number {
    return this.startedAt === undefined ? 0 : Math.round((performance.now() - this.startedAt) * 10) / 10;
  }

  async run(): Promise<CandidateResult> {
    const { crew, signal, workers, syncTimeoutMs } = this.batch;
    const worker = await crew.acquire(signal);
    this.held.push(worker);
    // Most checks end sooner than a new worker could start, so a cancelled one gets a moment to finish.
    const cancel = (): void => this.stopIn(200, () => signal?.reason);
    signal?.addEventListener("abort", cancel);
    this.stopIn(
      syncTimeoutMs,
      () => new VeredictoError("timeout", `checking the changes on the disk took over ${syncTimeoutMs} ms`),
    );
    try {
      signal?.throwIfAborted();
      const { result } = await this.ask(worker, workers > 1 && crew.hasIdle ? "offer" : "alone");
      return result ?? (await this.spread(worker));
    } finally {
      clearTimeout(this.timer);
      signal?.removeEventListener("abort", cancel);
      for (const used of this.held) crew.release(used);
    }
  }

  private stopIn(ms: number, cause: () => unknown): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        for (const worker of this.held) worker.kill(cause());
      },
      Math.min(ms, LONGEST_TIMER),
    );
  }

  private start(): void {
    if (this.started || this.batch.signal?.aborted) return;
    const { timeoutMs } = this.batch;
    this.startedAt = performance.now();
    this.stopIn(
      timeoutMs,
      () =>
        new VeredictoError("timeout", `the check took over ${timeoutMs} ms: simplify its types, or raise --timeout`),
    );
  }

  private async ask(worker: Worker, sharing: Sharing): Promise<Outcome> {
    const { options, baseline, askedAt } = this.batch;
    for (const stored of [undefined, baseline.stored]) {
      const [sync, now] = [worker.syncedAt < askedAt, this.batch.requestCount()];
      const task = { candidate: this.candidate, options, sharing, sync, baseline: { id: baseline.info.id, stored } };
      const reply = await worker.call("judge", task, () => this.start());
      if (sync) worker.syncedAt = now;
      if (reply.needsBaseline) continue;
      this.batch.report(reply.info, reply.files);
      return reply.outcome;
    }
    throw new VeredictoError("checker_crashed", "the checker did not take the baseline");
  }

  /** What a lost helper leaves unchecked, the first worker checks itself. */
  private async spread(first: Worker): Promise<CandidateResult> {
    this.held.push(...this.batch.crew.takeIdle(this.batch.workers - 1));
    const count = this.held.length;
    const parts =
      count === 1
        ? []
        : await Promise.allSettled(this.held.map((worker, index) => this.ask(worker, { part: [index, count] })));
    const failed = parts[0]?.status === "fulfilled" ? parts[0].value.result : undefined;
    const join = parts.flatMap((part): Answers[] =>
      part.status === "fulfilled" && part.value.part ? [part.value.part] : [],
    );
    const result = failed ?? ((await this.ask(first, { join })).result as CandidateResult);
    result.summary.checkedMs = this.elapsed();
    return result;
  }
}
