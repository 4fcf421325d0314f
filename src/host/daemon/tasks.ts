// The baselines of agents' tasks, and the check of the disk against one.
import fs from "node:fs";
import path from "node:path";
import type { CandidateResult } from "../../../index.js";
import { thrown } from "../errors.js";
import { ancestors, exists } from "../folders.js";
import { type BaselineSource, DEFAULT_MAX_FILE_BYTES, type TaskCheck, type TaskStart } from "../generated/stateless.js";
import type { Baseline } from "../pool/child.js";
import type { Pool } from "../pool/pool.js";
import { askRust } from "../stateless.js";
import { markUsed, readTask, type StoredTask, writeTask } from "./task-file.js";
import type { TaskQuestion } from "./wire.js";

const MOST_IN_MEMORY = 8;

export class Tasks {
  /** By file, the most recently used last. */
  private readonly known = new Map<string, Promise<StoredTask>>();

  constructor(private readonly pool: Pool) {}

  async start(file: string): Promise<void> {
    await this.task(file, "seen");
  }

  async check({ baselineFile, edited, forbidSuppressions }: TaskQuestion, signal: AbortSignal): Promise<TaskCheck> {
    const recorded = this.known.has(baselineFile) || exists(baselineFile) ? "earlier" : "byThisCheck";
    const { info, stored, note = null } = await this.task(baselineFile, "missed");
    markUsed(baselineFile);
    const baseline = { info, stored, diagnostics: [] };
    const options = { against: baseline, withFixes: true, quickFixes: true, forbidSuppressions, signal };
    const request = await this.pool.request(options);
    const result = await request.judge({ id: "disk", files: {} }, "withRequest");
    if (result.error || edited.length === 0) return { result, unreadResult: null, read: [], note, recorded };
    const unread = await this.pool.foreign(edited);
    const read = edited.filter((file) => !unread.includes(file));
    return { result, unreadResult: await this.judgeUnread(unread, baseline, signal), read, note, recorded };
  }

  /** The engine sees only the folders that the compiler lists, so the edited files outside them are handed to it. */
  private async judgeUnread(
    unread: string[],
    baseline: Baseline,
    signal: AbortSignal,
  ): Promise<CandidateResult | null> {
    const workspace = path.resolve(this.pool.roots.workspace);
    const files: Record<string, string> = {};
    for (const file of unread) {
      if (!ancestors(file).includes(workspace) || file.split(path.sep).includes(".git")) continue;
      const found = fs.statSync(file, { throwIfNoEntry: false });
      if (found?.isFile()) files[file] = textOf(file, found.size);
    }
    if (Object.keys(files).length === 0) return null;
    const request = await this.pool.request({ against: baseline, signal });
    return request.judge({ id: "edited", files }, "withRequest");
  }

  private task(file: string, start: TaskStart): Promise<StoredTask> {
    const task = this.known.get(file) ?? this.readOrRecord(file, start);
    task.catch(() => this.known.delete(file));
    this.known.delete(file);
    this.known.set(file, task);
    for (const old of [...this.known.keys()].slice(0, -MOST_IN_MEMORY)) this.known.delete(old);
    return task;
  }

  private async readOrRecord(file: string, start: TaskStart): Promise<StoredTask> {
    const earlier = await readTask(file);
    if (earlier) return earlier;
    const task = await this.capture(askRust("firstBaselineSource", start));
    await writeTask(file, task);
    return task;
  }

  private async capture(source: BaselineSource): Promise<StoredTask> {
    try {
      const { info, stored } = await this.pool.capture({ base: source.commit ?? undefined });
      return { info, stored: stored.toString(), note: source.note ?? undefined };
    } catch (error) {
      const next = askRust("nextBaselineSource", { source, error: thrown(error) });
      if (next === null) throw error;
      return this.capture(next);
    }
  }
}

/** No program reads the file, so its name says whether it is a gap. A huge one need not be read for that. */
function textOf(file: string, size: number): string {
  // Decoding can triple the size of what is not UTF-8.
  return 3 * size > DEFAULT_MAX_FILE_BYTES ? "" : fs.readFileSync(file, "utf8");
}
