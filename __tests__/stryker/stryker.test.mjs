// The checker plugin in the real Stryker, held against Stryker's own checker.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { lines, project, tsconfig, write } from "../support/project.mjs";
import { runStryker, strykerModules } from "../support/stryker.mjs";

const files = {
  "tsconfig.json": tsconfig({ noUnusedLocals: true, noUnusedParameters: true, allowUnreachableCode: false }),
  "src/price.ts": lines(
    "// 🎉 and other line ends\r",
    'export const unit = /* 🎉 */ "cents";\r',
    "export function price(cents: number, count?: number): number {",
    "  if (count === undefined) return cents;",
    "  return cents * count;",
    "}",
    "export function log(text: string): void { text.trim(); }",
  ),
  "src/cart.ts": lines('import { unit } from "./price";', 'export const mine: "cents" = unit;'),
  "tools/outside.ts": "export const one = (): number => 1;\n",
};
const mutate = ["src/price.ts", "tools/outside.ts"];
const statuses = ({ mutants }) => mutants.map((it) => `${it.file} ${it.id} ${it.replacement} ${it.status}`).sort();

test("it finds the compile errors of Stryker's own checker, also beside an old error", () => {
  const root = project(files);
  const plugins = [path.join(strykerModules(), "@stryker-mutator/typescript-checker/dist/src/index.js")];
  const truth = runStryker(root, { mutate, plugins, checkers: ["typescript"] });
  assert.equal(truth.status, 0, truth.stdout);
  assert.deepEqual(new Set(truth.mutants.map(({ status }) => status)), new Set(["CompileError", "Survived"]));

  write(root, { "src/old.ts": "export const old: string = 1;\n" });
  const run = runStryker(root, { mutate, checkers: ["veredicto"], veredicto: { project: "." } });
  assert.deepEqual(statuses(run), statuses(truth), run.stdout);
  const emptied = run.mutants.find(({ replacement }) => replacement === '""');
  assert.match(emptied.statusReason, /^src\/cart\.ts\(2,14\): error TS2322: /);
  assert.equal(run.stdout.match(/WARN.*tools\/outside\.ts is not checked/g).length, 1);
});
