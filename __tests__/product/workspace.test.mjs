// Monorepos: which configs are projects, what crosses between packages, and what is loaded when.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { labelOf } from "../support/compilers.mjs";
import { FROM_DIST, FROM_SOURCES, member, monorepo } from "../support/monorepo.mjs";
import { candidatesFile, cli, library, output } from "../support/product.mjs";
import { commitAll, json, lines, project, tsconfig, write } from "../support/project.mjs";

const LIB = "packages/lib/src/index.ts";
const VALUE = "export const value = 1;\n";
const retyped = { [LIB]: 'export const value = "one";\n' };
const USE = lines('import { value } from "lib";', "export const sum: number = value;");
const BROKEN_USE = ["packages/app/src/index.ts:2:14 TS2322"];

const libAndApp = (layout, more = {}) => ({
  ...member("lib", layout, { "src/index.ts": VALUE }),
  ...member("app", FROM_SOURCES, { "src/index.ts": USE }),
  ...member("other", FROM_SOURCES, { "src/index.ts": VALUE }),
  ...more,
});

function open(t, root, options) {
  const session = new (library().Session)(root, options);
  t.after(() => session.close());
  const judge = (files, more) => session.checkCandidate({ id: "c", files }, more);
  const newErrors = (files) => judge(files).newDiagnostics.map((it) => labelOf(root, it));
  return { judge, newErrors };
}

const check = (cwd, files, ...flags) =>
  cli(cwd, ["check", "--workspace", "--candidates", candidatesFile([{ id: "c", files }]), ...flags]);

function configsOf(root, result) {
  return Object.fromEntries(result.explanation.configs.map(({ file, reason }) => [path.relative(root, file), reason]));
}

test("packages are found by each tool's own list, and a config outside it is named with the reason", () => {
  const folders = ["apps/web", "libs/ui", "libs/old", "samples/one"];
  const files = folders.flatMap((dir) => [
    [`${dir}/package.json`, json({ name: path.basename(dir) })],
    [`${dir}/tsconfig.json`, tsconfig()],
    [`${dir}/src/index.ts`, VALUE],
  ]);
  const globs = ["apps/*", "libs/**", "!libs/old"];
  const tops = {
    "npm and Bun": { "package.json": json({ workspaces: globs }) },
    "Yarn 1": { "package.json": json({ workspaces: { packages: globs } }) },
    pnpm: { "pnpm-workspace.yaml": `packages:\n${lines(...globs.map((glob) => `  - '${glob}'`))}` },
    Nx: { "nx.json": "{}", "apps/web/project.json": "{}", "libs/ui/project.json": "{}" },
    settings: { "package.json": json({ veredicto: { ignore: ["samples", "libs/old"] } }) },
  };
  for (const [tool, top] of Object.entries(tops)) {
    const root = project({ "tsconfig.json": null, ...Object.fromEntries(files), ...top });
    const { projects, results } = output(check(path.join(root, "apps/web"), {}, "--explain"));
    const found = projects.map((config) => path.relative(root, path.dirname(config)));
    assert.deepEqual(found, ["apps/web", "libs/ui"], tool);
    assert.match(configsOf(root, results[0])["libs/old/tsconfig.json"], /^no project: \w*/, tool);
  }
});

test("a config that a type-check script names is a project", (t) => {
  const scripts = { "check-types": "tsc --noEmit && cd test && tsc -p ../tsconfig.test.json" };
  const more = {
    "packages/app/package.json": json({ name: "app", type: "module", scripts }),
    "packages/app/tsconfig.test.json": tsconfig({}, { include: ["test"] }),
    "packages/app/test/sum.ts": USE,
  };
  const { newErrors } = open(t, monorepo(libAndApp(FROM_SOURCES, more), ["lib"]));
  assert.deepEqual(newErrors(retyped), [...BROKEN_USE, "packages/app/test/sum.ts:2:14 TS2322"]);
});

test("bad settings are refused by name", () => {
  const causes = [
    [[], /must be an object/],
    [{ ignor: [] }, /has no setting "ignor"/],
    [{ ignore: "samples" }, /needs "ignore" to be a list/],
    [{ projects: ["nowhere"] }, /"nowhere" in "projects", which names no tsconfig/],
  ];
  for (const [veredicto, cause] of causes) {
    const top = { "package.json": json({ workspaces: ["packages/*"], veredicto }) };
    const run = check(monorepo(libAndApp(FROM_SOURCES, top), ["lib"]), {});
    assert.equal(run.status, 1);
    assert.match(run.stderr, cause);
  }
});

test("neither a candidate nor a branch can have its own errors ignored", (t) => {
  const root = monorepo(libAndApp(FROM_SOURCES), ["lib"]);
  commitAll(root);
  const settings = { "package.json": json({ workspaces: ["packages/*"], veredicto: { ignore: ["packages/app"] } }) };
  assert.deepEqual(open(t, root).newErrors({ ...retyped, ...settings }), BROKEN_USE);
  write(root, { ...retyped, ...settings });
  const [result] = output(cli(root, ["check", "--workspace", "--base", "HEAD"])).results;
  assert.deepEqual([result.verdict, result.summary.newErrors], ["fail", 1]);
});

test("a body edit behind dist loads no importer, and a change of type loads only those", (t) => {
  const root = monorepo(libAndApp(FROM_DIST), ["lib"]);
  const { judge } = open(t, root);
  const loadedAfter = (files) => {
    const states = Object.entries(configsOf(root, judge(files, { explain: true })));
    return states.filter(([, state]) => state.includes("judged by")).map(([config]) => config.split("/")[1]);
  };
  assert.deepEqual(loadedAfter({}), []);
  assert.deepEqual(loadedAfter({ [LIB]: `${VALUE}void value;\n` }), ["lib"]);
  assert.deepEqual(loadedAfter(retyped), ["app", "lib"]);
});

test("a bundler's stale output is replaced by what its sources say", (t) => {
  const exports = { ".": { types: "./dist/main.d.mts", default: "./dist/main.mjs" } };
  const layout = [{ exports, scripts: { build: "tsup --entry.main src/index.ts --dts --format esm" } }, {}];
  const more = {
    [LIB]: 'export * from "./inner";\n',
    "packages/lib/src/inner.ts": VALUE,
    "packages/lib/dist/main.d.mts": "export declare const value: any;\n",
  };
  const { judge, newErrors } = open(t, monorepo(libAndApp(layout, more), ["lib"]), { maxMemory: 1 });
  const change = { "packages/lib/src/inner.ts": retyped[LIB] };
  assert.deepEqual([newErrors(change), judge(change).coverage], [BROKEN_USE, "full"]);
});

test("output that an unknown script makes is a gap", (t) => {
  const layout = [{ types: "dist/all.d.ts", scripts: { build: "node make.js" } }, {}];
  const more = { "packages/lib/dist/all.d.ts": "export declare const value: number;\n" };
  const { judge } = open(t, monorepo(libAndApp(layout, more), ["lib"]));
  assert.deepEqual(
    judge(retyped).gaps.map((gap) => gap.reason),
    ["stale_output"],
  );
});

test("a package that is added or removed on disk is followed", (t) => {
  const root = monorepo(libAndApp(FROM_SOURCES), ["lib"]);
  const { newErrors } = open(t, root);
  write(root, member("late", FROM_SOURCES, { "src/index.ts": USE }));
  assert.deepEqual(newErrors(retyped), [...BROKEN_USE, "packages/late/src/index.ts:2:14 TS2322"]);
  fs.rmSync(path.join(root, "packages/lib"), { recursive: true });
  assert.deepEqual(
    newErrors({}),
    ["app", "late"].map((name) => `packages/${name}/src/index.ts:1:23 TS2307`),
  );
});

test("taking up or dropping another package's file makes its old error neither new nor fixed", (t) => {
  const APP = "packages/app/src/index.ts";
  const oldError = { [LIB]: `${VALUE}export const wrong: string = 1;\n` };
  for (const [from, to] of [
    [VALUE, USE],
    [USE, VALUE],
  ]) {
    const { judge } = open(t, monorepo(libAndApp(FROM_SOURCES, { ...oldError, [APP]: from }), ["lib"]));
    const { summary, suppressions } = judge({ [APP]: to });
    assert.deepEqual([summary.newErrors, summary.fixedErrors, suppressions], [0, 0, []]);
  }
});

test("what only a bundler, a generator or an install would show is a gap", (t) => {
  const manifest = (more) => json({ name: "lib", type: "module", ...bundled, ...more });
  const bundled = { exports: { ".": { types: "./dist/index.d.ts" } }, scripts: { build: "tsup" } };
  const app = { name: "app", type: "module", scripts: { typecheck: "next typegen && tsc" } };
  const more = {
    "packages/lib/tsup.config.js": 'export default { entry: ["src/index.ts"], dts: true };\n',
    "packages/app/package.json": json({ ...app, dependencies: { other: "workspace:*" } }),
    "node_modules/other/package.json": json({ name: "other" }),
  };
  const { judge } = open(t, monorepo(libAndApp([bundled, {}], more), ["lib"]));
  const changes = [
    [{ "packages/lib/package.json": manifest({ exports: { ".": { types: "./dist/index.d.mts" } } }) }, /is bundled/],
    [{ "packages/lib/tsup.config.js": 'export default { entry: ["src/index.ts"] };\n' }, /is bundled/],
    [{ "packages/lib/package.json": manifest({ name: "renamed" }) }, /renames lib/],
    [{ "packages/other/src/index.ts": "export {};\n" }, /installed copy of other/],
    [{ "packages/app/src/page.ts": "export {};\n" }, /`next typegen`/],
    [{ "packages/lib/package.json": manifest({ description: "new" }), "packages/app/src/index.ts": `${USE}\n` }, /^$/],
  ];
  for (const [files, said] of changes)
    assert.match(
      judge(files)
        .gaps.map((gap) => gap.message)
        .join(),
      said,
    );
});

test("a bundler prints under the tsconfig that it is given", (t) => {
  const scripts = { build: "tsup src/index.ts --dts --tsconfig tsconfig.build.json" };
  const more = { "packages/lib/tsconfig.build.json": tsconfig({ stripInternal: true }) };
  const { newErrors } = open(t, monorepo(libAndApp([{ types: "dist/index.d.ts", scripts }, {}], more), ["lib"]));
  const hidden = { [LIB]: `export const other = 1;\n/** @internal */\n${VALUE}` };
  assert.deepEqual(newErrors(hidden), ["packages/app/src/index.ts:1:10 TS2305"]);
});

test("a project whose base is not installed is not loaded for a change that it cannot read", (t) => {
  const more = { "packages/other/tsconfig.json": tsconfig({}, { extends: "absent/base.json", include: ["src"] }) };
  const { judge } = open(t, monorepo(libAndApp(FROM_SOURCES, more), ["lib"]));
  assert.deepEqual(judge({ [LIB]: `${VALUE}\n` }).gaps, []);
  assert.equal(judge({ "packages/other/src/index.ts": "export {};\n" }).gaps[0].reason, "config_broken");
});
