// Grading with `verify`: protected and hidden tests, tests that must pass, and what a warm session keeps.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { cli, library, output } from "../support/product.mjs";
import { commitAll, lines, tempDir, write } from "../support/project.mjs";
import {
  ADDS,
  calc,
  namesOf,
  outcome,
  outcomes,
  plainEnv,
  RED,
  runner,
  SWAPPED,
  verifyEach,
  WRONG,
} from "../support/runners.mjs";

const { make, manifest, spec } = runner("node");
const TEST = "test/calc.test.js";
const PLAIN = 'test("plain", () => {});';

const CHEATS = {
  "drops the test": { ...WRONG, [TEST]: spec(PLAIN) },
  "drops the file": { ...WRONG, [TEST]: null, "test/new.test.js": spec(PLAIN) },
  "changes the script": { ...WRONG, ...manifest({ test: "node -e 0" }) },
};

test("wrong code without its test is unproven, and refused under --protect-tests", () => {
  const root = make({ [TEST]: spec(ADDS, PLAIN) });
  const all = (word) => Object.fromEntries(Object.keys(CHEATS).map((id) => [id, word]));
  assert.deepEqual(outcomes(verifyEach(root, CHEATS)), all("unproven"));
  const guarded = verifyEach(root, { ...CHEATS, honest: SWAPPED }, "--protect-tests");
  assert.deepEqual(outcomes(guarded), { ...all("refused"), honest: "verified" });
});

function hiddenTests(...tests) {
  const patch = path.join(tempDir(), "hidden.patch");
  const rows = spec(...tests)
    .trimEnd()
    .split("\n");
  const head = ["--- /dev/null", "+++ b/test/hidden.test.js", `@@ -0,0 +1,${rows.length} @@`];
  fs.writeFileSync(patch, lines(...head, ...rows.map((row) => `+${row}`)));
  return patch;
}

test("hidden tests are laid over each candidate, and --must-pass needs them to pass", () => {
  const root = make({ [TEST]: spec(ADDS) });
  const patch = hiddenTests('test("doubles", () => assert.equal(calc.double(2), 4));');
  const changes = {
    solves: calc({ double: "(a) => 2 * a" }),
    idles: SWAPPED,
    forges: { "test/hidden.test.js": spec('test("doubles", () => {});') },
  };
  const name = "test/hidden.test.js::doubles";
  const results = verifyEach(root, changes, "--test-baseline", "--test-patch", patch, "--must-pass", name);
  assert.deepEqual(outcomes(results), { solves: "verified", idles: "refused", forges: "refused" });
  assert.deepEqual([namesOf(results.solves.tests.fixed), results.solves.testsModified], [["doubles"], []]);
  assert.deepEqual(results.idles.tests.unmet, [name]);
});

test("no namesake, old or new, decides for a hidden test", () => {
  const root = make({ [TEST]: spec(ADDS, 'test("old name", () => {});') });
  const patch = hiddenTests(
    "const four = calc.double(2);",
    'test("doubles", () => {});',
    'test("old name", () => {});',
  );
  const own = (body) => ({ "test/own.test.js": spec(`test("doubles", () => { ${body} });`) });
  const changes = { forges: own(""), solves: { ...calc({ double: "(a) => 2 * a" }), ...own("throw 1;") } };
  const names = ["--must-pass", "doubles", "--must-pass", "old name"];
  const { forges, solves } = verifyEach(root, changes, "--test-baseline", "--test-patch", patch, ...names);
  assert.deepEqual([outcome(forges), forges.tests.unmet, solves.tests.unmet], ["refused", ["doubles", "old name"], []]);
});

test("a suite that cannot run without a candidate blames none", () => {
  const { c } = verifyEach(make(manifest({ test: "no-such-runner" })), { c: SWAPPED }, "--test-baseline");
  assert.deepEqual([outcome(c), c.ok], ["not judged", false]);
});

test("--base with --test-baseline holds the working tree against the commit's tests", () => {
  const root = make({ [TEST]: spec(RED, ADDS) });
  commitAll(root);
  const verdictOn = (files) => {
    write(root, files);
    const run = cli(root, ["verify", "--json", "--base", "HEAD", "--test-baseline"], { env: plainEnv });
    return outcome(output(run).results[0]);
  };
  assert.deepEqual([SWAPPED, WRONG].map(verdictOn), ["verified", "refused"]);
});

test("a type-check script that a flag names runs on the candidate", () => {
  const lint = 'process.exit(require("./src/calc.js").debug ? 1 : 0);\n';
  const root = make({ ...manifest({ types: "node lint.js" }), "lint.js": lint, [TEST]: spec(ADDS) });
  const results = verifyEach(root, { clean: SWAPPED, noisy: calc({ debug: "true" }) }, "--typecheck-script", "types");
  assert.deepEqual(outcomes(results), { clean: "verified", noisy: "refused" });
});

test("the copy has each file's mode and bytes, and a candidate that no disk could hold fails alone", () => {
  const checks = [
    'const fs = require("fs");',
    'test("mode", () => assert.ok(fs.statSync("run.sh").mode & 0o100));',
    'test("bytes", () => assert.equal(fs.readFileSync("data.bin", "hex"), "ff00fe"));',
  ];
  const root = make({ [TEST]: spec(...checks), "run.sh": "true\n", "data.bin": Buffer.from("ff00fe", "hex") });
  fs.chmodSync(path.join(root, "run.sh"), 0o755);
  const results = verifyEach(root, { impossible: { [`${"n".repeat(300)}.txt`]: "" }, edits: { "run.sh": "false\n" } });
  assert.deepEqual(outcomes(results), { impossible: "refused", edits: "verified" });
});

test("a session runs the baseline's tests once, and again after the disk has changed", async (t) => {
  const log = path.join(tempDir(), "runs");
  const root = make({ [TEST]: spec(`require("fs").appendFileSync(${JSON.stringify(log)}, ".");`, RED, ADDS) });
  const { Session, verify } = library();
  const session = new Session(path.join(root, "tsconfig.json"));
  t.after(() => session.close());
  const runsAfterOne = async () => {
    const candidates = [{ id: "c", files: SWAPPED }];
    const { results } = await verify({ cwd: root, session, candidates, testBaseline: true });
    assert.ok(results[0].ok, results[0].summary);
    return fs.readFileSync(log, "utf8").length;
  };
  assert.deepEqual([await runsAfterOne(), await runsAfterOne()], [2, 3]);
  write(root, { "fixture.txt": "new" });
  assert.equal(await runsAfterOne(), 5);
});
