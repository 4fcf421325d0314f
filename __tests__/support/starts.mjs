// A session's start in a process of its own, whose log tells how much the compiler was asked to check.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "./product.mjs";

const PROGRAM = `
const session = new (require("veredicto").Session)(...JSON.parse(process.argv[1]));
console.log(JSON.stringify({ errors: session.baseline, id: session.checkAll([{ id: "disk", files: {} }]).baseline.id }));
session.close();`;

/** The baseline that a start finds, and the number of files, libraries included, that it checks for that. */
export function started(root, options) {
  const env = { ...process.env, VEREDICTO_LOG: "debug" };
  const args = ["-e", PROGRAM, JSON.stringify([root, options])];
  const run = spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  const counts = [...run.stderr.matchAll(/check\{files=(\d+)[^}]*\}: close/g)].map(([, count]) => Number(count));
  return { baseline: JSON.parse(run.stdout), checked: counts.reduce((sum, count) => sum + count, 0) };
}
