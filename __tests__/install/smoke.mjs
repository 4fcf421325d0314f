// usage: node __tests__/install/smoke.mjs [INSTALLED_PROJECT]
// Each part that depends on the platform, once: the addon, both kinds of compiler, the pool, the gate and the daemon.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { ROOT, tarballs, typed } from "./tarballs.mjs";

const root = process.argv[2] ?? fs.mkdtempSync(path.join(os.tmpdir(), "veredicto-smoke-"));
fs.cpSync(path.join(ROOT, "examples/shop"), root, { recursive: true });
if (!process.argv[2]) typed(root, `npm install --ignore-scripts ${tarballs()} typescript@7.1`);

const installed = path.join(root, "node_modules/veredicto");
const veredicto = (...args) =>
  spawnSync(process.execPath, [path.join(installed, "bin/veredicto"), ...args], { cwd: root, encoding: "utf8" });
const results = (command, ...flags) => {
  const { stdout, stderr } = veredicto(command, "--candidates", "candidates.json", ...flags);
  assert.notEqual(stdout, "", stderr);
  return JSON.parse(stdout).results;
};
const wanted = ["pass", "fail", "pass"];

const session = new (createRequire(path.join(root, "package.json"))("veredicto").Session)(root);
assert.equal(session.baselineErrorCount(), 1);
session.close();
for (const flags of [
  ["--workers", "2"],
  ["--typescript", path.join(installed, "dist/node_modules/typescript")],
  ["--daemon"],
]) {
  assert.deepEqual(
    results("check", ...flags).map(({ verdict }) => verdict),
    wanted,
    flags.join(" "),
  );
}
assert.match(veredicto("daemon", "stop").stdout, /^stopped/);
assert.deepEqual(
  results("verify", "--json", "--test-baseline").map(({ ok }) => (ok ? "pass" : "fail")),
  wanted,
);
console.log(`veredicto works on ${process.platform}-${process.arch} with Node ${process.version}`);
