// Runs all tests: Rust's, Python's, those of `__tests__/compilers` on each TypeScript, and those of `__tests__/product`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const testsIn = (dir) => fs.readdirSync(`__tests__/${dir}`).map((name) => `__tests__/${dir}/${name}`);
const some = (...names) => names.map((name) => `__tests__/compilers/${name}.test.mjs`);
const node = (release, files) => [
  `TypeScript ${release}`,
  process.execPath,
  ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files],
  { TS: release },
];

const steps = [
  ["Rust", "cargo", ["test", "--locked"]],
  node("7.1", [...testsIn("compilers"), ...testsIn("product")]),
  ["Python", process.execPath, ["scripts/python.mjs", "test"]],
  // A cold `tsc` of these releases is slow, so they run the tests that ask most of their adapter. 5.9 shares it with 6.0.
  node(
    "6.0",
    some(
      "core",
      "freshness",
      "narrowing",
      "narrowing.arrows",
      "narrowing.closures",
      "narrowing.constants",
      "narrowing.implied",
      "narrowing.javascript",
      "narrowing.places",
      "narrowing.property",
      "narrowing.traps",
      "narrowing.unused",
      "references",
      "relinking",
      "repairs",
      "search",
    ),
  ),
  node("5.9", some("core", "narrowing.property", "references")),
  node("7.0", some("core", "narrowing.javascript", "references")),
  node("5.0", some("core")),
];
const failed = steps.filter(([name, command, args, variables]) => {
  console.log(`\n== ${name}`);
  console.time(name);
  const { status } = spawnSync(command, args, { stdio: "inherit", env: { ...process.env, ...variables } });
  console.timeEnd(name);
  return status !== 0;
});
if (failed.length > 0) console.error(`\nFailed: ${failed.map(([name]) => name).join(", ")}`);
process.exitCode = failed.length === 0 ? 0 : 1;
