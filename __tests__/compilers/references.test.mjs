// With references the truth is a clean `tsc -b`: a dependent sees fresh declaration output, not sources or an old `dist`.
import assert from "node:assert/strict";
import test from "node:test";
import { labelOf, TS, tscErrors } from "../support/compilers.mjs";
import { agreement, harmless } from "../support/edits.mjs";
import { OUTPUT } from "../support/oracle.mjs";
import { check, cli, output } from "../support/product.mjs";
import { commitAll, json, lines, project, tsconfig, write } from "../support/project.mjs";
import { scenario } from "../support/scenario.mjs";

const [LIB, APP] = ["lib/src/index.ts", "app/src/main.ts"];
const END = /$/;
const fromLib = (name) => `import { ${name} } from "../../lib/src/index";\n`;

function member(name, references, options) {
  const built = { composite: true, noEmit: false, rootDir: "src", outDir: `../${OUTPUT}/${name}/dist`, ...options };
  const rest = { include: ["src"], references: references.map((to) => ({ path: `../${to}` })) };
  return { [`${name}/tsconfig.json`]: tsconfig(built, rest) };
}

const solution = (files) => ({
  "tsconfig.json": json({ files: [], references: [{ path: "lib" }, { path: "app" }] }),
  ...member("lib", []),
  ...member("app", ["lib"]),
  ...files,
});

/** TypeScript 7.0 cannot print declarations. */
function built(name, files, edit) {
  if (TS === "7.0") test.skip(name);
  else agreement(name, solution(files), [edit], { since: "5.9" });
}

built(
  "an inferred union of literals does not widen in a dependent",
  { [LIB]: 'export function level(n: number) { return n ? "low" : "high"; }\n', [APP]: fromLib("level") },
  harmless(
    { [APP]: [END, lines("const row = { level: level(1) };", 'export const typed: { level: "low" | "high" } = row;')] },
    APP,
  ),
);
built(
  "an arrow that never returns narrows in a dependent",
  { [LIB]: "export const fail = (why: string): never => { throw new Error(why); };\n", [APP]: fromLib("fail") },
  harmless({ [APP]: [END, 'export function name(x?: string): string { if (!x) fail("none"); return x; }\n'] }, APP),
);
built(
  "a private member is `any` to a dependent",
  {
    [LIB]: "export class Bag { private items = [1]; size(): number { return this.items.length; } }\n",
    [APP]: fromLib("Bag"),
  },
  { [APP]: [END, 'new Bag()["items"].map((item) => item);\n'] },
);
built(
  "a library's const enum is ambient, which isolatedModules refuses",
  {
    [LIB]: "export enum Kind { A }\n",
    [APP]: `${fromLib("Kind")}export const k = Kind.A;\n`,
    ...member("app", ["lib"], { isolatedModules: true }),
  },
  { [LIB]: ["export enum", "export const enum"] },
);
built(
  "globals that only the library's source references do not reach a dependent",
  {
    [LIB]: lines('/// <reference types="runtime" />', "export function home(): string { return proc.cwd(); }"),
    [APP]: fromLib("home"),
    "node_modules/@types/runtime/index.d.ts": "declare var proc: { cwd(): string };\n",
  },
  { [APP]: [END, "export const here = proc.cwd();\n"] },
);

const plain = solution({ [LIB]: "export const a = 1;\n", [APP]: fromLib("a") });
scenario(
  "two projects",
  { files: plain, tsc: ["-b"], since: "5.9" },
  { "that reference each other are an error": { is: "fail", partial: true, files: member("lib", ["app"]) } },
);

test("--base sees a deleted source behind its stale output", { skip: Number(TS) < 5.9 }, () => {
  const links = { "node_modules/lib": "../lib" };
  const without = solution({
    ...member("lib", [], { outDir: "dist" }),
    "lib/package.json": json({ name: "lib", exports: { "./*": "./dist/*.js" } }),
    "lib/.gitignore": "dist\n",
    [LIB]: "export {};\n",
    [APP]: lines('import { rate } from "lib/rate";', "export const n: number = rate;"),
  });
  const rate = {
    "lib/src/rate.ts": "export const rate = 1;\n",
    "lib/dist/rate.d.ts": "export declare const rate = 1;\n",
  };
  const root = project({ ...without, ...rate }, links);
  commitAll(root);
  write(root, { "lib/src/rate.ts": null });
  const [{ newDiagnostics }] = output(cli(root, ["check", "--base", "HEAD"])).results;
  const wanted = [`${APP}:1:22 TS2307`];
  assert.deepEqual(
    [newDiagnostics.map((it) => labelOf(root, it)), tscErrors(project(without, links), ["-b"])],
    [wanted, wanted],
  );
});

test("where the compiler cannot print declarations, a warning says that sources stand in", {
  skip: TS !== "7.0",
}, () => {
  const [result] = check(project(plain), [{ id: "a", files: { [LIB]: "export const a = 2;\n" } }]).results;
  assert.equal(result.verdict, "pass");
  assert.match(json(result.warnings), /source/i);
});

built(
  "a project that is built later reads fresh output without a reference",
  {
    ...member("app", []),
    [LIB]: "export const size = 1;\n",
    [APP]: lines(`import { size } from "../../${OUTPUT}/lib/dist/index";`, "export const n: number = size;"),
  },
  { [LIB]: ["1", '"large"'] },
);

test("output that no project builds any more is a gap while it is read", { skip: Number(TS) < 5.9 }, () => {
  const stale = `${OUTPUT}/lib/dist/index.d.ts`;
  const root = project(
    solution({
      [LIB]: "export const size = 1;\n",
      [stale]: "export declare const size = 1;\n",
      [APP]: `export { size } from "../../${OUTPUT}/lib/dist/index";\n`,
    }),
  );
  const removed = { "tsconfig.json": json({ files: [], references: [{ path: "app" }] }), ...member("app", []) };
  const { results } = check(root, [
    { id: "moved", files: member("lib", [], { outDir: "elsewhere" }) },
    { id: "removed", files: { ...removed, "lib/tsconfig.json": null, [LIB]: null } },
    { id: "edited", files: { [LIB]: "export const size = 2;\n" } },
  ]);
  assert.deepEqual(
    results.map(({ gaps }) => gaps.map(({ reason }) => reason)),
    [["stale_output"], ["stale_output"], []],
  );
});

test("an inferred type is printed where `paths` offers a folder's index for it", () => {
  const root = project({
    "tsconfig.json": tsconfig({ declaration: true, paths: { "lib/*": ["./src/*"] } }),
    "src/api/index.ts": 'export type { A } from "../core/a";\n',
    "src/core/a.ts": lines("export interface A { a: 1 }", "export declare const make: () => A;"),
    "src/core/c.ts": lines('import { make } from "./a";', "export const c = make();"),
  });
  const [result] = check(root, [{ id: "c", files: {} }]).results;
  assert.deepEqual([result.verdict, result.summary.totalErrors], ["pass", tscErrors(root, ["-p", "."]).length]);
});
