// Which projects a hook asks about. A project is a tsconfig or a workspace's top folder, and has a daemon of its own.
// Finding a workspace reads its folders, so a task does that once, and its later hooks go by its notes.
import path from "node:path";
import { homeOf, realConfig } from "../../daemon/places.js";
import { codeOf } from "../../errors.js";
import { ancestors, exists, nearest } from "../../folders.js";
import type { Moment } from "../../generated/stateless.js";

export interface Whereabouts {
  /** What --project names. */
  named: string[];
  workspace: boolean;
  checker?: string;
  cwd: string;
  /** The other folders that the agent has open. */
  roots: string[];
  /** The projects that earlier hooks of the task have opened. */
  known: string[];
  edited: string[];
  moment: Moment;
}

const targets = () => require("../../target.js") as typeof import("../../target.js");

const isWorkspace = (project: string): boolean => homeOf(project) === project;

/** A worktree can lie inside its main checkout, and is no part of it. */
function holds(project: string, dir: string): boolean {
  return ancestors(dir).includes(homeOf(project)) && nearest(".git", dir) === nearest(".git", homeOf(project));
}

function projectAround(dir: string, workspace?: true, checker?: string): string[] {
  const modules = ancestors(dir).findLast((above) => path.basename(above) === "node_modules");
  try {
    return [
      path.resolve(
        targets().findWideTarget(undefined, workspace, modules ? path.dirname(modules) : dir, { checker }).project,
      ),
    ];
  } catch (error) {
    if (codeOf(error) === "missing_config") return [];
    throw error;
  }
}

/** A home folder is not searched for projects, and a repository of another language not after each command. */
function isWorthSearching(dir: string, moment: Moment): boolean {
  const signs = ["tsconfig.json", "package.json", "pnpm-workspace.yaml", ...(moment === "edit" ? [] : [".git"])];
  return exists(dir) && signs.some((name) => nearest(name, dir) !== undefined);
}

function namedProject(given: string, { cwd, known, workspace, checker }: Whereabouts): string {
  const named = path.resolve(cwd, given);
  // Most checkers take a folder, whether or not it has a tsconfig.
  if (checker && exists(named)) return path.resolve(targets().findTarget(named, workspace, cwd, { checker }).project);
  const config = realConfig(named);
  if (!workspace && (exists(config) || !exists(named) || known.includes(config))) return config;
  const top = known.find((project) => isWorkspace(project) && holds(project, homeOf(config)));
  return top ?? path.resolve(targets().findTarget(named, true).project);
}

/** The task's projects in this checkout, so that changing folder or deleting a tsconfig escapes nothing. */
export function projectsOfHook(where: Whereabouts): Set<string> {
  const { named, cwd, roots, edited, moment } = where;
  if (named.length > 0) return new Set(named.map((given) => namedProject(given, where)));
  const top = nearest(".git", cwd);
  const isHere = (project: string): boolean => {
    const home = homeOf(project);
    if (!exists(home) || nearest(".git", home) !== top) return false;
    return ancestors(cwd).includes(home) || ancestors(home).includes(top ?? cwd);
  };
  const found = where.known.filter(isHere);
  for (const dir of new Set([cwd, ...roots])) {
    const known = [...found, ...where.known].find((project) => holds(project, dir));
    if (known) found.push(known);
    else if ((where.checker && dir === cwd) || isWorthSearching(dir, moment))
      found.push(...projectAround(dir, where.workspace || undefined, where.checker));
  }
  return new Set(found.length > 0 ? found : projectsOfSources(edited, where.known));
}

/** The projects for edited files that the `open` ones were not seen to read. Only a source is worth starting a daemon for. */
export function projectsOfSources(files: string[], open: string[]): string[] {
  const sources = files.filter((file) => /\.([cm]?[jt]sx?|vue)$/.test(file) && !file.includes("node_modules"));
  return sources.flatMap((file) => {
    const home = nearest("tsconfig.json", path.dirname(file));
    if (home === undefined) return [];
    const around = open.filter((project) => holds(project, home));
    // A workspace has left it out on purpose. Below a lone tsconfig, it is a package that the task has made.
    if (around.some(isWorkspace)) return around.filter(isWorkspace);
    return around.length > 0 ? [realConfig(home)] : projectAround(home);
  });
}
