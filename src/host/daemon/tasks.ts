// The baselines of agents' tasks. They are kept on disk, so that a restarted daemon forgives nothing.
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { codeOf, messageOf, VeredictoError } from "../errors.js";
import { exists, writeAtomically } from "../folders.js";
import type { Baseline } from "../pool/child.js";
import type { Pool } from "../pool/pool.js";
import { renderCompact } from "../render.js";
import type { TaskCheck, TaskVerdict } from "./wire.js";

/** The version of a task's file. The baseline inside has its own. A later release must still read every earlier one. */
const FORMAT = 1;
const KEPT_MS = 14 * 24 * 3600 * 1000;
const MOST_IN_MEMORY = 8;

interface Stored extends Pick<Baseline, "info"> {
  format: number;
  stored: string;
  note?: string;
}

function read(file: string): Stored | undefined {
  if (!exists(file)) return undefined;
  try {
    const task = JSON.parse(gunzipSync(fs.readFileSync(file)).toString()) as Stored;
    if (task.format !== FORMAT) throw new Error(`it has format ${task.format}, and this release reads ${FORMAT}`);
    return task;
  } catch (error) {
    throw new VeredictoError(
      "io_failed",
      `the task's baseline, ${file}, cannot be read (${messageOf(error)}): upgrade veredicto, or remove that file`,
    );
  }
}

function removeOld(dir: string): void {
  for (const name of fs.readdirSync(dir)) {
    const file = path.join(dir, name);
    const used = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - used > KEPT_MS) fs.rmSync(file, { force: true, recursive: true });
  }
}

export class Tasks {
  private readonly known = new Map<string, Promise<Stored>>();

  constructor(private readonly pool: Pool) {}

  /** A task keeps its first baseline: a resumed or compacted session starts again with its errors still its own. */
  private baseline(file: string, late: boolean): Promise<Stored> {
    const task = this.known.get(file) ?? (async () => read(file) ?? (await this.record(file, late)))();
    task.catch(() => this.known.delete(file));
    this.known.delete(file);
    this.known.set(file, task);
    for (const old of [...this.known.keys()].slice(0, -MOST_IN_MEMORY)) this.known.delete(old);
    return task;
  }

  private async record(file: string, late: boolean): Promise<Stored> {
    const unseen = "The start of this task was not seen, so";
    const fromGit = late
      ? await this.pool
          .capture("HEAD")
          .catch((error) => (codeOf(error) === "git_failed" ? undefined : Promise.reject(error)))
      : undefined;
    const { info, stored } = fromGit ?? (await this.pool.capture());
    const note = fromGit
      ? `${unseen} errors count as new since git's HEAD.`
      : `${unseen} edits up to now could not be checked: there is no git commit to compare with.`;
    const task = { format: FORMAT, info, stored: stored.toString(), note: late ? note : undefined };
    // It holds the project's source text.
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, gzipSync(JSON.stringify(task), { level: 1 }), 0o600);
    removeOld(path.dirname(file));
    return task;
  }

  async start(file: string): Promise<void> {
    await this.baseline(file, false);
  }

  async check({ baselineFile, cwd, edited, forbidSuppressions }: TaskCheck, signal: AbortSignal): Promise<TaskVerdict> {
    const isFirst = !this.known.has(baselineFile) && !exists(baselineFile);
    const { info, stored, note } = await this.baseline(baselineFile, true);
    if (exists(baselineFile)) fs.utimesSync(baselineFile, new Date(), new Date());
    const options = {
      baseline: { info, stored, diagnostics: [] },
      withFixes: true,
      quickFixes: true,
      forbidSuppressions,
      signal,
    };
    const result = await (await this.pool.request(options)).judge({ id: "disk", files: {} }, "withRequest");
    const passed = result.verdict === "pass";
    const brief = {
      ...result,
      fixedDiagnostics: [],
      warnings: [],
      suppressions: forbidSuppressions ? result.suppressions : [],
      fixes: result.fixes.filter(({ verified }) => verified),
    };
    return {
      passed,
      unchecked: result.error !== undefined,
      newErrors: result.summary.newErrors,
      lines: renderCompact(brief, { base: cwd }).split("\n").slice(1).join("\n"),
      note: isFirst || (!passed && note?.includes("HEAD")) ? note : undefined,
      foreign: edited.length > 0 ? await this.pool.foreign(edited) : [],
    };
  }
}
