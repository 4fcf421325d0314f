// One candidate on the pool: its deadline, its cancellation, and the spreading of a wide check.
import type { BaselineInfo, Candidate, CandidateResult, CheckOptions } from "../../../index.js";
import { thrown, VeredictoError } from "../errors.js";
import type { Outcome, Sharing, Shipment } from "../generated/engine.js";
import { resultOf } from "../outcome.js";
import { askRust } from "../stateless.js";
import { startTimer } from "../timers.js";
import type { Baseline, Extent } from "./child.js";
import type { Worker } from "./worker.js";
import type { Workers } from "./workers.js";

/** What the candidates of one request share. */
export interface Batch {
  workers: Workers;
  options: CheckOptions;
  baseline: Baseline;
  /** A worker that has not looked at the disk since this count of requests must do so. */
  askedAt: number;
  requestCount(): number;
  /** How many may share one wide check. */
  mostWorkers: number;
  timeoutMs: number;
  /** The time allowed for getting a worker, and again for catching up with the disk. Neither is the candidate's doing. */
  prepareMs(): number;
  signal?: AbortSignal;
  report(info: BaselineInfo, extent: Extent | undefined): void;
}

/** Most checks end sooner than a new worker could start, so a cancelled one gets a moment to finish. */
const CANCEL_GRACE_MS = 200;

export async function judge(batch: Batch, candidate: Candidate): Promise<CandidateResult> {
  for (let tries = 1; ; tries++) {
    const attempt = new Attempt(batch, candidate);
    try {
      return await attempt.run();
    } catch (error) {
      batch.signal?.throwIfAborted();
      const stage = attempt.started ? "judging" : "preparing";
      const recovery = askRust("recover", { error: thrown(error), stage, tries });
      if (recovery.action === "retry") continue;
      if (recovery.action === "throw") throw error;
      const baselineErrors = batch.baseline.info.errorCount;
      const result = askRust("failure", { id: candidate.id, baselineErrors, failure: recovery.failure });
      result.summary.checkedMs = attempt.elapsed();
      return result;
    }
  }
}

class Attempt {
  private readonly held: Worker[] = [];
  private startedAt: number | undefined;
  private endWatch: (() => void) | undefined;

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
    const { workers, signal, mostWorkers } = this.batch;
    const prepareMs = this.batch.prepareMs();
    const worker = await workers.acquire(prepareMs, signal);
    this.held.push(worker);
    const cancel = (): void => {
      this.endWatch?.();
      const timer = startTimer(CANCEL_GRACE_MS, () => this.stop(signal?.reason));
      this.endWatch = () => clearTimeout(timer);
    };
    signal?.addEventListener("abort", cancel);
    const late = `checking the changes on the disk took over ${prepareMs} ms: simplify their types, or raise --timeout`;
    this.stopIn(prepareMs, () => new VeredictoError("timeout", late));
    try {
      signal?.throwIfAborted();
      const available = Math.min(mostWorkers, 1 + workers.idleCount);
      const unshared = workers.size > 1 && workers.idleCount === 0 ? "crowded" : "alone";
      const outcome = await this.ask(worker, available > 1 ? { offer: available } : unshared);
      return "wide" in outcome ? await this.spread(worker, outcome.wide) : resultOf(outcome);
    } finally {
      this.endWatch?.();
      signal?.removeEventListener("abort", cancel);
      for (const used of this.held) workers.release(used);
    }
  }

  private stopIn(ms: number, cause: () => unknown): void {
    this.endWatch?.();
    this.endWatch = this.held[0]?.deadline(ms, () => this.stop(cause()));
  }

  private stop(cause: unknown): void {
    for (const worker of this.held) worker.kill(cause);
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
      const sync = worker.syncedAt < askedAt;
      const now = this.batch.requestCount();
      const task = { candidate: this.candidate, options, sharing, sync, baseline: { id: baseline.info.id, stored } };
      const reply = await worker.call("judge", task, () => this.start());
      if (sync) worker.syncedAt = now;
      if (reply.needsBaseline) continue;
      this.batch.report(reply.info, reply.extent);
      return reply.outcome;
    }
    throw new VeredictoError("checker_crashed", "the checker did not take the baseline");
  }

  /** What a lost or busy helper leaves unchecked, the first worker checks itself. */
  private async spread(first: Worker, shipments: Shipment[]): Promise<CandidateResult> {
    this.held.push(...this.batch.workers.takeIdle(shipments.length - 1));
    const running = this.held.map((worker, index) => this.ask(worker, { part: shipments[index] as Shipment }));
    const outcomes = (await Promise.allSettled(running)).map((it) =>
      it.status === "fulfilled" ? it.value : undefined,
    );
    const [own] = outcomes;
    const join = outcomes.flatMap((outcome) => (outcome && "part" in outcome ? [outcome.part] : []));
    // A share that fails comes back as a failed result.
    const result = resultOf(own && "result" in own ? own : await this.ask(first, { join }));
    result.summary.checkedMs = this.elapsed();
    return result;
  }
}
