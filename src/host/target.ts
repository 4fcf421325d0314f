// What a session is opened on: one tsconfig, or a workspace. `src/typescript/workspace/target.rs` decides.
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { CheckerInfo } from "../../index.js";
import { type Judging, locateJudging } from "./checkers/locate-vue.js";
import { invalid } from "./errors.js";
import type { Target, Wish } from "./generated/stateless.js";
import { askRust } from "./stateless.js";

export type { Target };

/** A tsconfig or a folder, or several of them. */
export type Named = string | readonly string[];

/** What decides which checkers judge. */
export interface Choosing {
  checker?: string;
  /** The commit whose settings count. */
  base?: string;
}

function find(named: Named | undefined, cwd: string, workspace: Wish, { checker, base }: Choosing): Target {
  if (checker !== undefined && typeof checker !== "string") throw invalid("checker must be the name of a checker");
  const projects = named === undefined ? [] : [named].flat();
  if (projects.some((project) => typeof project !== "string" || project === ""))
    throw invalid("the project must be the path of a tsconfig.json");
  const from = path.resolve(cwd);
  return askRust("findTarget", {
    projects: projects.map((one) => path.resolve(from, one)),
    cwd: from,
    workspace,
    checker,
    base: typeof base === "string" ? base : undefined,
    node: process.execPath,
  });
}

/** The project that is named, or else the nearest; its workspace where that is asked for, or there is no such project. */
export function findTarget(named: Named | undefined, workspace?: boolean, cwd = ".", choosing: Choosing = {}): Target {
  return find(named, cwd, workspace ? "always" : "ifNoConfig", choosing);
}

/** The same, but where nothing is named or asked for, the whole workspace. */
export function findWideTarget(
  named: Named | undefined,
  workspace?: boolean,
  cwd = ".",
  choosing: Choosing = {},
): Target {
  return workspace === undefined ? find(named, cwd, "ifLarger", choosing) : findTarget(named, workspace, cwd, choosing);
}

/** For the library, whose callers have to name a project. */
export function targetOf(given: Named | Target, options: Choosing & { workspace?: boolean }): Target {
  if (typeof given === "object" && given !== null && "mainConfig" in given) return given;
  return findTarget(given?.length > 0 ? given : "", options.workspace, ".", options);
}

function infoOf({ version, path, vue }: Judging): CheckerInfo {
  if (!vue) return { name: "typescript", version, path };
  return { name: "vue-tsc", version: vue.version, path: vue.path, typescript: version };
}

export function checkerOf(target: Target, typescript: string | undefined): CheckerInfo {
  const external = target.hasTsconfigs ? null : askRust("locateExternal", target);
  if (external) return { name: external.name, version: external.version, path: external.program.path };
  return infoOf(locateJudging(target.mainConfig, target.compilers, typescript));
}

/** Whether the project's compiler is no longer `known`, as after an upgrade. A half-done install changes nothing yet. */
export function checkerChanged(known: CheckerInfo, target: Target, typescript: string | undefined): boolean {
  if (!target.hasTsconfigs) return false;
  try {
    const now = locateJudging(target.mainConfig, target.compilers, typescript);
    return !isDeepStrictEqual(infoOf(now), known) && !now.notes.some(({ code }) => code === "fallback_compiler");
  } catch {
    return false;
  }
}

/** As people write it. */
export const titleOf = ({ name, version }: CheckerInfo): string =>
  `${name === "typescript" ? "TypeScript" : name} ${version}`;
