// What hooks need of the machine: git, a folder for tasks, and a daemon that answers.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { Connection } from "../../daemon/connection.js";
import { tasksFolder } from "../../daemon/places.js";
import { codeOf, messageOf } from "../../errors.js";
import { ancestors, exists, nearest } from "../../folders.js";
import { type Finding, fault, note, ok } from "./finding.js";

export async function examineMachine(cwd: string, projects: string[]): Promise<Finding[]> {
  return [ofGit(cwd), ofTasksFolder(), ...(await ofDaemons(projects))];
}

function ofGit(cwd: string): Finding {
  const without = "so hooks cannot tell others' commits or generated files from the agent's work";
  const top = nearest(".git", cwd);
  if (top === undefined) return note(`this is no git repository, ${without}`, "git init, and commit");
  const { error, status, stderr } = spawnSync("git", ["rev-parse", "--quiet", "--verify", "HEAD"], { cwd });
  if (error) return fault(`git does not run, ${without}`, "install git, and put it on the PATH");
  if (status === 0) return ok(`git has a commit in ${top}`);
  const complaint = stderr.toString().trim();
  if (complaint === "") return note(`git has no commit yet, ${without}`, "commit");
  return fault(`git refuses ${top}: ${complaint}`, "mend that until `git status` works");
}

function ofTasksFolder(): Finding {
  try {
    const folder = tasksFolder();
    const present = ancestors(folder).find(exists) ?? folder;
    if (!fs.statSync(present).isDirectory()) throw new Error(`${present} is no folder`);
    fs.accessSync(present, fs.constants.W_OK);
    return ok(`tasks are kept in ${folder}`);
  } catch (error) {
    return fault(`tasks cannot be stored: ${messageOf(error)}`, "set XDG_CACHE_HOME to a folder that you can write");
  }
}

async function ofDaemons(projects: string[]): Promise<Finding[]> {
  const found: Finding[] = [];
  try {
    for (const project of projects) {
      const daemon = await Connection.to(project);
      const status = await daemon?.call("status", null).finally(() => daemon.close());
      if (status) found.push(ok(`a background session runs for ${project}: pid ${status.pid}`));
    }
  } catch (error) {
    const next = codeOf(error) === "daemon_failed" ? "set TMPDIR to a folder of your own" : "veredicto daemon stop";
    return [...found, fault(messageOf(error), next)];
  }
  return found.length > 0 ? found : [ok("no background session runs: the next hook starts one")];
}
