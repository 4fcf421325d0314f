// A task's baseline on disk, so that a restarted daemon forgives nothing.
// It is compressed off the main thread, because a daemon that does not answer is taken for frozen.
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { BaselineInfo } from "../../../index.js";
import { messageOf, VeredictoError } from "../errors.js";
import { exists, writeAtomically } from "../folders.js";

/** The version of the file. The baseline inside has its own. A later release must still read every earlier one. */
const FORMAT = 1;
const KEPT_MS = 14 * 24 * 3600 * 1000;

export interface StoredTask {
  info: BaselineInfo;
  /** The engine's text of the baseline. */
  stored: string;
  /** Where the baseline came from, if that was not the start of the task. */
  note?: string;
}

export async function readTask(file: string): Promise<StoredTask | undefined> {
  if (!exists(file)) return undefined;
  try {
    const text = (await promisify(gunzip)(fs.readFileSync(file))).toString();
    const task = JSON.parse(text) as StoredTask & { format: number };
    if (task.format !== FORMAT) throw new Error(`it has format ${task.format}, and this release reads ${FORMAT}`);
    return task;
  } catch (error) {
    throw new VeredictoError(
      "io_failed",
      `the task's baseline, ${file}, cannot be read (${messageOf(error)}): upgrade veredicto, or remove that file`,
    );
  }
}

export async function writeTask(file: string, task: StoredTask): Promise<void> {
  const bytes = await promisify(gzip)(JSON.stringify({ format: FORMAT, ...task }), { level: 1 });
  // It holds the project's source text.
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, bytes, 0o600);
  removeOld(path.dirname(file));
}

/** Keeps the file from being removed as old. */
export function markUsed(file: string): void {
  if (exists(file)) fs.utimesSync(file, new Date(), new Date());
}

function removeOld(dir: string): void {
  for (const name of fs.readdirSync(dir)) {
    const file = path.join(dir, name);
    const used = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - used > KEPT_MS) fs.rmSync(file, { force: true, recursive: true });
  }
}
