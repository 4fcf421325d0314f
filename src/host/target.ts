// What a session is opened on: one tsconfig, or a workspace. `src/typescript/workspace/target.rs` decides.
import path from "node:path";
import type { CheckerInfo } from "../../index.js";
import { locateCompiler } from "./checkers/locate.js";
import { invalid } from "./errors.js";
import type { Target, Wish } from "./generated/stateless.js";
import { askRust } from "./stateless.js";

export type { Target };

/** A tsconfig or a folder, or several of them. */
export type Named = string | readonly string[];

function find(named: Named | undefined, cwd: string, workspace: Wish): Target {
  const projects = named === undefined ? [] : [named].flat();
  if (projects.some((project) => typeof project !== "string" || project === ""))
    throw invalid("the project must be the path of a tsconfig.json");
  const from = path.resolve(cwd);
  return askRust("findTarget", { projects: projects.map((one) => path.resolve(from, one)), cwd: from, workspace });
}

/** The project that is named, or else the nearest; its workspace where that is asked for, or there is no such project. */
export function findTarget(named: Named | undefined, workspace?: boolean, cwd = "."): Target {
  return find(named, cwd, workspace ? "always" : "ifNoConfig");
}

/** The same, but where nothing is named or asked for, the whole workspace. */
export function findWideTarget(named: Named | undefined, workspace?: boolean, cwd = "."): Target {
  return workspace === undefined ? find(named, cwd, "ifLarger") : findTarget(named, workspace, cwd);
}

/** For the library, whose callers have to name a project. */
export function targetOf(given: Named | Target, workspace: boolean | undefined): Target {
  if (typeof given === "object" && given !== null && "mainConfig" in given) return given;
  return findTarget(given?.length > 0 ? given : "", workspace);
}

export function checkerOf({ mainConfig }: Target, typescript: string | undefined): CheckerInfo {
  const { version, path } = locateCompiler(mainConfig, typescript);
  return { name: "typescript", version, path };
}
