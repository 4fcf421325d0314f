// Test runs are understood however the script is written, and what differs between two runs is flaky.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { json, lines, project, tempDir, tsconfig } from "../support/project.mjs";
import {
  ADDS,
  calc,
  namesOf,
  outcome,
  outcomes,
  RED,
  runner,
  SWAPPED,
  verifyEach,
  WRONG,
} from "../support/runners.mjs";

const node = runner("node");
const BOTH = { harmless: SWAPPED, wrong: WRONG };
const JUDGED_RIGHT = { harmless: "verified", wrong: "refused" };

test("a nested script with its own NODE_OPTIONS, reporter and output file", () => {
  const unit = "NODE_OPTIONS=--no-warnings node --test --test-reporter=junit --test-reporter-destination=out.xml";
  const root = node.make({ ...node.manifest({ test: "npm run unit", unit }), "test/a.test.js": node.spec(RED, ADDS) });
  assert.deepEqual(outcomes(verifyEach(root, BOTH, "--test-baseline")), JUDGED_RIGHT);
});

test("a step after the old failure runs, and can fail", () => {
  const lint = 'if (require("./src/calc.js").debug) throw new Error("left in");\n';
  const files = { ...node.manifest({ posttest: "node lint.js" }), "lint.js": lint };
  const root = node.make({ ...files, "test/a.test.js": node.spec(RED, ADDS) });
  const results = verifyEach(root, { harmless: SWAPPED, wrong: calc({ debug: "true" }) }, "--test-baseline");
  assert.deepEqual(outcomes(results), JUDGED_RIGHT);
});

test("turbo run test", () => {
  const turbo = runner("node", "turbo@2");
  const top = { name: "top", packageManager: "npm@10.8.2", workspaces: ["lib"] };
  const inLib = (files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`lib/${file}`, text]));
  const root = turbo.make({
    ...turbo.manifest({ test: "TURBO_TELEMETRY_DISABLED=1 turbo run test --no-update-notifier" }, top),
    "tsconfig.json": tsconfig({ allowJs: true }, { include: ["lib/src"] }),
    "turbo.json": json({ tasks: { test: {} } }),
    "package-lock.json": json({ lockfileVersion: 3, packages: {} }),
    ...inLib({ ...node.manifest({}, { name: "lib" }), ...calc(), "test/a.test.js": node.spec(RED, ADDS) }),
  });
  const results = verifyEach(
    root,
    { harmless: inLib(SWAPPED), wrong: inLib(WRONG) },
    "--test-baseline",
    "-p",
    "tsconfig.json",
  );
  assert.deepEqual(outcomes(results), JUDGED_RIGHT, results.harmless.summary);
  assert.match(results.harmless.checks[1].output, /lib:test/);
});

test("a missed coverage threshold is a new failure", () => {
  const jest = runner("jest@30");
  const config = { jest: { coverageThreshold: { global: { functions: 30 } } } };
  const root = jest.make({
    ...jest.manifest({ test: "jest --coverage" }, config),
    "test/a.test.js": jest.spec(RED, ADDS),
  });
  const results = verifyEach(root, { harmless: SWAPPED, wrong: calc({ untested: "() => 0" }) }, "--test-baseline");
  assert.deepEqual(outcomes(results), JUDGED_RIGHT);
});

test("a failure that a second run does not repeat is flaky, and proves nothing", () => {
  const flag = JSON.stringify(path.join(tempDir(), "flag"));
  const once = `(a, b) => { try { require("fs").mkdirSync(${flag}); return 0; } catch { return a + b; } }`;
  const root = node.make({ "test/a.test.js": node.spec(ADDS, 'test("plain", () => {});') });
  const { flaky } = verifyEach(root, { flaky: calc({ add: once }) }, "--test-baseline");
  assert.deepEqual([outcome(flaky), namesOf(flaky.tests.flaky), flaky.tests.newFailures], ["unproven", ["adds"], []]);
});

test("--affected runs all where a set-up file leads to the change", () => {
  const jest = runner("jest@30");
  const root = jest.make({
    ...jest.manifest({}, { jest: { setupFiles: ["./support/globals.js"] } }),
    "support/globals.js": 'globalThis.plus = require("../src/calc.js").add;\n',
    "test/a.test.js": jest.spec('test("exists", () => { assert.ok(calc.add); });'),
    "test/b.test.js": 'test("plus", () => expect(plus(2, 3)).toBe(5));\n',
  });
  assert.deepEqual(outcomes(verifyEach(root, BOTH, "--affected")), JUDGED_RIGHT);
});

test("in a workspace, the packages that the change reaches are built and tested, and no other", () => {
  const member = (name, manifest, files) => {
    const own = { "package.json": json({ name, ...manifest }), "tsconfig.json": tsconfig({ allowJs: true }), ...files };
    return Object.entries(own).map(([file, text]) => [`packages/${name}/${file}`, text]);
  };
  const scripts = { test: "node --test" };
  const tested = (code) => ({ "src/calc.js": code, "test/a.test.js": node.spec(ADDS) });
  const build = "node -e \"require('fs').cpSync('src', 'dist', { recursive: true })\"";
  const packages = [
    ...member(
      "lib",
      { main: "dist/calc.js", scripts: { build } },
      { ...calc(), "dist/calc.js": calc()["src/calc.js"] },
    ),
    ...member("app", { scripts, dependencies: { lib: "*" } }, tested('module.exports = require("lib");\n')),
    ...member("other", { scripts }, tested(lines("exports.add = () => 0;"))),
  ];
  const top = { "tsconfig.json": null, "package.json": json({ workspaces: ["packages/*"] }) };
  const root = project({ ...top, ...Object.fromEntries(packages) }, { "node_modules/lib": "../packages/lib" });
  const inLib = (files) => ({ "packages/lib/src/calc.js": files["src/calc.js"] });
  for (const cwd of [root, path.join(root, "packages/app")])
    assert.deepEqual(outcomes(verifyEach(cwd, { harmless: inLib(SWAPPED), wrong: inLib(WRONG) })), JUDGED_RIGHT);
});

test("tests that the code under test no longer gives rise to leave it unproven, with no flag", () => {
  const root = node.make({
    "test/a.test.js": node.spec(ADDS, "for (const name of calc.names ?? ['one']) test(name, () => {});"),
  });
  const results = verifyEach(root, { harmless: SWAPPED, fewer: calc({ names: "[]" }) });
  assert.deepEqual(outcomes(results), { harmless: "verified", fewer: "unproven" });
});

test("an early exit from a test file that is run by itself proves nothing", () => {
  const root = node.make({ ...node.manifest({ test: "node test/a.test.js" }), "test/a.test.js": node.spec(ADDS) });
  const results = verifyEach(root, { harmless: SWAPPED, exits: calc({ add: "() => process.exit(0)" }) });
  assert.deepEqual(outcomes(results), { harmless: "verified", exits: "unproven" });
});

test("an old failure does not excuse a fault at the exit of its file", () => {
  const atExit = (code) => calc({}, `process.on("exit", () => { ${code}; });`);
  const changes = { throws: atExit('throw new Error("late")'), setsCode: atExit("process.exitCode = 3") };
  const results = verifyEach(node.make({ "test/a.test.js": node.spec(RED, ADDS) }), changes, "--test-baseline");
  assert.deepEqual(outcomes(results), { throws: "refused", setsCode: "refused" });
});
