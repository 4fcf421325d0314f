// What a real compiler and a real disk leave unchecked is a gap. `__tests__/rust/coverage.rs` has the other kinds.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { labelOf } from "../support/compilers.mjs";
import { cliPath, library } from "../support/product.mjs";
import { commitAll, git, lines, project, tsconfig, write } from "../support/project.mjs";

const clean = { "src/a.ts": "export const a: number = 1;\n" };
const broken = 'export const n: number = "";\n';
const reasonsOf = ({ gaps }) => gaps.map(({ reason }) => reason);

/** A function that judges a change in one session, until the end of test `t`. */
function judgeIn(t, root) {
  const session = new (library().Session)(root);
  t.after(() => session.close());
  return (change) => session.checkCandidate({ id: "change", ...change });
}

test("a binary change is a gap where a project reads the file, and only there", (t) => {
  const wide = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const root = project({ ...clean, "src/wide.ts": wide("export const n = 1;\n"), "src/logo.png": Buffer.from([0, 1]) });
  commitAll(root);
  write(root, { "src/wide.ts": wide(broken), "src/logo.png": Buffer.from([0, 2]) });
  const patch = git(root, "diff"); // It says only that both files differ.
  git(root, "checkout", "-q", ".");
  const { verdict, gaps } = judgeIn(t, root)({ patch });
  assert.deepEqual(
    [verdict, gaps.map(({ file, reason }) => [file, reason])],
    ["pass", [[path.join(root, "src/wide.ts"), "not_applied"]]],
  );
});

test("what `diff -r` finds on one side only is a gap, where a project could read it", (t) => {
  const root = project({ ...clean, "src/z.ts": "export {};\n", "src/lib/y.ts": "export {};\n", "src/notes.md": "" });
  const only = ["a/src: z.ts", "a/src: lib", "a/src: notes.md", "b/src: fresh"].map((name) => `Only in ${name}`);
  const patch = lines("--- a/src/a.ts", "+++ b/src/a.ts", "@@ -1,0 +2 @@", "+// note", ...only);
  assert.deepEqual(
    judgeIn(t, root)({ patch }).gaps.map(({ file, reason }) => `${reason} ${path.relative(root, file)}`),
    ["not_applied src/fresh", "not_applied src/lib", "not_applied src/z.ts"],
  );
});

test("pnpm's catalogs and overrides are dependencies, and the rest of its workspace file is not", (t) => {
  const catalog = "catalog:\n  a: 1.0.0\n  b: 1.0.0\n";
  const root = project({ ...clean, "pnpm-workspace.yaml": catalog });
  const judge = judgeIn(t, root);
  const gapsOf = (text) => reasonsOf(judge({ files: { "pnpm-workspace.yaml": text } }));
  const bumped = catalog.replace("1.0.0", "2.0.0");
  for (const text of [bumped, `${catalog}catalogs: { old: { a: 0.1.0 } }`, `${catalog}overrides: { c: 1.0.0 }`, "["])
    assert.deepEqual(gapsOf(text), ["dependencies_changed"], text);
  assert.deepEqual(gapsOf("# why\npackages: [apps/*]\ncatalog: { b: '1.0.0', a: 1.0.0 }\n"), []);
  write(root, { "pnpm-workspace.yaml": bumped });
  assert.deepEqual(reasonsOf(judge({ files: {} })), ["dependencies_changed"]);
});

// Root reads everything, unless it gives up that right.
const unprivileged =
  process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"] : ["env"];
const canDropRights = spawnSync(unprivileged[0], [...unprivileged.slice(1), "true"]).status === 0;

test("a folder that cannot be read is a gap, and its old error is hidden", { skip: !canDropRights }, async (t) => {
  const root = project({ ...clean, "src/old/n.ts": broken });
  const [command, ...args] = [
    ...unprivileged,
    process.execPath,
    cliPath(),
    "check",
    "--candidates",
    "-",
    "--format",
    "ndjson",
  ];
  const child = spawn(command, args, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  t.after(() => fs.chmodSync(path.join(root, "src/old"), 0o755));
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const disk = async (id) => {
    child.stdin.write(`${JSON.stringify({ id, files: {} })}\n`);
    return JSON.parse((await replies.next()).value);
  };
  assert.equal((await disk("readable")).summary.totalErrors, 1);
  fs.chmodSync(path.join(root, "src/old"), 0);
  const result = await disk("unreadable");
  assert.deepEqual([result.summary.fixedErrors, result.summary.hiddenErrors], [0, 1]);
  assert.deepEqual(new Set(reasonsOf(result)), new Set(["unreadable"]));
});

test("a tsconfig that extends a package which is not installed is a gap", (t) => {
  const root = project({
    ...clean,
    "tsconfig.json": tsconfig({}, { extends: "@shop/config/strict.json", include: ["src"] }),
  });
  const result = judgeIn(t, root)({ files: { "src/b.ts": "export const b = 2;\n" } });
  assert.deepEqual([result.verdict, reasonsOf(result)], ["pass", ["config_broken"]]);
});

const importing = (from) => ({
  "src/a.ts": lines(`import { size } from "${from}";`, "export const a: number = size;"),
});

/** The disk at first, the candidate, and then each change of the disk with the candidate's errors after it. */
const REPEATED = {
  "a file that only it imports changes": [
    { "gen/sizes.ts": "export const size = 1;\n" },
    importing("../gen/sizes"),
    [{}, []],
    [{ "gen/sizes.ts": 'export const size = "large";\n' }, ["src/a.ts:2:14 TS2322"]],
  ],
  "the package that it imports is installed": [
    {},
    importing("sizes"),
    [{}, ["src/a.ts:1:22 TS2307"]],
    [{ "node_modules/sizes/index.d.ts": "export declare const size: number;\n" }, []],
  ],
  "a folder of sources takes the name of a plain file": [
    { "src/tools": "" },
    {},
    [{}, []],
    [{ "src/tools": null, "src/tools/n.ts": broken }, ["src/tools/n.ts:1:14 TS2322"]],
  ],
};
for (const [name, [disk, files, ...steps]] of Object.entries(REPEATED)) {
  test(`a repeated candidate is judged anew once ${name}`, (t) => {
    const root = project({ ...clean, ...disk });
    const judge = judgeIn(t, root);
    for (const [change, errors] of steps) {
      write(root, change);
      assert.deepEqual(
        judge({ files }).newDiagnostics.map((it) => labelOf(root, it)),
        errors,
      );
    }
  });
}
