// When imports or files change, the compiler builds its program again from what it remembers. It ends as a cold `tsc` does.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { comparing } from "../support/comparison.mjs";
import { compilerDir } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { json, lines, project, tsconfig, write } from "../support/project.mjs";

/** How many errors there are at the start, and after each step. */
function errorCounts(files, steps) {
  return comparing(files, compilerDir(), async (comparison) => {
    const outcomes = [await comparison.start()];
    for (const step of steps) outcomes.push(await comparison.step(step));
    for (const { got, expected } of outcomes) assert.deepEqual(got, expected);
    return outcomes.map(({ got }) => got.length);
  });
}

const onDisk = (edit) => ({ edit, onDisk: true });
const ONE = "export declare const one: 1;\n";
const importing = (...specifiers) => lines(...specifiers.map((name, at) => `export { one as n${at} } from "${name}";`));

test("a path that was missing through several builds is found once it exists", async () => {
  const files = {
    "src/a.ts": importing("./plain", "./typed", "./folder/inner", "late"),
    "src/b.ts": ONE,
    "src/c.ts": ONE,
    "node_modules/other/index.d.ts": ONE,
  };
  const created = ["src/plain.ts", "src/typed.d.ts", "src/folder/inner.ts", "node_modules/late/index.d.ts"];
  const rebuild = { edit: { "src/c.ts": importing("./b") } };
  const candidates = created.flatMap((file) => [rebuild, { edit: { [file]: ONE } }]);
  const writes = created.flatMap((file) => [rebuild, onDisk({ [file]: ONE })]);
  const counts = await errorCounts(files, [...candidates, ...writes]);
  assert.deepEqual(counts, [4, ...[4, 3, 4, 3, 4, 3, 4, 3], ...[4, 3, 3, 2, 2, 1, 1, 0]]);
});

test("files come and go in a composite project, on disk and in candidates", async () => {
  const files = {
    "tsconfig.json": tsconfig({ composite: true, noEmit: false, outDir: "out" }),
    "src/a.ts": ONE,
    "extra/x.ts": ONE,
  };
  const wrong = "export const wrong: 2 = 1;\n";
  const steps = [
    { edit: { "src/b.ts": wrong } },
    onDisk({ "src/c.ts": importing("./a") }),
    onDisk({ "src/d.ts": wrong }),
    { edit: { "src/c.ts": importing("../extra/x") } },
    { edit: { "src/a.ts": null } },
    onDisk({ "src/d.ts": null }),
  ];
  assert.deepEqual(await errorCounts(files, steps), [0, 1, 0, 1, 2, 2, 0]);
});

test("an imported JSON file is edited, also one that the tsconfig extends", async () => {
  const files = {
    "tsconfig.json": tsconfig({ resolveJsonModule: true }, { extends: "./src/data.json", include: ["src"] }),
    "src/data.json": json({ size: 1 }),
    "src/a.ts": lines('import data from "./data.json";', "export const size: number = data.size;"),
    "src/b.ts": "export function ignore(unused: 1) {}\n",
  };
  const steps = [
    { edit: { "src/data.json": json({ size: "1" }) } },
    { edit: { "src/data.json": json({ size: 1, compilerOptions: { noUnusedParameters: true } }) } },
    onDisk({ "src/data.json": json({}) }),
  ];
  assert.deepEqual(await errorCounts(files, steps), [0, 1, 1, 1]);
});

test("an error still quotes the real tsconfig after a file has come", { skip: process.platform !== "linux" }, (t) => {
  const root = project({ "src/a.ts": ONE, "src/b.ts": ONE });
  const session = new (library().Session)(path.join(root, "tsconfig.json"));
  t.after(() => session.close());
  write(root, { "src/c.ts": ONE });
  const files = { "src/B.ts": ONE, "src/a.ts": importing("./B", "./b") };
  const messages = session.checkCandidate({ id: "a", files }).newDiagnostics.map(({ message }) => message);
  assert.match(messages.join("\n"), /Matched by include pattern 'src'/);
  assert.doesNotMatch(messages.join("\n"), /'files' list/);
});
