// The agents' tasks that a daemon holds in memory.
import type { BaselineInfo } from "../../../index.js";
import type { Pool } from "../pool/pool.js";
import { Task } from "./task.js";
import { compress } from "./task-file.js";

const MOST_IN_MEMORY = 8;

export class Tasks {
  /** By the stem of their files, the most recently used last. */
  private readonly known = new Map<string, Task>();

  at(stem: string): Task {
    const task = this.known.get(stem) ?? new Task(stem);
    this.known.delete(stem);
    this.known.set(stem, task);
    for (const old of [...this.known.keys()].slice(0, -MOST_IN_MEMORY)) this.known.delete(old);
    return task;
  }

  /** Takes the disk as the baseline of each of these tasks. */
  async refresh(stems: string[], pool: Pool): Promise<BaselineInfo> {
    const { baseline, trail } = await pool.ask("startTask", "now");
    const compressed = await compress({ info: baseline.info, stored: baseline.stored.toString() });
    for (const stem of stems) await (this.known.get(stem) ?? new Task(stem)).replace(compressed, trail);
    return baseline.info;
  }
}
