// Finds what judges a tsconfig: the project's vue-tsc with the TypeScript that it runs on, or TypeScript alone.
import fs from "node:fs";
import path from "node:path";
import { VeredictoError } from "../errors.js";
import { ancestors, readJson } from "../folders.js";
import type { Assignment } from "../generated/stateless.js";
import { type Installed, installedAs, locateCompiler, type Manifest } from "./locate.js";

export interface InstalledVue {
  path: string;
  version: string;
  /** The user chose vue-tsc by name, and so allows the project's plugins to run. */
  mayRunCode: boolean;
}

export interface Judging extends Installed {
  vue?: InstalledVue;
}

/** Earlier releases generate code through other calls. */
const OLDEST_MAJOR = 2;

function chosenFor(config: string, choices: readonly Assignment[]): string | undefined {
  const around = choices.filter(({ folder }) => folder === "" || config.startsWith(`${folder}/`));
  return around.toSorted((one, other) => one.folder.length - other.folder.length).at(-1)?.checker;
}

function declaresVueTsc(from: string): boolean {
  const manifests = ancestors(from).map((dir) => readJson<Manifest>(path.join(dir, "package.json")));
  const { dependencies, devDependencies } = manifests.find((manifest) => manifest !== undefined) ?? {};
  return "vue-tsc" in { ...dependencies, ...devDependencies };
}

/** `given` is the folder of a TypeScript that takes the place of the project's. */
export function locateJudging(config: string, choices: readonly Assignment[], given?: string): Judging {
  const [home, chosen] = [path.dirname(config), chosenFor(config, choices)];
  const mayRunCode = chosen === "vue-tsc";
  const found = chosen === "typescript" ? undefined : installedAs("vue-tsc", home);
  if (!found) {
    if (!mayRunCode) return locateCompiler(config, given);
    throw new VeredictoError("missing_checker", `vue-tsc is not installed in ${home} or above it: install it there`);
  }
  const dir = fs.realpathSync(found);
  const { version = "" } = readJson<Manifest>(path.join(dir, "package.json")) ?? {};
  // A package that only sees another's vue-tsc keeps its own compiler.
  const isOwn = mayRunCode || declaresVueTsc(home);
  const compiler = locateCompiler(config, given ?? (isOwn ? installedAs("typescript", dir) : undefined));
  if (Number.parseInt(version, 10) >= OLDEST_MAJOR && compiler.major < 7)
    return { ...compiler, vue: { path: dir, version, mayRunCode } };
  if (!mayRunCode) return locateCompiler(config, given);
  throw new VeredictoError(
    "unsupported_compiler",
    `vue-tsc ${version} on TypeScript ${compiler.version} is not supported: install vue-tsc 2 or later, and TypeScript 5 or 6`,
  );
}
