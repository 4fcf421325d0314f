// TypeScript 7.1 checks a large job on several checkers at once. What they find is what `tsc` finds with one.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { comparing } from "../support/comparison.mjs";
import { compilerDir } from "../support/compilers.mjs";
import { descendants, eventually, kill, running, SLOW } from "../support/processes.mjs";
import { library, ROOT } from "../support/product.mjs";
import { lines, project, tsconfig } from "../support/project.mjs";

const count = (length, make) => Array.from({ length }, (_, at) => make(at));
const use = (at) => `export const use${at} = (all: Id[]) => all.map((id) => ({ id, next: id + ${at} })).at(0)?.next;`;
const filler = (at) =>
  lines('import type { Id } from "./id";', `export const first${at}: number = null! as Id;`, ...count(60, use));
const fillers = (prefix) => Object.fromEntries(count(20, (at) => [`src/${prefix}${at}.ts`, filler(at)]));
const LARGE = { "src/id.ts": "export type Id = number;\n", ...fillers("m"), ...fillers("n") };
const RETYPED = { "src/id.ts": "export type Id = string;\n" };

/** The program's order is `b`, half of the other files, `a`, and the rest. So `a` and `b` are in different lanes. */
const cycle = (a, b) => ({
  "src/a.ts": lines('import * as b from "./b";', ...count(20, (at) => `import "./m${at}";`), a),
  "src/b.ts": lines('import * as a from "./a";', b),
});

/** The codes that the program has, and then those after each edit. */
function codesAfter(files, ...edits) {
  return comparing({ ...LARGE, ...files }, compilerDir("7.1"), async (comparison) => {
    const outcomes = [await comparison.start()];
    for (const edit of edits) outcomes.push(await comparison.step({ edit, full: true }));
    for (const { got, expected } of outcomes) assert.deepEqual(got, expected);
    return outcomes.map(({ got }) => [...new Set(got.map((error) => /TS\d+/.exec(error)[0]))].sort());
  });
}

/** The arguments for a Node process that runs `code` with a `session` on `LARGE`. */
function withSession(code) {
  const config = path.join(project(LARGE), "tsconfig.json");
  const options = JSON.stringify({ typescript: compilerDir("7.1") });
  const open = `const session = new (require(${JSON.stringify(ROOT)}).Session)(${JSON.stringify(config)}, ${options});`;
  return ["-e", open + code];
}

test("the first check and a wide one use several lanes, and a small one does not", () => {
  const judge = (files) => `session.checkCandidate(${JSON.stringify({ id: "a", files })});`;
  const args = withSession(judge(RETYPED) + judge({ "src/m0.ts": filler(1) }));
  const { stderr } = spawnSync(process.execPath, args, { env: { ...process.env, VEREDICTO_LOG: "debug" } });
  const lanes = [...`${stderr}`.matchAll(/files=[1-9]\d* lanes=(\d)\}: close/g)].map(
    ([, number]) => Number(number) > 1,
  );
  const hasCores = os.availableParallelism() > 1;
  assert.deepEqual(lanes, [hasCores, hasCores, false]);
});

test("each lane's errors of syntax, types and declarations are kept", async () => {
  const unnamed = "export const make = () => class { private size = 1; };\n";
  const files = { "tsconfig.json": tsconfig({ declaration: true }) };
  const edits = [RETYPED, { "src/a.ts": unnamed, "src/z.ts": unnamed }, { "src/z.ts": "export const z = ;\n" }];
  assert.deepEqual(await codesAfter(files, ...edits), [[], ["TS2322"], ["TS4094"], ["TS1109"]]);
});

test("an error about a circular type is where one checker puts it", async () => {
  const circular = cycle(
    "export const value = { size: b.list().length, all: [1] };",
    "export function list() { return a.value.all.map((n) => n); }",
  );
  const [before, after] = await codesAfter({}, circular, circular);
  assert.deepEqual([before, after.includes("TS7023")], [[], true]);
});

test("a circle that shows only as a use before a declaration has the errors of one checker", async () => {
  const circle = lines(
    "const early = rest.k;",
    "export function guard(x: unknown): x is typeof early { return !!x; }",
    "export const { z, ...rest } = { k: ([] as unknown[]).filter(guard)[0], z: 0 };",
  );
  const files = cycle(circle, "export const entry = a.rest.k;");
  assert.deepEqual(await codesAfter({ ...files, "tsconfig.json": tsconfig({ noImplicitAny: false }) }), [["TS2448"]]);
});

test("a private member that only a file in another lane reads is used", async () => {
  const box = "export class Box { private size = b; }";
  const files = { "tsconfig.json": tsconfig({ noUnusedLocals: true }) };
  const read = cycle(box, 'export const read = () => new a.Box()["size"];');
  const unread = cycle(box, "export const read = () => new a.Box();");
  assert.deepEqual(await codesAfter(files, read, unread), [[], [], ["TS6133"]]);
});

test("a missing global type is found in a large project", async () => {
  const [, after] = await codesAfter({}, { "src/z.ts": "export function f() { using x = null as any; }\n" });
  assert.deepEqual(after, ["TS2318"]);
});

test("a compiler that dies in its lanes fails the candidate, and is started again", async (t) => {
  const others = descendants(process.pid);
  const session = new (library().Session)(path.join(project(LARGE), "tsconfig.json"), {
    typescript: compilerDir("7.1"),
  });
  t.after(() => session.close());
  const [compiler] = descendants(process.pid).filter((pid) => !others.includes(pid));
  spawn(process.execPath, ["-e", `setTimeout(() => process.kill(${compiler}, "SIGKILL"), 1000)`]);
  const { verdict, error } = session.checkCandidate({ id: "a", files: { ...SLOW, ...RETYPED } });
  assert.deepEqual([verdict, error.code], ["fail", "checker_crashed"]);
  assert.equal(session.checkCandidate({ id: "b", files: RETYPED }).summary.newErrors, 40);
});

for (const [needs, files, newErrors] of [
  ["needs it", RETYPED, 40],
  ["does not need it", { "notes.md": "" }, 0],
]) {
  test(`a compiler that died while idle is not held against a candidate that ${needs}`, (t) => {
    const others = descendants(process.pid);
    const session = new (library().Session)(path.join(project(LARGE), "tsconfig.json"), {
      typescript: compilerDir("7.1"),
    });
    t.after(() => session.close());
    const [compiler] = descendants(process.pid).filter((pid) => !others.includes(pid));
    process.kill(compiler, "SIGKILL");
    const { summary, error } = session.checkCandidate({ id: "a", files });
    assert.deepEqual([error, summary.newErrors], [undefined, newErrors]);
    assert.equal(session.checkCandidate({ id: "b", files: RETYPED }).summary.newErrors, 40);
  });
}

test("the compiler ends with a process that never closed its session", async (t) => {
  const child = spawn(process.execPath, withSession('console.log("open"); process.stdin.resume();'));
  await once(child.stdout, "data");
  const compilers = descendants(child.pid);
  t.after(() => compilers.filter(running).forEach(kill));
  assert.equal(compilers.length, 1);
  child.kill("SIGKILL");
  await eventually(() => !compilers.some(running));
});
