// Small projects for real test runners. Their code is `src/calc.js`, and their tests lie in `test/`.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { installed } from "./compilers.mjs";
import { candidatesFile, cli, output } from "./product.mjs";
import { json, lines, project, tsconfig } from "./project.mjs";

/** `words` gives a test file `describe`, `test`, `beforeAll` and `afterAll`. `bail` stops at the first failure. */
const KINDS = {
  node: {
    script: "node --test",
    words: 'const { after: afterAll, before: beforeAll, describe, test } = require("node:test");',
    bail: "",
  },
  vitest: { script: "vitest run --globals", words: "", bail: " --bail=1" },
  jest: { script: "jest", words: "", bail: " --bail" },
  mocha: { script: "mocha", words: "const [test, beforeAll, afterAll] = [it, before, after];", bail: " --bail" },
};

export const plainEnv = { ...process.env, NODE_TEST_CONTEXT: undefined, CI: "true", NO_COLOR: "1" };

/** `release` is `node`, or a package with its major, such as `jest@30`. `more` packages are installed beside it. */
export function runner(release, ...more) {
  const { script, words, bail } = KINDS[release.split("@")[0]];
  const packages = [...(release === "node" ? [] : [release]), ...more];
  const modules =
    packages.length > 0 && path.join(installed(packages.join("+").replaceAll("/", "-"), packages), "node_modules");
  const names = packages.length > 0 ? [".bin", ...packages.map((it) => it.replace(/@[^@]+$/, ""))] : [];
  const links = Object.fromEntries(names.map((name) => [`node_modules/${name}`, path.join(modules, name)]));

  const manifest = (scripts = {}, rest = {}) => ({
    "package.json": json({ scripts: { test: script, ...scripts }, ...rest }),
  });
  const make = (files) =>
    project({ "tsconfig.json": tsconfig({ allowJs: true }), ...manifest(), ...calc(), ...files }, links);
  const spec = (...rows) =>
    lines(words, 'const assert = require("assert");', 'const calc = require("../src/calc.js");', ...rows);
  const passes = (files) => spawnSync("npm", ["test"], { cwd: make(files), env: plainEnv }).status === 0;
  return { script, bail, manifest, make, spec, passes };
}

/** `src/calc.js`, with these members added or replaced, after the statement `first`. */
export function calc(members = {}, first = "") {
  const all = { add: "(a, b) => a + b", open: "() => {}", close: "() => {}", ...members };
  const rows = Object.entries(all).map(([name, code]) => `  ${name}: ${code},`);
  return { "src/calc.js": lines(first, "module.exports = {", ...rows, "};") };
}

export const SWAPPED = calc({ add: "(a, b) => b + a" });
export const WRONG = calc({ add: "(a, b) => a - b" });
export const ADDS = 'test("adds", () => { assert.strictEqual(calc.add(2, 3), 5); });';
export const RED = 'test("was red", () => { assert.strictEqual(1, 2); });';

/** The result of each of `changes`, by its name. */
export function verifyEach(root, changes, ...flags) {
  const candidates = Object.entries(changes).map(([id, files]) => ({ id, files }));
  const args = ["verify", "--json", "--candidates", candidatesFile(candidates), ...flags];
  return Object.fromEntries(output(cli(root, args, { env: plainEnv })).results.map((result) => [result.id, result]));
}

/** One word for a result. */
export function outcome({ ok, judged, behaviorVerified }) {
  if (!judged) return "not judged";
  if (!ok) return "refused";
  return behaviorVerified ? "verified" : "unproven";
}

export const outcomes = (results) => Object.fromEntries(Object.entries(results).map(([id, it]) => [id, outcome(it)]));
export const namesOf = (tests) => tests.map(({ name }) => name);
