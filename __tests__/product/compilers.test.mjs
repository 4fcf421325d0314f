// Which compiler judges.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { compilerDir, installed } from "../support/compilers.mjs";
import { check } from "../support/product.mjs";
import { json, project, write } from "../support/project.mjs";

function judgeOf(files, links, flags) {
  const root = project({ "src/a.ts": "export {};\n", ...files });
  fs.rmSync(path.join(root, "node_modules"), { recursive: true });
  if (links) fs.symlinkSync(links, path.join(root, "node_modules"));
  const { checker, results } = check(
    root,
    [{ id: "a", files: { "src/a.ts": "export const a: string = 1;\n" } }],
    flags,
  );
  assert.equal(results[0].summary.newErrors, 1);
  return [checker.version.slice(0, 3), ...results[0].warnings.map(({ code }) => code)];
}

test("without one of the project's, our own judges and says so", () => {
  assert.deepEqual(judgeOf({}), ["6.0", "fallback_compiler"]);
});

test("--typescript wins over the project's", () => {
  assert.deepEqual(judgeOf({}, path.dirname(compilerDir("7.1")), ["--typescript", compilerDir("5.0")]), ["5.0"]);
});

test("--typescript takes tsrs", () => {
  assert.deepEqual(judgeOf({}, undefined, ["--typescript", compilerDir("tsrs")]), ["7.1"]);
});

test("with 6 and 7 side by side, the one behind `tsc` judges", () => {
  const devDependencies = {
    typescript: "npm:@typescript/typescript6@^6",
    "@typescript/native": "npm:typescript@7.1.2",
  };
  const modules = path.join(
    installed(
      "side-by-side",
      Object.entries(devDependencies).map((entry) => entry.join("@")),
    ),
    "node_modules",
  );
  const files = { "package.json": json({ devDependencies }) };
  assert.deepEqual(judgeOf(files, modules), ["7.1"]);
  assert.deepEqual(judgeOf(files, modules, ["--typescript", path.join(modules, "typescript")]), ["6.0"]);
});

test("a newer release is tried, with a warning", () => {
  const newer = project({});
  fs.cpSync(compilerDir("6.0"), path.join(newer, "typescript"), { recursive: true });
  write(newer, { "typescript/package.json": json({ name: "typescript", version: "6.9.0" }) });
  assert.deepEqual(judgeOf({}, undefined, ["--typescript", path.join(newer, "typescript")]), [
    "6.9",
    "untested_compiler",
  ]);
});
