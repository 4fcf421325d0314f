// Tests of one program and a few edits, each of which must get the errors of a cold `tsc`.
//
// Agreement alone proves little, so each edit must also change the errors, and be checked narrowly. An edit of which
// that is not true says what holds in its place.
import assert from "node:assert/strict";
import test from "node:test";
import { comparing } from "./comparison.mjs";
import { compilerDir, TS } from "./compilers.mjs";

class Edit {
  constructor(change, demands) {
    Object.assign(this, { change }, demands);
  }
}

const asEdit = (edit) => (edit instanceof Edit ? edit : new Edit(edit));
const demanding = (edit, demands) => new Edit(asEdit(edit).change, { ...asEdit(edit), ...demands });

/** An edit that leaves the errors as they are, and for which no file outside `checked` is re-checked. */
export const harmless = (edit, ...checked) => demanding(edit, { isHarmless: true, checked });

/** An edit for which no file outside `checked` is re-checked. */
export const within = (edit, ...checked) => demanding(edit, { checked });

/** An edit that must re-check a whole project, for a reason that matches `why`. */
export const widens = (edit, why) => demanding(edit, { why });

/** An edit that is checked with `full`. */
export const inFull = (edit) => demanding(widens(edit, /--full/), { full: true });

/** An edit that is written to disk, and stays there for those that follow. */
export const saved = (edit) => demanding(edit, { onDisk: true });

/** In a change, a file's new text can be given as [from, to]. */
function textsOf(change, files) {
  const replaced = (name, [from, to]) => files[name].replace(from, () => to);
  return Object.fromEntries(
    Object.entries(change).map(([name, to]) => [name, Array.isArray(to) ? replaced(name, to) : to]),
  );
}

function assertAgrees({ missed, invented }) {
  assert.deepEqual({ missed, invented }, { missed: [], invented: [] });
}

function assertHolds(outcome, { isHarmless = false, checked, why }) {
  assertAgrees(outcome);
  assert.equal(outcome.changedErrors, !isHarmless, `the case itself is wrong; tsc says: ${outcome.expected}`);
  if (why) return assert.match(outcome.widened.join("\n"), why);
  // TypeScript 7.0 tells less about its program, so it may widen more.
  if (TS === "7.0") return;
  assert.deepEqual(outcome.widened, []);
  if (checked)
    assert.deepEqual(
      outcome.checked.filter((file) => !checked.includes(file)),
      [],
      "these were not spared",
    );
}

/** `edits` is a list, or maps a name to each. The test runs on the releases from `since` and below `before`. */
export function agreement(name, files, edits, { since = "5.0", before = "99" } = {}) {
  test(name, { skip: Number(TS) < Number(since) || Number(TS) >= Number(before) }, (t) =>
    comparing(files, compilerDir(), async (comparison) => {
      assertAgrees(await comparison.start());
      const judge = async ({ change, onDisk, full, ...demands }) => {
        assertHolds(await comparison.step({ edit: textsOf(change, comparison.files), onDisk, full }), demands);
      };
      for (const [title, edit] of Object.entries(edits)) {
        if (Array.isArray(edits)) await judge(asEdit(edit));
        else await t.test(title, () => judge(asEdit(edit)));
      }
    }),
  );
}
