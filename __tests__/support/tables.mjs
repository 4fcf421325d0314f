// Tables of small programs, each with one edit that must change the errors, run narrow, and agree with a cold `tsc`.
import assert from "node:assert/strict";
import test from "node:test";
import { comparing } from "./comparison.mjs";
import { TS } from "./compilers.mjs";
import { watchChecks, watchParts } from "./parts.mjs";
import { tsconfig } from "./project.mjs";
import { smallLibCompiler } from "./small-lib.mjs";

const ranInPart = watchParts();
const checksMade = watchChecks();

const LONG = `"${"x".repeat(6000)}"`;

/** Code that makes the piece around it worth blanking, or worth sparing. */
export const WEIGHT = `void ${LONG};`;

/** Makes a module large enough to be checked in part, edited or not, and its idle declarations worth reducing. */
export const BALLAST = `\nexport function ballast(): void { ${WEIGHT} }\nexport type Ballast = ${LONG};\n`;

/** Replaces the first `from` in the one file that has it. */
function editOf(files, [from, to]) {
  const holders = Object.keys(files).filter((name) => name !== "tsconfig.json" && files[name].includes(from));
  assert.equal(holders.length, 1, `the case itself is wrong: ${holders.length} files have ${from}`);
  return { [holders[0]]: files[holders[0]].replace(from, () => to) };
}

function assertAgrees({ missed, invented }) {
  assert.deepEqual({ missed, invented }, { missed: [], invented: [] });
}

/**
 * `sources` are the files of `src`. `change` is [from, to], or maps names to new texts. The demands:
 *
 * - `options`: those of the compiler. `since`: the first release that the case holds for.
 * - `inPart`: some file must be shown to the compiler with blanks. `once`: and nothing may be checked again.
 * - `spares`: a harmless change, tried first, for which src/b.ts must not be checked.
 * - `isHarmless`: the errors stay as they are. `widens`: the reason for which all must be checked.
 */
export function row(name, sources, change, { options, since = "5.0", inPart, once, spares, isHarmless, widens } = {}) {
  const inSrc = (texts) => Object.fromEntries(Object.entries(texts).map(([file, text]) => [`src/${file}`, text]));
  const files = { ...inSrc(sources), "tsconfig.json": tsconfig({ lib: ["es2020"], ...options }) };
  test(name, { skip: Number(TS) < Number(since) }, () =>
    comparing(files, smallLibCompiler(), async (comparison) => {
      assertAgrees(await comparison.start());
      // TypeScript 7.0 cannot be asked for types, is shown whole files, and may widen more.
      const isNarrow = TS !== "7.0";
      const control = spares && isNarrow && (await comparison.step({ edit: editOf(files, spares) }));
      ranInPart();
      checksMade();
      const outcome = await comparison.step({ edit: Array.isArray(change) ? editOf(files, change) : inSrc(change) });
      assertAgrees(outcome);
      assert.equal(outcome.changedErrors, !isHarmless, `the case itself is wrong; tsc says: ${outcome.expected}`);
      if (widens) return assert.match(outcome.widened.join("\n"), widens);
      if (!isNarrow) return;
      assert.deepEqual(outcome.widened, []);
      if (inPart) assert.ok(ranInPart(), "no file was checked in part");
      if (once) assert.equal(checksMade(), 1, "the part was not believed");
      if (!control) return;
      assertAgrees(control);
      assert.deepEqual([control.widened, control.checked.includes("src/b.ts")], [[], false], "b.ts was not spared");
    }),
  );
}
