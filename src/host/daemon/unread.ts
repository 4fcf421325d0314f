// The engine sees only the folders that the compiler lists, so the edited files outside them are handed to it.
import fs from "node:fs";
import path from "node:path";
import { ancestors } from "../folders.js";
import { DEFAULT_MAX_FILE_BYTES, type TaskCheck } from "../generated/stateless.js";
import type { Baseline } from "../pool/child.js";
import type { Pool } from "../pool/pool.js";

export async function judgeUnread(
  pool: Pool,
  edited: string[],
  baseline: Baseline,
  signal: AbortSignal,
): Promise<Pick<TaskCheck, "read" | "unreadResult">> {
  const unread = edited.length === 0 ? [] : await pool.foreign(edited);
  const read = edited.filter((file) => !unread.includes(file));
  const workspace = path.resolve(pool.roots.workspace);
  const files: Record<string, string> = {};
  for (const file of unread) {
    if (!ancestors(file).includes(workspace) || file.split(path.sep).includes(".git")) continue;
    const found = fs.statSync(file, { throwIfNoEntry: false });
    if (found?.isFile()) files[file] = textOf(file, found.size);
  }
  if (Object.keys(files).length === 0) return { read, unreadResult: null };
  const request = await pool.request({ against: baseline, signal });
  return { read, unreadResult: await request.judge({ id: "edited", files }, "withRequest") };
}

/** No program reads the file, so its name says whether it is a gap. A huge one need not be read for that. */
function textOf(file: string, size: number): string {
  // Decoding can triple the size of what is not UTF-8.
  return 3 * size > DEFAULT_MAX_FILE_BYTES ? "" : fs.readFileSync(file, "utf8");
}
