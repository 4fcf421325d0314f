// Judges many changes to broken code in one process: each has a folder of one project, and is one candidate.
import assert from "node:assert/strict";
import path from "node:path";
import { tscErrors } from "./compilers.mjs";
import { check } from "./product.mjs";
import { project, tsconfig, write } from "./project.mjs";

const CONFIG = tsconfig({ allowJs: true, checkJs: true, jsx: "preserve", moduleDetection: "force" });

/**
 * `changes` is a list of { before, after }, each a map of files; `null` deletes one. For each it returns the product's
 * result and how many errors a cold `tsc` finds in its folder before and after.
 */
export function judgeAll(changes) {
  const folder = (index) => `src/case${index}/`;
  const placed = (files, index) => Object.entries(files).map(([name, text]) => [folder(index) + name, text]);
  const side = (name) => Object.fromEntries(changes.flatMap((change, index) => placed(change[name], index)));
  const root = project({ "tsconfig.json": CONFIG, ...side("before") });
  const candidates = changes.map(({ after }, index) => ({
    id: `${index}`,
    files: Object.fromEntries(placed(after, index)),
  }));
  const { results } = check(root, candidates);
  const errorsBefore = tscErrors(root, ["-p", "."]);
  write(root, side("after"));
  const errorsAfter = tscErrors(root, ["-p", "."]);

  return results.map((result, index) => {
    const count = (errors) => errors.filter((error) => error.startsWith(folder(index))).length;
    const place = ({ file, position }) => `${path.relative(path.join(root, folder(index)), file)}:${position?.line}`;
    return {
      errorsBefore: count(errorsBefore),
      errorsAfter: count(errorsAfter),
      added: result.newDiagnostics.map(place).sort(),
      fixed: result.summary.fixedErrors,
      hidden: result.summary.hiddenErrors,
      listed: result.suppressions.map((suppression) => suppression.kind),
    };
  });
}

/** The new errors are on the lines of `after` that end in `// new`, and the counts add up to those of `tsc`. */
export function assertOutcome(outcome, after, { fixed = 0, hidden = 0, listed = [] }, message) {
  const added = Object.entries(after).flatMap(([name, text]) =>
    (text ?? "").split("\n").flatMap((line, row) => (line.endsWith("// new") ? [`${name}:${row + 1}`] : [])),
  );
  const { errorsBefore, errorsAfter, ...told } = outcome;
  assert.equal(errorsAfter, errorsBefore + added.length - fixed - hidden, `tsc disagrees with the case. ${message}`);
  assert.deepEqual(told, { added: added.sort(), fixed, hidden, listed }, message);
}
