// Whatever `git diff` writes about random changes of random files, the patched texts are those that git saw.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { library } from "../support/product.mjs";
import { commitAll, git, project, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";

const NAMES = ["a.txt", "b c.txt", "año/ñ.txt", 'q"uote.txt', "a/b/deep.txt", "b/tab\t.txt", "e.txt"];
const LINES = [
  "",
  " ",
  "one",
  "two",
  "two",
  "\tthree",
  "-- a/x",
  "++ b/x",
  "@@ -1 +1 @@",
  "\\ No newline",
  "$&",
  "🎉",
  "diff --git a/x b/x",
  "*** End Patch",
  "<<<<<<< SEARCH",
  "```",
];
const STYLES = [
  [],
  ["-U0"],
  ["-U1"],
  ["--no-prefix"],
  ["--no-renames"],
  ["-C", "--find-copies-harder"],
  ["--patience", "-U9"],
];

function text(dice, rows) {
  const end = dice.chance(0.2) ? "\r\n" : "\n";
  return `${dice.chance(0.1) ? "\uFEFF" : ""}${rows.join(end)}${dice.chance(0.8) && rows.length > 0 ? end : ""}`;
}

function changed(dice, before) {
  const after = { ...before };
  for (let steps = 1 + dice.below(3); steps > 0; steps--) {
    const [name, other] = [dice.pick(NAMES), dice.pick(NAMES)];
    const rows = after[name]?.replace("\uFEFF", "").split(/\r?\n/) ?? [];
    for (let count = dice.below(4); count >= 0; count--)
      rows.splice(dice.below(rows.length + 1), dice.below(3), dice.pick(LINES));
    if (dice.chance(0.7)) after[name] = text(dice, rows);
    else [after[other], after[name]] = [after[name], dice.pick([null, after[name], after[other]])];
  }
  return after;
}

for (const seed of [1, 2, 3, 4, 5, 6, 7, 8]) {
  test(`seed ${seed}`, (t) => {
    const dice = random(seed);
    const rows = () => Array.from({ length: dice.below(30) }, () => dice.pick(LINES));
    const before = Object.fromEntries(NAMES.map((name) => [name, dice.chance(0.7) ? text(dice, rows()) : null]));
    const root = project({ "src/index.ts": "export {};\n", ...before });
    commitAll(root);
    const session = new (library().Session)(root);
    t.after(() => session.close());
    for (let round = 0; round < 40; round++) {
      const after = changed(dice, before);
      write(root, after);
      git(root, "add", "-A");
      const patch = git(root, "diff", "--cached", ...dice.pick(STYLES));
      write(root, before);
      if (patch === "") continue;
      const { error, warnings, repaired } = session.checkCandidate({ id: "a", patch }, { repair: true });
      assert.deepEqual([error, warnings], [undefined, []], patch);
      const applied = Object.entries(repaired.files).map(([file, text]) => [path.relative(root, file), text]);
      assert.deepEqual({ ...before, ...Object.fromEntries(applied) }, after, patch);
    }
  });
}

test("a renamed link is listed as not applied, and its target stays", (t) => {
  const root = project({ "src/index.ts": "export {};\n" }, { "old.txt": "src/index.ts" });
  commitAll(root);
  git(root, "mv", "old.txt", "new.txt");
  const patch = git(root, "diff", "--cached");
  git(root, "reset", "--hard");
  const session = new (library().Session)(root);
  t.after(() => session.close());
  const { uncheckedFiles, repaired } = session.checkCandidate({ id: "a", patch }, { repair: true });
  assert.deepEqual(uncheckedFiles.map((file) => path.relative(root, file)).sort(), ["new.txt", "old.txt"]);
  assert.deepEqual(repaired.files, {});
});
