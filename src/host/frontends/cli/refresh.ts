import path from "node:path";
import { cacheDirFrom } from "../../cache.js";
import { invalid } from "../../errors.js";
import { exists } from "../../folders.js";
import { counted } from "../counted.js";
import { refreshTasks, tasksAround } from "../hooks/refresh.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"refresh">): Promise<number> {
  const folder = path.resolve(flags.cwd ?? ".");
  if (!exists(folder)) throw invalid(`${folder} does not exist: pass --cwd the project's folder`);
  const tasks = tasksAround(folder);
  const settings = { typescript: flags.typescript, checker: flags.checker, cacheDir: cacheDirFrom(flags) };
  const refreshed = await refreshTasks(tasks, settings);
  if (refreshed.length === 0) console.log(`no agent has a task in ${folder}: nothing was changed`);
  for (const { project, tasks, errorCount } of refreshed)
    console.log(
      `${project}: the disk, with ${counted(errorCount, "error")}, is the baseline of ${counted(tasks, "task")}`,
    );
  return 0;
}
