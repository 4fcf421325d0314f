// The benchmark calls the adapters directly, so it is run here. Its times are not judged.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { TS } from "../support/compilers.mjs";
import { ROOT } from "../support/product.mjs";
import { commitAll, fingerprint, git, lines, project, tempDir, write } from "../support/project.mjs";

test("the benchmark measures a user's project, and draws it", () => {
  const chart = path.join(tempDir(), "chart.svg");
  const flags = ["--project", "examples/shop/tsconfig.json", "--count", "2", "--peers", "1", "--chart", chart];
  const env = { ...process.env, INIT_CWD: ROOT };
  const run = spawnSync(process.execPath, ["bench/main.mjs", ...flags], { cwd: ROOT, env, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  for (const kind of ["body", "new-export", "signature", "member"]) {
    assert.match(run.stdout, new RegExp(`\\| ${kind} \\|.*\\d× \\|`));
    assert.ok(fs.readFileSync(chart, "utf8").includes(`>${kind}<`));
  }
  assert.doesNotMatch(run.stdout, /NaN|undefined/);
});

test("the cost benchmark does each job at two sizes", () => {
  const flags = ["cost", "--errors", "2", "--exports", "3", "--patch-mb", "0.01", "--peers", "1"];
  const run = spawnSync(process.execPath, ["bench/main.mjs", ...flags], { cwd: ROOT, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  for (const size of ["2 errors", "20 errors", "3 exports", "30 exports", "0.01 MB", "0.1 MB"])
    assert.match(run.stdout, new RegExp(`\\| ${size} \\| [\\d,.]+ ms \\| [\\d,.]+ MiB \\|`));
});

/** A clone whose app imports a package of its own workspace. Its commits edit that, and then add and delete files. */
function history() {
  const root = project(
    {
      "packages/sizes/index.ts": "export const size = 1;\n",
      "src/a.ts": lines('import { size } from "sizes";', "export const a: number = size;"),
      "src/b.ts": "export const b = 1;\n",
    },
    { "node_modules/sizes": "../packages/sizes" },
  );
  const commits = [
    {},
    { "packages/sizes/index.ts": 'export const size = "large";\n' },
    { "README.md": "# Shop\n" },
    { "src/b.ts": null, "src/c.ts": "export const c: string = 1;\n" },
  ];
  for (const files of commits) {
    write(root, files);
    commitAll(root);
  }
  return root;
}

const replay = (...flags) =>
  spawnSync(process.execPath, ["bench/main.mjs", "replay", ...flags], {
    cwd: ROOT,
    env: { ...process.env, TS },
    encoding: "utf8",
  });

test("a replay judges each commit beside every peer, and leaves the clone as it was", () => {
  const [root, log] = [history(), path.join(tempDir(), "log")];
  const state = () => [fingerprint(root), fingerprint(path.join(root, ".git"))];
  const before = state();
  const run = replay("--repo", root, "--log", log);
  assert.equal(run.status, 0, run.stderr);
  assert.deepEqual(state(), before);
  assert.match(run.stdout, /^3 of 3 candidates agree/m);
  for (const judge of ["Cold `tsc`", "`tsc --incremental`", "`tsc --watch`", "Floor", "veredicto"])
    assert.match(run.stdout, new RegExp(`\\| Whole \\| ${judge} \\| [12] \\| [\\d,.]+ ms`));
  assert.doesNotMatch(run.stdout, /NaN|undefined/);
  // The package's user is reached only if its link leads into the copy.
  assert.equal(JSON.parse(fs.readFileSync(log, "utf8").split("\n")[0]).checkedFiles, 2);
});

test("a replay names what is wrong with its input", () => {
  const root = history();
  const refusals = [
    [[], /needs --repo/],
    [["--repo", tempDir()], /not a git repository/],
    [["--repo", root, "--project", "absent.json"], /absent\.json does not exist/],
    [["--repo", root, "--peers", "wacth"], /no peer wacth/],
    [["--repo", root, "--commits", "all"], /--commits takes a count/],
  ];
  const assertRefused = (flags, why) => {
    const { status, stderr } = replay(...flags);
    assert.equal(status, 1);
    assert.match(stderr, why);
  };
  for (const [flags, why] of refusals) assertRefused(flags, why);
  write(root, { "src/a.ts": "export {};\n" });
  assertRefused(["--repo", root], /not committed.*\n M src\/a\.ts/);
  assert.equal(git(root, "status", "--short"), " M src/a.ts\n");
});
