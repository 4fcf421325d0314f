// The benchmark calls the adapters directly, so it is run here. Its times are not judged.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { ROOT } from "../support/product.mjs";
import { tempDir } from "../support/project.mjs";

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
