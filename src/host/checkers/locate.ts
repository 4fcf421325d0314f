// Finds the `typescript` package that judges a project.
import fs from "node:fs";
import path from "node:path";
import type { Warning } from "../../../index.js";
import { VeredictoError } from "../errors.js";
import { ancestors, readJson } from "../folders.js";

export interface Installed {
  /** The package's own name, whatever it is installed as. */
  name: string;
  path: string;
  version: string;
  major: number;
  minor: number;
  notes: Warning[];
}

export interface Manifest {
  name?: string;
  version?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const NEWEST = { major: 7, minor: 1 };
/** It has the API of the TypeScript release that it ports, and that release's major and minor number. */
const RUST_PORT = "tsrs";

const manifestIn = (dir: string): Manifest | undefined => readJson<Manifest>(path.join(dir, "package.json"));

export function installedAs(name: string, from: string): string | undefined {
  return ancestors(from)
    .map((dir) => path.join(dir, "node_modules", name))
    .find((dir) => manifestIn(dir) !== undefined);
}

/** The `typescript` that the package in `dir` depends on under another name. */
function aliasedBy(dir: string): string | undefined {
  const { dependencies, devDependencies } = manifestIn(dir) ?? {};
  const aliases = Object.entries({ ...dependencies, ...devDependencies }).filter(([, range]) =>
    /^npm:typescript(@|$)/.test(range),
  );
  return aliases.map(([name]) => installedAs(name, fs.realpathSync(dir))).find((found) => found !== undefined);
}

/** Side by side, 6 takes the name `typescript` through a wrapper, and the `tsc` command is that of 7, under an alias. */
function projectsOwn(from: string): string | undefined {
  const named = installedAs("typescript", from);
  if (named && manifestIn(named)?.name === "typescript") return named;
  return (
    ancestors(from)
      .map(aliasedBy)
      .find((found) => found !== undefined) ?? named
  );
}

/** The package in `dir`, or the `typescript` that it only wraps. */
function behindWrapper(dir: string): Manifest & { dir: string } {
  const manifest = manifestIn(dir);
  const wrapped = manifest?.name === "typescript" ? undefined : aliasedBy(dir);
  return wrapped === undefined ? { ...manifest, dir } : { ...manifestIn(wrapped), dir: wrapped };
}

export function ownCompiler(): string {
  return path.dirname(require.resolve("typescript/package.json"));
}

export function locateCompiler(config: string, given?: string): Installed {
  const found = given === undefined ? projectsOwn(path.dirname(config)) : path.resolve(given);
  const { dir, name, version = "" } = behindWrapper(found ?? ownCompiler());
  if (name !== RUST_PORT && !name?.includes("typescript")) {
    throw new VeredictoError(
      "unsupported_compiler",
      `${dir} is no TypeScript package: pass --typescript the folder that holds its package.json, such as node_modules/typescript`,
    );
  }
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (!(major >= 5)) {
    throw new VeredictoError(
      "unsupported_compiler",
      `TypeScript ${version} in ${dir} is not supported: install 5.0 or later, or pass --typescript with the folder of such a release`,
    );
  }
  const notes: Warning[] = [];
  if (found === undefined) {
    const message = `the project has no \`typescript\` installed, so veredicto's own ${version} judged it: install the project's dependencies`;
    notes.push({ code: "fallback_compiler", message });
  }
  if (major > NEWEST.major || (major === NEWEST.major && minor > NEWEST.minor) || (major === 6 && minor > 0)) {
    notes.push({
      code: "untested_compiler",
      message: `TypeScript ${version} is newer than the releases that veredicto was tested with`,
    });
  }
  return { name, path: fs.realpathSync(dir), version, major, minor, notes };
}
