// An old failure excuses nothing else, in each real runner. `RUNNERS=jest@27,vitest@5+vite@8` picks other majors.
import assert from "node:assert/strict";
import test from "node:test";
import { ADDS, calc, namesOf, outcome, RED, runner, SWAPPED, verifyEach, WRONG } from "../support/runners.mjs";

const RELEASES = (process.env.RUNNERS ?? "node,vitest@4,jest@30,mocha@12").split(",");

const throwing = '() => { throw new Error("jammed"); }';
const FAULTS = {
  "a wrong value": WRONG,
  "a stray rejection": calc({ add: '(a, b) => { Promise.reject(new Error("stray")); return a + b; }' }),
  "a throwing beforeAll": calc({ open: throwing }),
  "a throwing afterAll": calc({ close: throwing }),
  "an exit with 1": calc({ add: "() => process.exit(1)" }),
  "an exit with 0": calc({ add: "() => process.exit(0)" }),
  "a module that cannot load": calc({}, 'throw new Error("broken");'),
};
const SUITE = [
  'describe("opened", () => {',
  "  beforeAll(() => { calc.open(); });",
  "  afterAll(() => { calc.close(); });",
  `  ${ADDS}`,
  '  test("waits", () => new Promise((done) => setTimeout(done, 20)));',
  "});",
];

for (const release of RELEASES) {
  test(`${release}: beside an old failure and bail, each new fault is refused`, () => {
    const { script, bail, manifest, make, spec, passes } = runner(...release.split("+"));
    const green = { "test/calc.test.js": spec(...SUITE) };
    const root = make({ ...manifest({ test: script + bail }), "test/calc.test.js": spec(RED, ...SUITE) });
    const { harmless, ...faulty } = verifyEach(
      root,
      { harmless: SWAPPED, ...FAULTS },
      "--test-baseline",
      "--workers",
      "2",
    );

    assert.equal(outcome(harmless), "verified", harmless.summary);
    assert.deepEqual(namesOf(harmless.tests.passed), ["opened > adds", "opened > waits"]);
    assert.deepEqual(namesOf(harmless.tests.alreadyFailing), ["was red"]);
    assert.deepEqual(namesOf(faulty["a wrong value"].tests.newFailures), ["opened > adds"]);
    // Some runners let a stray rejection pass. Only a fault that the runner itself takes for none may be kept.
    for (const [fault, result] of Object.entries(faulty).filter(([, it]) => outcome(it) !== "refused"))
      assert.ok(fault === "a stray rejection" && passes({ ...green, ...FAULTS[fault] }), `${fault}: ${result.summary}`);
  });
}
