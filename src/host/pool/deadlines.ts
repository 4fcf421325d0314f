// How long each wait of a pool may take. A caller's `timeoutMs` is for one candidate, and a healthy project may need
// far longer to load, so every other limit also grows with the project.
import { VeredictoError } from "../errors.js";
import { startTimer } from "../timers.js";
import type { Project } from "./child.js";
import { Worker } from "./worker.js";

const DEFAULT_CANDIDATE_MS = 120_000;
const DEFAULT_START_MS = 600_000;
/** For starting processes on a busy machine. */
const SLACK_MS = 5000;
/** Some ten times what the slowest compiler needs for an ordinary file. */
const START_MS_PER_FILE = 500;

/** The limits of a pool that has started. */
export class Deadlines {
  /** For one worker to check the whole disk. */
  warmMs: number;
  private readonly usualWarmMs: number;
  /** For a candidate, or for work on the disk, where the caller has set no limit. */
  readonly defaultMs: number;

  /** The first check took `startMs`, split over `workerCount` workers. */
  constructor(startMs: number, workerCount: number) {
    this.usualWarmMs = SLACK_MS + Math.ceil(3 * startMs * workerCount);
    this.warmMs = this.usualWarmMs;
    this.defaultMs = Math.max(DEFAULT_CANDIDATE_MS, Math.ceil(10 * startMs));
  }

  /** The project may simply have grown, so the next worker gets longer. */
  warmingTimedOut(): void {
    this.warmMs = Math.min(2 * this.warmMs, Math.max(DEFAULT_START_MS, this.usualWarmMs));
  }

  warmingTook(ms: number): void {
    this.warmMs = Math.max(this.usualWarmMs, SLACK_MS + Math.ceil(3 * ms));
  }

  /** For what comes before a candidate: a stuck worker must have time to be replaced, and its successor to start. */
  prepareMs(timeoutMs: number | undefined): number {
    if (timeoutMs === undefined) return Math.max(this.defaultMs, 2 * this.warmMs);
    return timeoutMs + 2 * this.warmMs;
  }
}

/**
 * Calls `onMissed` when the first check of `project` takes longer than its size explains. Returns what ends the watch.
 * The size is unknown until that check ends, so once it is late, one more worker loads the project without checking it.
 */
export function watchStart(
  project: Project,
  timeoutMs: number | undefined,
  onMissed: (error: VeredictoError) => void,
): () => void {
  const began = performance.now();
  const leastMs = (timeoutMs ?? DEFAULT_START_MS) + 2 * SLACK_MS;
  let measurer: Worker | undefined;
  let watching = true;
  let timer = startTimer(leastMs, measure);

  function missAt(limitMs: number): void {
    const message = `the first check of the project took over ${limitMs} ms: simplify its types, or raise --timeout`;
    clearTimeout(timer);
    timer = startTimer(Math.max(0, began + limitMs - performance.now()), () =>
      onMissed(new VeredictoError("timeout", message)),
    );
  }

  async function measure(): Promise<void> {
    missAt(leastMs + DEFAULT_START_MS);
    measurer = new Worker();
    try {
      const { files, loadMs } = await measurer.call("measure", project);
      if (watching) missAt(leastMs + Math.ceil(3 * loadMs) + files * START_MS_PER_FILE);
    } catch {
      // Without a size, the long limit above stands.
    } finally {
      measurer.kill(new Error("the project is measured"));
    }
  }

  return () => {
    watching = false;
    clearTimeout(timer);
    measurer?.kill(new Error("the start has ended"));
  };
}
