// The projects that a hook would open here, and what in them no checker reads.
import path from "node:path";
import type { Gap, Warning } from "../../../../index.js";
import { locateJudging } from "../../checkers/locate-vue.js";
import { codeOf, messageOf } from "../../errors.js";
import type { Inventory } from "../../generated/engine.js";
import { type OpenOptions, Pool } from "../../pool/pool.js";
import { checkerOf, findWideTarget, type Target } from "../../target.js";
import { counted } from "../counted.js";
import { type Finding, fault, note, ok } from "./finding.js";

const MOST_NAMED = 5;
const INSTALL = "install the project's dependencies";

const NEXT_FOR_ERROR: Record<string, string> = {
  missing_config: "run this in a TypeScript project, or make one with `npx tsc --init`",
  no_inputs: "correct `include` or `files` in the tsconfig",
  unsupported_compiler: "npm install --save-dev typescript@latest",
  missing_checker: "install that checker in the project",
  missing_binary: "install veredicto again, with its optional dependencies",
  timeout: "raise --timeout, or name one project with --project",
};

/** The other gaps are limits, and their messages say what to do. */
const NEXT_FOR_GAP: Partial<Record<Gap["reason"], string>> = {
  config_broken: `correct that config, or ${INSTALL} if it extends one of them`,
  unreadable: "give yourself the right to read it, or exclude it in the tsconfig",
};

const shown = (file: string): string => path.relative(".", file) || ".";

export async function examineProjects(
  named: string[] | undefined,
  options: OpenOptions,
): Promise<{ projects: Finding[]; unchecked: Finding[] }> {
  try {
    const pool = await Pool.open(findWideTarget(named, options.workspace, ".", options), { ...options, workers: 1 });
    const inventory = await pool.ask("inventory", null).finally(() => pool.close());
    const top = pool.target.isWorkspace ? [ok(`the workspace's top is ${pool.project}`)] : [];
    return {
      projects: [...top, ...ofProjects(inventory, pool.target, options.typescript)],
      unchecked: ofGaps(inventory.gaps),
    };
  } catch (error) {
    const next = NEXT_FOR_ERROR[codeOf(error) ?? ""] ?? "mend that, and run veredicto doctor again";
    return { projects: [fault(messageOf(error), next)], unchecked: [] };
  }
}

function judgeOf(config: string, target: Target, typescript: string | undefined): { title: string; notes: Warning[] } {
  // Such a checker has no config of its own, so the engine names its project after it.
  const external = target.external.find(({ folder, checker }) => config === path.posix.join(folder, `(${checker})`));
  if (external) {
    const { name, version } = checkerOf({ ...target, hasTsconfigs: false, external: [external] }, undefined);
    return { title: `${shown(external.folder)}: ${name} ${version}`, notes: [] };
  }
  const { version, vue, notes } = locateJudging(config, target.compilers, typescript);
  return { title: `${shown(config)}: ${vue ? `vue-tsc ${vue.version} on ` : ""}TypeScript ${version}`, notes };
}

function ofProjects(
  { projects, leftOut, warnings }: Inventory,
  target: Target,
  typescript: string | undefined,
): Finding[] {
  const found: Finding[] = [];
  const all = [...warnings];
  for (const { config, files, errors } of projects) {
    const { title, notes } = judgeOf(config, target, typescript);
    const old = errors === 0 ? "no errors" : `${counted(errors, "error")}, for which no new task is blamed`;
    found.push(ok(`${title}, ${counted(files, "file")}, ${old}`));
    all.push(...notes);
  }
  const others = grouped(leftOut, ({ reason }) => reason).map((configs) =>
    note(`${someOf(configs.map(({ file }) => shown(file)))}: ${configs[0].reason}`),
  );
  return [...found, ...others, ...grouped(all, ({ code }) => code).map(ofWarnings)];
}

function ofWarnings(warnings: [Warning, ...Warning[]]): Finding {
  const [{ code, message }] = warnings;
  const more = new Set(warnings.map((warning) => warning.message)).size - 1;
  const text = more === 0 ? message : `${message}; and ${more} more like it`;
  return code === "fallback_compiler" || code === "package_not_installed" ? fault(text, INSTALL) : note(text);
}

function ofGaps(gaps: Gap[]): Finding[] {
  if (gaps.length === 0) return [ok("every source that was found belongs to a project")];
  return grouped(gaps, ({ message }) => message).map((alike) => {
    const [{ reason, message }] = alike;
    const text = `${someOf(alike.map(({ file }) => shown(file)))}: ${message}`;
    const next = NEXT_FOR_GAP[reason];
    return next === undefined ? note(text) : fault(text, next);
  });
}

function grouped<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

function someOf(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}
