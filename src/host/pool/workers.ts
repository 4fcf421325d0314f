// Keeps a number of warm workers, lends them out in turn, and replaces those that end.
import { codeOf, invalid, VeredictoError } from "../errors.js";
import { startTimer } from "../timers.js";
import { Worker } from "./worker.js";

/** How often in a row a start may be killed from outside before those who wait for it are refused. */
const MOST_KILLED_STARTS = 3;

interface Waiter {
  resolve(worker: Worker): void;
  reject(error: unknown): void;
}

export class Workers {
  private readonly all = new Set<Worker>();
  /** Those that have finished their start. Whatever one of them does has a deadline, so it will be free or gone. */
  private readonly ready = new Set<Worker>();
  private idle: Worker[] = [];
  private readonly waiting = new Set<Waiter>();
  private closedBy: { cause: unknown } | undefined;
  private killedStarts = 0;
  private readyWorkerEndedAt = 0;

  constructor(
    readonly size: number,
    /** Makes a new worker ready to judge, or rejects with `timeout`. */
    private readonly warm: (worker: Worker) => Promise<unknown>,
  ) {}

  /** A new process, which the caller warms and then `release`s. */
  spawn(): Worker {
    const worker = new Worker();
    this.all.add(worker);
    void worker.ended.then(() => this.replace(worker));
    return worker;
  }

  private replace(ended: Worker): void {
    this.all.delete(ended);
    const wasReady = this.ready.delete(ended);
    if (wasReady) this.readyWorkerEndedAt = performance.now();
    // One that never became ready is tried again only on demand, or a broken project would start them for ever.
    if (wasReady || this.waiting.size > 0) this.replenish();
  }

  private replenish(): void {
    while (!this.closedBy && this.all.size < this.size) void this.warmAndRelease(this.spawn());
  }

  private async warmAndRelease(worker: Worker): Promise<void> {
    try {
      await this.warm(worker);
      this.killedStarts = 0;
      this.release(worker);
    } catch (error) {
      // What made it slow may be gone from the disk, so another is started. Each waiter has its own deadline.
      if (codeOf(error) === "timeout") return;
      // A start that was killed from outside deserves another try; one that failed by itself would fail again.
      const failedByItself = worker.alive;
      if (!failedByItself) this.killedStarts++;
      worker.kill(error);
      const willFailAgain = failedByItself || this.killedStarts > MOST_KILLED_STARTS;
      if (willFailAgain && ![...this.ready].some((other) => other.alive)) this.refuseWaiters(error);
    }
  }

  /** Waits its turn behind other work, but only `waitMs` while there is no worker that could take it. */
  async acquire(waitMs: number, signal?: AbortSignal): Promise<Worker> {
    if (this.closedBy) throw this.closedBy.cause;
    signal?.throwIfAborted();
    const [worker] = this.takeIdle(1);
    if (worker) return worker;
    this.replenish();
    return this.waitForWorker(waitMs, signal);
  }

  private waitForWorker(waitMs: number, signal: AbortSignal | undefined): Promise<Worker> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(waiter);
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
      };
      const waiter: Waiter = {
        resolve(worker) {
          leave();
          resolve(worker);
        },
        reject(error) {
          leave();
          reject(error);
        },
      };
      const onAbort = (): void => waiter.reject(signal?.reason);
      const onTime = (): void => {
        const leftMs = waitMs - this.msWithoutReadyWorker();
        const message = `no checker was ready within ${waitMs} ms: a file on the disk may be too slow to check. Simplify its types, or raise --timeout`;
        if (leftMs > 0) timer = startTimer(leftMs, onTime);
        else waiter.reject(new VeredictoError("timeout", message));
      };
      let timer = startTimer(waitMs, onTime);
      signal?.addEventListener("abort", onAbort);
      this.waiting.add(waiter);
    });
  }

  private msWithoutReadyWorker(): number {
    return this.ready.size > 0 ? 0 : performance.now() - this.readyWorkerEndedAt;
  }

  private refuseWaiters(cause: unknown): void {
    for (const waiter of this.waiting) waiter.reject(cause);
  }

  get idleCount(): number {
    return this.idle.filter((worker) => worker.alive).length;
  }

  /** The most recently used first: its caches are the warmest. */
  takeIdle(most: number): Worker[] {
    this.idle = this.idle.filter((worker) => worker.alive);
    return most > 0 ? this.idle.splice(-most) : [];
  }

  release(worker: Worker): void {
    if (!worker.alive) return;
    this.ready.add(worker);
    const [waiter] = this.waiting;
    if (waiter) waiter.resolve(worker);
    else this.idle.push(worker);
  }

  /** Unless they are closed, new workers take their place. */
  async killAll(cause: unknown): Promise<void> {
    const workers = [...this.all];
    for (const worker of workers) worker.kill(cause);
    await Promise.all(workers.map((worker) => worker.ended));
  }

  close(cause: unknown = invalid("the session is closed")): Promise<void> {
    this.closedBy = { cause };
    this.refuseWaiters(cause);
    return this.killAll(cause);
  }
}
