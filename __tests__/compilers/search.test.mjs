// Candidates on top of others, checks that stop early, and options that override the project's: all held against `tsc`.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { applied } from "../support/comparison.mjs";
import { compilerDir, labelOf, tscErrors } from "../support/compilers.mjs";
import { essence } from "../support/essence.mjs";
import { library } from "../support/product.mjs";
import { edit, generate, render } from "../support/programs.mjs";
import { json, project, tsconfig, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";

const { Session } = library();
const SEEDS = Array.from({ length: Number(process.env.SEARCH_SEEDS ?? 3) }, (_, index) => index + 1);

function open(t, files, options, compiler = compilerDir()) {
  const root = project(files, { "node_modules/typescript": compiler });
  const session = new Session(root, options);
  t.after(() => session.close());
  return { root, session, added: (result) => result.newDiagnostics.map((it) => labelOf(root, it)).sort() };
}

/** A tree of random edits. Each node has its own change, and `sum`: that of its whole line. */
function randomTree(seed, size) {
  const dice = random(seed);
  const model = generate(dice);
  const nodes = [{ model, files: render(model), sum: {} }];
  while (nodes.length <= size) {
    const parent = dice.chance(0.5) ? nodes.at(-1) : dice.pick(nodes);
    const change = edit(dice, parent.model, parent.files);
    const candidate = { id: `n${nodes.length}`, parent: parent.candidate?.id, files: change.files };
    const [files, sum] = [applied(parent.files, change.files), { ...parent.sum, ...change.files }];
    nodes.push({ model: change.model, files, sum, candidate });
  }
  return { start: nodes[0], nodes: nodes.slice(1) };
}

for (const seed of SEEDS) {
  test(`random tree ${seed}: a child gets the result of its whole line, and stopping early keeps the verdict`, (t) => {
    const { start, nodes } = randomTree(seed, 20);
    const compiler = start.model.hasSmallLib ? smallLibCompiler() : compilerDir();
    const { root, session, added } = open(t, start.files, {}, compiler);
    const candidates = nodes.map(({ candidate }) => candidate);
    const children = session.checkAll(candidates).results;
    const hurried = session.checkAll(candidates, { failFast: true }).results;
    for (const [at, { sum }] of nodes.entries()) {
      const whole = session.checkCandidate({ id: "whole", files: sum }, { full: true });
      assert.deepEqual(essence(root, children[at]), essence(root, whole), candidates[at].id);
      assert.equal(hurried[at].verdict, whole.verdict, candidates[at].id);
      if (!hurried[at].stoppedEarly) assert.deepEqual(essence(root, hurried[at]), essence(root, whole));
      for (const error of added(hurried[at])) assert.ok(added(whole).includes(error), `${candidates[at].id} ${error}`);
    }
  });
}

const PRICE = "export const price = (cents: number): number => cents;\n";
const user = (at) => `import { price } from "./price";\nexport function use(): number { return price(${at}); }\n`;
const shop = {
  "src/price.ts": PRICE,
  ...Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`src/user${at}.ts`, user(at)])),
};
const replacing = (file, oldText, newText) => ({ edits: [{ file, oldText, newText }] });
const widen = { id: "widen", ...replacing("src/price.ts", "number)", "number, count: number)") };

test("at any depth, a child re-checks only what its own change reaches", (t) => {
  const { session } = open(t, shop);
  const line = Array.from({ length: 40 }, (_, at) => ({
    id: `step${at}`,
    parent: at === 0 ? "widen" : `step${at - 1}`,
    // The comment makes the line too long to be sent with each child.
    ...replacing(`src/user${at}.ts`, `(${at})`, `(${at}, 1 /* ${"x".repeat(1000)} */)`),
  }));
  const backtrack = { ...line[3], id: "backtrack" };
  const [first, ...rest] = session.checkAll([widen, ...line, backtrack]).results.map(({ summary }) => summary);
  assert.equal(first.newErrors, 40);
  assert.deepEqual(
    rest.map(({ newErrors, checkedFiles }) => [newErrors, checkedFiles]),
    [...line.map((_, at) => [39 - at, 1]), [36, 1]],
  );
});

test("a file that only a sibling imports is still a gap", (t) => {
  const { session } = open(t, { "src/a.ts": "export {};\n" });
  const { results } = session.checkAll([
    { id: "stray", files: { "lib/b.ts": "export const b = 1;\n" } },
    { id: "imports", parent: "stray", files: { "src/a.ts": 'export * from "../lib/b";\n' } },
    { id: "sibling", parent: "stray", files: { "src/a.ts": "export const a = 1;\n" } },
    { id: "breaks", parent: "imports", files: { "lib/b.ts": "export const b: string = 1;\n" } },
  ]);
  assert.deepEqual(
    results.map(({ verdict, coverage }) => `${verdict} ${coverage}`),
    ["pass partial", "pass full", "pass partial", "fail full"],
  );
});

test("stopping early does not blame a child for its parent's errors that it mends", (t) => {
  const { session } = open(t, shop);
  const mends = { id: "mends", parent: "widen", ...replacing("src/price.ts", "count: number", "count = 1") };
  const [parent, child] = session.checkAll([widen, mends], { failFast: true }).results;
  assert.deepEqual([parent.verdict, parent.stoppedEarly], ["fail", true]);
  assert.ok(parent.summary.checkedFiles < 10);
  assert.deepEqual([child.verdict, child.stoppedEarly], ["pass", undefined]);
});

test("stopping early does not take a private member for unused whose use it has not reached", (t) => {
  const files = {
    ...shop,
    "tsconfig.json": tsconfig({ noUnusedLocals: true }),
    "src/a.ts": 'import { Box } from "./box";\nexport function peek(): number { return new Box()["secret"]; }\n',
    "src/box.ts": "export class Box { private secret = 1; }\n",
  };
  const change = { "src/box.ts": "export class Box { private secret = 1; open = 2; }\n" };
  const { session, added } = open(t, files);
  const before = tscErrors(project(files), ["-p", "."]);
  const after = tscErrors(project({ ...files, ...change }), ["-p", "."]);
  const result = session.checkCandidate({ id: "a", files: change }, { failFast: true, full: true });
  assert.deepEqual(
    added(result),
    after.filter((error) => !before.includes(error)),
  );
});

test("compiler options override those of every project, also after a candidate edits a config", (t) => {
  const member = (options, references) =>
    tsconfig({ composite: true, noEmit: false, outDir: "out", ...options }, { include: ["*.ts"], references });
  const filesWith = (options) => ({
    "tsconfig.json": json({ files: [], references: [{ path: "app" }] }),
    "core/tsconfig.json": member({ noUnusedLocals: true, ...options }),
    "core/a.ts": "export const list = [1];\n",
    "app/tsconfig.json": member({ noUnusedLocals: true, ...options }, [{ path: "../core" }]),
    "app/b.ts": "export {};\n",
  });
  const compilerOptions = { noUnusedLocals: false, noUncheckedIndexedAccess: true };
  const { root, session, added } = open(t, filesWith({}), { compilerOptions });
  const change = {
    "core/a.ts": "const unused = 1;\nexport const list = [1];\n",
    "app/b.ts": 'import { list } from "../core/a";\nconst unused = 1;\nexport const n: number = list[0];\n',
  };
  const truth = tscErrors(project({ ...filesWith(compilerOptions), ...change }), ["-b"]);
  assert.deepEqual(truth, ["app/b.ts:3:14 TS2322"]);
  assert.deepEqual(added(session.checkCandidate({ id: "a", files: change })), truth);
  write(root, {
    [path.join("app", "tsconfig.json")]: filesWith({ noUncheckedIndexedAccess: false })["app/tsconfig.json"],
  });
  assert.deepEqual(added(session.checkCandidate({ id: "b", files: change })), truth);
});
