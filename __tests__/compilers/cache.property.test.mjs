// A start from the cache finds what a cold `tsc` does, for random programs that change between starts in two checkouts.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { applied } from "../support/comparison.mjs";
import { compilerDir } from "../support/compilers.mjs";
import { Oracle } from "../support/oracle.mjs";
import { edit, generate, render } from "../support/programs.mjs";
import { project, tempDir, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";
import { started } from "../support/starts.mjs";

const SEEDS = Number(process.env.VEREDICTO_TEST_SEEDS ?? 4);
const STARTS = 8;

const label = ({ file, line, col, code }) => `${file ? `${file}:${line}:${col}` : "(project)"} ${code}`;

function labelsOf(root, { errors }) {
  const placed = ({ file, position, code }) => ({ code, ...position, file: position && path.relative(root, file) });
  return errors.map(placed).map(label).sort();
}

/** Returns how many starts checked only a part of the program, and found other errors than the one before. */
async function trial(t, seed) {
  const dice = random(seed);
  let model = generate(dice);
  let files = render(model);
  const compiler = model.hasSmallLib ? smallLibCompiler() : compilerDir();
  const [oracle, cacheDir] = [new Oracle(compiler), tempDir()];
  t.after(() => oracle.close());
  const checkouts = [0, 1].map(() => project(files, { "node_modules/typescript": compiler }));
  const first = started(checkouts[0], { cacheDir });
  let [telling, before] = [0, labelsOf(checkouts[0], first.baseline)];
  for (let start = 0; start < STARTS; start++) {
    const change = edit(dice, model, files);
    const expected = (await oracle.errors(applied(files, change.files))).map(label).sort();
    // After a syntax error `tsc` checks no types, and so is no oracle.
    if ((await oracle.stopsEarly(".")) || (model.references && (await oracle.stopsEarly("lib")))) continue;
    [files, model] = [applied(files, change.files), change.model];
    for (const checkout of checkouts) write(checkout, change.files);
    const root = dice.pick(checkouts);
    const { baseline, checked } = started(root, { cacheDir });
    assert.deepEqual(labelsOf(root, baseline), expected, `start ${start} of program ${seed}`);
    if (checked < first.checked / 2 && expected.join() !== before.join()) telling++;
    before = expected;
  }
  return telling;
}

test("random changes between starts that share a cache", async (t) => {
  let telling = 0;
  for (let seed = 1; seed <= SEEDS; seed++) telling += await trial(t, seed);
  assert.ok(telling >= SEEDS, `only ${telling} starts came from the cache and changed the errors`);
});
