// A task's files for one project, so that a restarted daemon forgives nothing.
// The baseline is compressed off the main thread, because a daemon that does not answer is taken for frozen.
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { BaselineInfo } from "../../../index.js";
import { VeredictoError } from "../errors.js";
import { exists, writeAtomically } from "../folders.js";
import { BASELINE, MARK, TRAIL } from "./places.js";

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

export async function compress(task: StoredTask): Promise<Buffer> {
  return promisify(gzip)(JSON.stringify({ format: FORMAT, ...task }), { level: 1 });
}

async function decompress(bytes: Buffer): Promise<(Partial<StoredTask> & { format?: unknown }) | null> {
  try {
    return JSON.parse((await promisify(gunzip)(bytes)).toString());
  } catch {
    return null;
  }
}

export class TaskFiles {
  /** `stem` is their path without an ending. */
  constructor(private readonly stem: string) {}

  get hasBaseline(): boolean {
    return exists(this.stem + BASELINE);
  }

  async readBaseline(): Promise<StoredTask | "damaged" | undefined> {
    if (!this.hasBaseline) return undefined;
    const file = this.stem + BASELINE;
    const { format, info, stored, note } = (await decompress(fs.readFileSync(file))) ?? {};
    if (typeof format === "number" && format > FORMAT) {
      const cause = `it has format ${format}, and this release reads ${FORMAT}`;
      const message = `the task's baseline, ${file}, cannot be read (${cause}): upgrade veredicto, or remove that file`;
      throw new VeredictoError("io_failed", message);
    }
    const isWhole = format === FORMAT && typeof info?.id === "string" && typeof stored === "string";
    return isWhole ? { info, stored, note } : "damaged";
  }

  writeBaseline(compressed: Buffer): void {
    this.write(BASELINE, compressed);
    fs.rmSync(this.stem + MARK, { force: true });
    removeOld(path.dirname(this.stem));
  }

  read(ending: typeof MARK | typeof TRAIL): string | undefined {
    return exists(this.stem + ending) ? fs.readFileSync(this.stem + ending, "utf8") : undefined;
  }

  write(ending: string, data: string | Buffer): void {
    // They hold the project's source text.
    fs.mkdirSync(path.dirname(this.stem), { recursive: true, mode: 0o700 });
    writeAtomically(this.stem + ending, data, 0o600);
  }

  /** Keeps them from being removed as old. */
  markUsed(): void {
    const now = new Date();
    for (const file of [this.stem + BASELINE, this.stem + TRAIL]) if (exists(file)) fs.utimesSync(file, now, now);
  }
}

function removeOld(dir: string): void {
  for (const name of fs.readdirSync(dir)) {
    const file = path.join(dir, name);
    const used = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - used > KEPT_MS) fs.rmSync(file, { force: true, recursive: true });
  }
}
