// Takes the disk as the baseline of a workspace's tasks, running or not.
import fs from "node:fs";
import path from "node:path";
import { connect } from "../../daemon/client.js";
import { BASELINE, homeOf, MARK, NOTES, projectStem, tasksFolder } from "../../daemon/places.js";
import type { DaemonSettings } from "../../daemon/wire.js";
import { ancestors, exists, nearest } from "../../folders.js";
import { readNotes } from "./notes.js";

export interface Refreshed {
  project: string;
  tasks: number;
  errorCount: number;
}

/** The stems of the stored tasks, by project, for the checkout around `folder`. Outside git, that is all above and below it. */
export function tasksAround(folder: string): Map<string, string[]> {
  const here = fs.realpathSync.native(folder);
  const top = nearest(".git", here);
  const isHere = (project: string): boolean => {
    if (!exists(project) || nearest(".git", project) !== top) return false;
    const home = homeOf(project);
    return top !== undefined || ancestors(here).includes(home) || ancestors(home).includes(here);
  };
  const found = new Map<string, string[]>();
  for (const name of exists(tasksFolder()) ? fs.readdirSync(tasksFolder()) : []) {
    const task = path.join(tasksFolder(), name.split(".")[0] ?? "");
    if (path.basename(task + NOTES) !== name) continue;
    for (const project of readNotes(task + NOTES).notes.projects.filter(isHere)) {
      const stem = projectStem(task, project);
      if (exists(stem + BASELINE) || exists(stem + MARK)) found.set(project, [...(found.get(project) ?? []), stem]);
    }
  }
  return found;
}

export async function refreshTasks(tasks: Map<string, string[]>, settings: DaemonSettings): Promise<Refreshed[]> {
  const refreshed = [];
  for (const [project, stems] of tasks) {
    const daemon = await connect(project, settings);
    const { errorCount } = await daemon.call("refreshTasks", { stems }).finally(() => daemon.close());
    refreshed.push({ project, tasks: stems.length, errorCount });
  }
  return refreshed;
}
