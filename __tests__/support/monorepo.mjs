// Throw-away workspaces, and what each project's own `tsc` says after a clean build.
import assert from "node:assert/strict";
import path from "node:path";
import { labelOf, tscErrors } from "./compilers.mjs";
import { json, project, tsconfig } from "./project.mjs";

/** The manifest's fields and the compiler options for each way in which a package is imported. */
export const FROM_SOURCES = [{ exports: "./src/index.ts" }, {}];
export const FROM_DIST = [
  { main: "dist/index.js", types: "dist/index.d.ts", scripts: { build: "tsc" } },
  { noEmit: false, declaration: true, rootDir: "src", outDir: "dist" },
];

/** The files of `packages/<name>`. Those of `files` are given from its folder. */
export function member(name, [manifest, options], files) {
  const own = {
    "package.json": json({ name, type: "module", ...manifest }),
    "tsconfig.json": tsconfig(options),
    ...files,
  };
  return Object.fromEntries(Object.entries(own).map(([file, text]) => [`packages/${name}/${file}`, text]));
}

/** An npm workspace in which each of `names` is installed. */
export function monorepo(files, names) {
  const top = { "tsconfig.json": null, "package.json": json({ private: true, workspaces: ["packages/*"] }) };
  const links = names.map((name) => [`node_modules/${name}`, `../packages/${name}`]);
  return project({ ...top, ...files }, Object.fromEntries(links));
}

/** The errors of `names`, which are in build order, in a fresh copy. */
export function cleanBuild(files, names) {
  const root = monorepo(files, names);
  const configs = names.map((name) => path.posix.join("packages", name, "tsconfig.json")).filter((it) => files[it]);
  return new Set(configs.flatMap((config) => tscErrors(root, ["-p", config])));
}

/** The result must lead from the errors of one clean build to those of the other. */
export function assertLeads(root, result, before, after, message) {
  assert.equal(result.error, undefined, message);
  const labels = (diagnostics) => diagnostics.map((diagnostic) => labelOf(root, diagnostic)).sort();
  const [added, fixed] = [labels(result.newDiagnostics), labels(result.fixedDiagnostics)];
  // One that is both fixed and new was rewritten in its place. Hidden ones are only counted.
  const rewritten = added.filter((label) => fixed.includes(label));
  const missingFrom = (others, labels) =>
    [...labels].filter((label) => !others.has(label) || rewritten.includes(label));
  assert.deepEqual([...new Set(added)], missingFrom(before, after).sort(), message);
  const gone = missingFrom(after, before);
  assert.deepEqual(
    fixed.filter((label) => !gone.includes(label)),
    [],
    message,
  );
  assert.ok(gone.filter((label) => !fixed.includes(label)).length <= result.summary.hiddenErrors, message);
}
