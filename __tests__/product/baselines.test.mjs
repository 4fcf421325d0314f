// `--same-options` and saved baselines, through every way in.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { labelOf, tscErrors } from "../support/compilers.mjs";
import { check, cli, library, output, ROOT, serve } from "../support/product.mjs";
import { commitAll, json, lines, project, tempDir, tsconfig, write } from "../support/project.mjs";

const DISK = [{ id: "disk", files: {} }];
const debt = "export const label: string = 7;\n";
const untyped = "export const id = (x) => x;\n";
const user = (from) => lines(`import { size } from "${from}";`, "export const n: number = size;");

function outcome(root, { newDiagnostics, summary, suppressions, gaps }) {
  return [
    ...newDiagnostics.map((diagnostic) => `+ ${labelOf(root, diagnostic)}`),
    ...(summary.fixedErrors > 0 ? [`${summary.fixedErrors} fixed`] : []),
    ...suppressions.map(({ kind, file }) => `${kind} ${path.relative(root, file)}`),
    ...gaps.map(({ reason, file }) => `${reason} ${path.relative(root, file)}`),
  ];
}

const judged = (root, ...flags) => outcome(root, output(cli(root, ["check", ...flags])).results[0]);
const withSameOptions = (root) => judged(root, "--base", "HEAD", "--same-options");

function changed(committed, change) {
  const root = project(committed);
  commitAll(root);
  write(root, change);
  return root;
}

const madeStrict = () =>
  changed({ "tsconfig.json": tsconfig({ strict: false }), "src/id.ts": untyped }, { "tsconfig.json": tsconfig() });

function saved(root, ...flags) {
  const file = path.join(tempDir(), "baseline");
  const { exitCode } = output(cli(root, ["check", "--save-baseline", file, ...flags]));
  assert.equal(exitCode, 0);
  return file;
}

function refusal(root, ...args) {
  const { status, stdout, stderr } = cli(root, args);
  assert.deepEqual([status, stdout], [1, ""]);
  return stderr;
}

test("--same-options forgives what stricter options find in old code, and nothing else", () => {
  const root = madeStrict();
  assert.deepEqual(judged(root, "--base", "HEAD"), ["+ src/id.ts:1:20 TS7006"]);
  write(root, { "src/none.ts": "export const none: number = null;\n" });
  assert.deepEqual(withSameOptions(root), ["+ src/none.ts:1:14 TS2322"]);
});

test("--same-options follows `extends`, to a new file too, and checks the JavaScript that the options bring in", () => {
  const extending = (base) => json({ extends: base, include: ["src"] });
  const root = changed(
    {
      "tsconfig.json": extending("./a.json"),
      "a.json": tsconfig({ strict: false, noImplicitAny: false }, {}),
      "src/id.js": untyped,
      "src/b.ts": untyped,
    },
    { "a.json": extending("./b.json"), "b.json": tsconfig({ allowJs: true, checkJs: true }, {}) },
  );
  assert.equal(tscErrors(root, ["-p", "."]).length, 2);
  assert.deepEqual(withSameOptions(root), []);
});

test("--same-options leaves the commit its own inputs, and still sees options that were loosened", () => {
  const files = { "src/id.ts": untyped, "src/old.ts": debt, "tools/old.ts": debt };
  const inputs = { include: ["src", "tools"], exclude: ["src/old.ts"] };
  const root = changed(files, { "tsconfig.json": tsconfig({ strict: false }, inputs) });
  assert.deepEqual(withSameOptions(root), [
    "+ tools/old.ts:1:14 TS2322",
    "config-loosened tsconfig.json",
    "file-excluded src/old.ts",
  ]);
});

test("--same-options forgives no import that leads nowhere, no lost library and no error of the config", () => {
  const aliased = (target, more) => tsconfig({ paths: { "@sizes": [target] }, ...more });
  const root = changed(
    {
      "tsconfig.json": aliased("./old/sizes.ts", { strict: false, noImplicitAny: false }),
      "old/sizes.ts": "export const size = 1;\n",
      "src/a.ts": user("@sizes"),
      "src/id.ts": untyped,
      "src/map.ts": "export const map = new Map();\n",
    },
    {},
  );
  const under = (config) => {
    write(root, { "tsconfig.json": config });
    return withSameOptions(root).join(", ");
  };
  assert.equal(under(aliased("./old/sizes.ts")), "");
  assert.equal(under(aliased("./typo/sizes.ts")), "+ src/a.ts:1:22 TS2307");
  assert.match(under(aliased("./old/sizes.ts", { lib: ["es5"] })), /^\+ src\/map.ts:1:24 TS2583$/);
  assert.match(under(aliased("./old/sizes.ts", { nonsense: true })), /\+ tsconfig.json:\S+ TS5023/);
  const conflicting = { exactOptionalPropertyTypes: true, strictNullChecks: false };
  assert.match(under(aliased("./old/sizes.ts", conflicting)), /\+ tsconfig.json:\S+ TS5052/);
});

test("a file that only the change makes git ignore has no old errors", () => {
  const root = changed({ "src/a.ts": "export {};\n" }, { ".gitignore": "gen\n", "src/gen/x.ts": debt });
  assert.deepEqual(judged(root, "--base", "HEAD"), ["+ src/gen/x.ts:1:14 TS2322"]);
});

test("a file that is moved out of the project on disk is excluded, and its error is not fixed", () => {
  const root = changed({ "src/a.ts": "export {};\n", "src/b.ts": debt }, { "src/b.ts": null, "old/b.ts": debt });
  assert.deepEqual(judged(root, "--base", "HEAD"), ["file-excluded old/b.ts", "no_project old/b.ts"]);
});

test("a removed package of the workspace is a gap if the commit imports it and its link is gone too", () => {
  const sizes = { "sizes/package.json": json({ name: "sizes" }), "sizes/index.ts": "export const size = 1;\n" };
  const without = (a) =>
    judged(
      changed({ ...sizes, "src/a.ts": a }, { "sizes/package.json": null, "sizes/index.ts": null }),
      "--base",
      "HEAD",
    );
  assert.deepEqual(without(user("sizes")), ["dependencies_changed sizes/package.json"]);
  assert.deepEqual(without(user("other")), []);
});

test("saving replaces an empty file or a baseline, and nothing else", () => {
  const root = project({ "src/old.ts": debt, taken: "" });
  assert.match(refusal(root, "check", "--save-baseline", "src/old.ts"), /is no saved baseline/);
  assert.equal(fs.readFileSync(path.join(root, "src/old.ts"), "utf8"), debt);
  for (const holds of ["nothing", "a baseline"])
    assert.equal(cli(root, ["check", "--save-baseline", "taken"]).status, 0, holds);
});

const withSizes = (wanted, installed, type) => ({
  "package.json": json({ name: "shop", dependencies: { sizes: wanted } }),
  "node_modules/sizes/package.json": json({ name: "sizes", version: installed, types: "index.d.ts" }),
  "node_modules/sizes/index.d.ts": `export declare const size: ${type};\n`,
  "src/a.ts": user("sizes"),
  "src/old.ts": debt,
});

test("a saved baseline judges a dependency bump in another checkout, and knows one that was not installed", () => {
  const before = project(withSizes("1.0.0", "1.0.0", "number"));
  const file = saved(before);
  fs.rmSync(before, { recursive: true });
  const against = (...state) => judged(project(withSizes(...state)), "--baseline", file);
  assert.deepEqual(against("1.0.0", "1.0.0", "number"), []);
  assert.deepEqual(against("2.0.0", "2.0.0", "string"), ["+ src/a.ts:2:14 TS2322"]);
  assert.deepEqual(against("2.0.0", "1.0.0", "number"), ["dependencies_changed package.json"]);
});

test("a saved baseline names no place, and has in another checkout the errors that that checkout finds", (t) => {
  const checkout = (below) => {
    const root = project({
      [`${below}package.json`]: json({ private: true }),
      [`${below}app/tsconfig.json`]: tsconfig(),
      [`${below}app/package.json`]: json({ name: "app" }),
      [`${below}app/src/a.ts`]: lines('import * as all from "../../lib/b";', "export const n: number = all;"),
      [`${below}lib/b.ts`]: debt,
    });
    commitAll(path.join(root, below));
    return path.join(root, below, "app");
  };
  const [first, second] = [checkout(""), checkout("deep/er/")];
  const file = saved(first);
  assert.ok(!gunzipSync(fs.readFileSync(file)).includes(path.dirname(first)));
  const sessions = [{}, { baseline: file }].map((options) => new (library().Session)(second, options));
  t.after(() => sessions.map((session) => session.close()));
  assert.ok(sessions[0].baseline.some(({ message }) => message.includes(`${path.dirname(second)}/lib/b`)));
  assert.deepEqual(sessions[1].baseline, sessions[0].baseline);
  assert.equal(sessions[1].checkAll(DISK).baseline.changedFiles, 0);
});

test("a baseline that was saved in format 1 still opens", () => {
  const file = path.join(tempDir(), "baseline");
  fs.writeFileSync(file, gzipSync(fs.readFileSync(path.join(ROOT, "__tests__/fixtures/saved-baseline-1.json"))));
  const root = project({ "src/old.ts": `// A note.\n${debt}`, "src/id.ts": untyped });
  assert.deepEqual(judged(root, "--baseline", file), ["+ src/id.ts:1:20 TS7006"]);
});

test("a baseline that cannot be used is refused, with the cause", () => {
  const files = { "package.json": json({ name: "shop" }), "src/old.ts": debt };
  const root = project(files);
  const file = saved(root);
  const bytes = fs.readFileSync(file);
  const content = JSON.parse(gunzipSync(bytes));
  const cases = [
    [bytes.subarray(0, bytes.length >> 1), /is damaged/],
    [bytes.with(bytes.length - 6, ~bytes.at(-6)), /is damaged/],
    ["", /is damaged/],
    [gzipSync("[]"), /is no saved baseline/],
    [gzipSync(json({ ...content, format: 2 })), /has format 2, .* upgrade veredicto/],
    [gzipSync(json({ ...content, baseline: { format: 99 } })), /has format 99, .* upgrade veredicto/],
  ];
  for (const [data, cause] of cases) {
    write(root, { bad: data });
    assert.match(refusal(root, "check", "--baseline", "bad"), cause);
  }
  assert.match(refusal(root, "check", "--baseline", "absent"), /absent: it does not exist/);
  const renamed = project({ ...files, "package.json": json({ name: "bank" }) });
  assert.match(
    refusal(renamed, "check", "--baseline", file),
    /another project, "shop\/tsconfig.json", and not of "bank/,
  );
  const unrelated = project({ "package.json": files["package.json"], "src/id.ts": untyped });
  assert.match(refusal(unrelated, "check", "--baseline", file), /none of its sources is here/);
});

test("flags that cannot take effect are refused, and a failed save leaves nothing behind", () => {
  const root = project({ "src/old.ts": debt, "out/taken/file": "" });
  for (const command of ["check", "verify", "mcp"])
    assert.match(refusal(root, command, "--same-options"), /pass --base/);
  assert.match(refusal(root, "check", "--base", "HEAD", "--baseline", "file"), /give one of them/);
  assert.match(refusal(root, "verify", "--save-baseline", "file"), /has no baseline/);
  assert.match(refusal(root, "verify", "--baseline", "file", "--test-baseline"), /cannot be used with/);
  assert.match(refusal(root, "check", "--save-baseline", "out/taken"), /cannot save the baseline .* it is a folder/);
  assert.deepEqual(fs.readdirSync(path.join(root, "out")), ["taken"]);
});

test("what is saved is the baseline that was chosen, and each worker of a pool gets it", () => {
  const root = changed({ "src/old.ts": debt }, { "src/old.ts": "export {};\n" });
  const file = saved(root, "--base", "HEAD");
  const candidates = ["a", "b", "c"].map((id) => ({ id, files: {} }));
  const { results } = check(root, candidates, ["--baseline", file, "--workers", "2"]);
  assert.deepEqual(
    results.map((result) => outcome(root, result)),
    Array(3).fill(["1 fixed"]),
  );
});

test("a baseline that is given to one call holds for that call alone", async (t) => {
  const { Session, openSession, verify } = library();
  const root = madeStrict();
  for (const session of [new Session(root), await openSession(root, { workers: 1 })]) {
    t.after(() => session.close());
    const verdict = async (options) => (await session.checkCandidate(DISK[0], options)).verdict;
    const file = path.join(tempDir(), "baseline");
    assert.equal(await verdict({ base: "HEAD", saveBaseline: file }), "fail");
    assert.equal(await verdict({}), "pass");
    assert.equal(await verdict({ base: "HEAD", sameOptions: true }), "pass");
    assert.equal(await verdict({ baseline: file }), "fail");
    const { results } = await verify({ cwd: root, session, candidates: DISK, baseline: file, skipTests: true });
    assert.equal(results[0].check.verdict, "fail");
    assert.equal(await verdict({}), "pass");
  }
});

test("verify takes the same flags", () => {
  const root = madeStrict();
  const verdict = (...flags) =>
    output(cli(root, ["verify", "--json", "--skip-tests", ...flags])).results[0].check.verdict;
  const file = path.join(tempDir(), "baseline");
  assert.equal(verdict("--base", "HEAD", "--same-options"), "pass");
  assert.equal(verdict("--base", "HEAD", "--save-baseline", file), "fail");
  assert.equal(verdict("--baseline", file), "fail");
});

test("the server takes them as flags and as fields, and saves over nothing but a baseline", async (t) => {
  const root = madeStrict();
  const { post, judge } = await serve(t, root, "--base", "HEAD", "--workers", "1");
  const file = path.join(tempDir(), "baseline");
  assert.equal((await judge({}, { base: "HEAD", sameOptions: true })).verdict, "pass");
  assert.equal((await judge({})).verdict, "fail");
  for (let time = 0; time < 2; time++) assert.deepEqual((await post("/v1/check", { saveBaseline: file })).results, []);
  assert.equal((await judge({}, { refresh: true })).verdict, "pass");
  assert.equal((await judge({}, { baseline: file })).verdict, "fail");
  const source = path.join(root, "src/id.ts");
  for (const fields of [{ saveBaseline: source }, { baseline: source }, { sameOptions: true }, { base: "absent" }])
    assert.equal((await post("/v1/check", { candidates: DISK, ...fields })).status, 400);
  assert.equal(fs.readFileSync(source, "utf8"), untyped);
});
