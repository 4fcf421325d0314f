// The checker plugin, called as Stryker calls it. `npm run test:stryker` runs it in the real Stryker.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { project, write } from "../support/project.mjs";
import { PLUGIN } from "../support/stryker.mjs";

async function checker(options) {
  const { strykerPlugins } = await import(PLUGIN);
  return strykerPlugins[0].factory(options, { warn: assert.fail });
}

test("a byte order mark counts as a column, and a later change on disk is no mutant's fault", async (t) => {
  const root = project({ "src/a.ts": "\uFEFFexport const a: 1 | 2 = 1;\n" });
  const it = await checker({ tsconfigFile: root });
  await it.init();
  t.after(() => it.dispose());
  write(root, { "src/late.ts": "export const late: string = 1;\n" });
  const location = { start: { line: 0, column: 25 }, end: { line: 0, column: 26 } };
  const mutant = (id) => ({ id, fileName: path.join(root, "src/a.ts"), replacement: id, location });
  const results = await it.check([mutant("2"), mutant("3")]);
  assert.deepEqual([results[2].status, results[3].status], ["passed", "compileError"]);
});

test("inPlace is refused, since it rewrites what the session reads", async () => {
  await assert.rejects((await checker({ tsconfigFile: ".", inPlace: true })).init(), /turn inPlace off/);
});
