// The real Stryker, with `true` for tests.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { installed } from "./compilers.mjs";
import { ROOT } from "./product.mjs";
import { json, tempDir } from "./project.mjs";

/** Stryker 10 needs Node 22. */
export const STRYKER = Number.parseInt(process.versions.node, 10) >= 22 ? "10.1.1" : "9.5.1";

/** Its node_modules, with its own checker and the TypeScript that this needs. */
export function strykerModules() {
  const own = ["core", "typescript-checker"].map((name) => `@stryker-mutator/${name}@${STRYKER}`);
  return path.join(installed(`stryker-${STRYKER}`, [...own, "typescript@6.0.3"]), "node_modules");
}

export const PLUGIN = createRequire(path.join(ROOT, "package.json")).resolve("veredicto/stryker");

/** Gives the process's result, with the `mutants` of its report. Each of those has its `file`. */
export function runStryker(root, options) {
  const scratch = tempDir();
  const [config, report] = ["stryker.json", "report.json"].map((name) => path.join(scratch, name));
  const quiet = { reporters: ["json"], jsonReporter: { fileName: report }, allowConsoleColors: false };
  const runner = { testRunner: "command", commandRunner: { command: "true" }, concurrency: 1 };
  fs.writeFileSync(config, json({ ...quiet, ...runner, plugins: [PLUGIN], ...options }));
  const preload = fileURLToPath(new URL("loopback-only.cjs", import.meta.url));
  const stryker = path.join(strykerModules(), "@stryker-mutator/core/bin/stryker.js");
  const run = spawnSync(process.execPath, ["--require", preload, stryker, "run", config], {
    cwd: root,
    encoding: "utf8",
  });
  const { files = {} } = fs.existsSync(report) ? JSON.parse(fs.readFileSync(report, "utf8")) : {};
  const mutants = Object.entries(files).flatMap(([file, it]) => it.mutants.map((mutant) => ({ file, ...mutant })));
  return { ...run, mutants };
}
