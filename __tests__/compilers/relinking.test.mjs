// When imports or files change, the compiler builds its program again from what it remembers. It ends as a cold `tsc` does.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { comparing } from "../support/comparison.mjs";
import { compilerDir } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { json, lines, project, tsconfig, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";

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

const valued = (value) => `export declare const one: ${value};\n`;
const expectingOne = (...specifiers) =>
  lines(...specifiers.map((name, at) => `import { one as n${at} } from "${name}"; export const is${at}: 1 = n${at};`));

test("after several builds, a file that hides another comes, changes and goes, and so does a package's entry", async () => {
  const files = {
    "tsconfig.json": tsconfig({ jsx: "preserve" }),
    "src/a.ts": expectingOne("./view", "kit"),
    "src/view.tsx": ONE,
    "src/b.ts": ONE,
    "src/c.ts": ONE,
    "node_modules/kit/index.d.ts": ONE,
  };
  const rebuilds = ["./b", "./view", "kit"].map((name) => ({ edit: { "src/c.ts": importing(name) } }));
  const changes = [
    { "src/view.ts": valued(2) },
    { "src/view.ts": ONE },
    { "src/view.ts": valued(3) },
    { "src/view.ts": null },
    { "src/view.ts": valued(4) },
    { "node_modules/kit/index.d.ts": valued(2) },
    { "node_modules/kit/index.d.ts": ONE },
    { "node_modules/kit/index.d.ts": null },
  ];
  const counts = await errorCounts(files, [...rebuilds, ...changes.flatMap((edit) => [{ edit }, onDisk(edit)])]);
  assert.deepEqual(counts, [0, 0, 0, 0, ...[1, 0, 1, 0, 1, 2, 1, 2].flatMap((count) => [count, count])]);
});

test("the files that an import could mean come, change and go at random", async () => {
  const specifiers = ["./view", "./deep/part", "kit", "kit/extra"];
  const places = [
    ...["view.ts", "view.tsx", "view.d.ts", "view/index.ts", "deep/part.ts", "deep/part.tsx"].map((it) => `src/${it}`),
    ...["index.d.ts", "extra.d.ts", "extra/index.d.ts"].map((it) => `node_modules/kit/${it}`),
  ];
  const dice = random(14);
  const edit = () =>
    dice.chance(0.35)
      ? { "src/a.ts": expectingOne(...specifiers.filter(() => dice.chance(0.8))) }
      : { [dice.pick(places)]: dice.chance(0.3) ? null : valued(1 + dice.below(2)) };
  const files = {
    "tsconfig.json": tsconfig({ jsx: "preserve" }),
    "src/a.ts": expectingOne(...specifiers),
    "src/view.tsx": ONE,
    "src/view/index.ts": valued(2),
    "src/deep/part.tsx": ONE,
    "node_modules/kit/index.d.ts": ONE,
    "node_modules/kit/extra/index.d.ts": ONE,
  };
  const present = new Set(Object.keys(files));
  const steps = [];
  while (steps.length < 60) {
    const step = { edit: edit(), onDisk: dice.chance(0.4) };
    const [[name, text]] = Object.entries(step.edit);
    if (text === null && !present.has(name)) continue;
    if (step.onDisk) present[text === null ? "delete" : "add"](name);
    steps.push(step);
  }
  assert.ok(new Set(await errorCounts(files, steps)).size > 2);
});

test("a new file re-checks a failed import of a path, and of a package only if it could mean that file", async () => {
  const files = {
    "tsconfig.json": tsconfig({ paths: { "app/*": ["./src/*"] } }),
    "src/of-path.ts": importing("./late"),
    "src/of-package.ts": importing("absent", "app/mapped"),
  };
  await comparing(files, compilerDir(), async (comparison) => {
    await comparison.start();
    for (const [created, isChecked] of [
      ["src/other.ts", false],
      ["src/mapped.ts", true],
    ]) {
      const { got, expected, checked, widened } = await comparison.step({ edit: { [created]: ONE } });
      assert.deepEqual(got, expected);
      if (widened.length === 0)
        assert.deepEqual(
          [checked.includes("src/of-path.ts"), checked.includes("src/of-package.ts")],
          [true, isChecked],
        );
    }
  });
});

test("a folder that only a later file has missed is found once a candidate makes it", async () => {
  const steps = [
    onDisk({ "src/b.ts": expectingOne("../extra/a", "late") }),
    { edit: { "extra/a.ts": ONE } },
    { edit: { "node_modules/late/index.d.ts": ONE } },
  ];
  assert.deepEqual(await errorCounts({ "src/a.ts": ONE }, steps), [0, 2, 1, 1]);
});

test("a file goes whose name is missing in another case", { skip: process.platform !== "linux" }, async () => {
  const files = { "src/a.ts": ONE, "src/A/index.ts": ONE, "src/b.ts": importing("./a", "./A") };
  const rebuilds = ["x", "y", "z"].map((name) => ({ edit: { [`src/${name}.ts`]: ONE } }));
  assert.deepEqual(await errorCounts(files, [...rebuilds, { edit: { "src/a.ts": null } }]), [0, 0, 0, 0, 1]);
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

test("files that were edited one by one, more than a layer takes, go and come back", async () => {
  const names = Array.from({ length: 70 }, (_, at) => `n${at}`);
  const all = (text) => Object.fromEntries(names.map((name) => [`src/${name}.ts`, text]));
  const halves = [0, 35].map((from) => Object.fromEntries(Object.entries(all(valued(2))).slice(from, from + 35)));
  const files = { "src/a.ts": expectingOne(...names.map((name) => `./${name}`)), ...all(ONE) };
  const counts = await errorCounts(files, [
    ...halves.map(onDisk),
    { edit: { "src/n0.ts": ONE, "src/n69.ts": ONE } },
    onDisk({ "src/n0.ts": null, "src/n69.ts": null }),
    { edit: { "src/n0.ts": ONE } },
    onDisk({ "src/n0.ts": ONE, "src/n69.ts": ONE }),
    onDisk({ "src/n0.ts": valued(3) }),
  ]);
  assert.deepEqual(counts, [0, 35, 70, 68, 70, 69, 68, 69]);
});

for (const [error, config] of Object.entries({
  "a package of types that is missing": tsconfig({ types: ["absent"] }),
  "an option that is unknown": tsconfig({ absent: true }),
  "a pattern that is not allowed": tsconfig({}, { include: ["src", "other/**"] }),
  "a listed file that is missing": tsconfig({}, { include: ["src"], files: ["src/absent.ts"] }),
  "a file outside the root": tsconfig({ rootDir: "src/inner", outDir: "out" }),
})) {
  test(`files come and go in a project with ${error}, and leave what a new session finds`, () => {
    const root = project({ "tsconfig.json": config, "src/a.ts": importing("./b"), "src/c.ts": ONE });
    const open = () => new (library().Session)(path.join(root, "tsconfig.json"), { typescript: compilerDir() });
    const session = open();
    assert.ok(session.baseline.length > 1);
    for (const change of [
      { "src/b.ts": ONE },
      { "src/c.ts": null },
      { "src/a.ts": importing("./b", "./c") },
      { "src/absent.ts": ONE },
      { "node_modules/@types/absent/index.d.ts": ONE },
      { "src/c.ts": ONE, "tsconfig.json": tsconfig({}, { include: ["src", "third/**"] }) },
    ]) {
      write(root, change);
      session.refresh();
      const fresh = open();
      assert.deepEqual(session.baseline, fresh.baseline);
      fresh.close();
    }
    session.close();
  });
}
