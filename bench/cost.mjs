// Whether cost follows the job: each job at one size and at ten times that, through the command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compilerDir } from "../__tests__/support/compilers.mjs";
import { candidatesFile, cliPath } from "../__tests__/support/product.mjs";
import { json, lines, tempDir, tsconfig, write } from "../__tests__/support/project.mjs";
import { figure, median, ms, peakMemory, repeat, table, timed, tscArguments } from "./measure.mjs";

const MB = 1e6;
const DEFAULT_FILE_LIMIT = 10 * 2 ** 20;

export async function cost({ errors, exports, patchMb }, { peers: runs }) {
  for (const release of ["7.1", "6.0"]) {
    const job = (count) => minifiedLine(count, release);
    await compare(`Errors on one minified line, with TypeScript ${release}`, job, errors, runs);
  }
  await compare("`--impact` with every export of one file changed", changedExports, exports, runs);
  await compare("An oversized `--patch` file", oversizedPatch, patchMb, runs);
}

/** A job gives its `label`, Node's arguments for `ours` and for a `peer` if it has one, and a `verify` of our output. */
async function compare(title, jobOfSize, size, runs) {
  const head = ["Size", "Time", "Peak memory"];
  const rows = [];
  for (const { label, ours, verify, peer } of [size, 10 * size].map(jobOfSize)) {
    const row = [label, ...(await measure(ours, verify, runs))];
    if (peer) row.push(...(await measure(peer, finishedNormally, runs)));
    rows.push(row);
  }
  if (rows[0].length > head.length) head.push("Cold `tsc`", "Its peak memory");
  table(title, [head, ...rows]);
}

/** The median time, and the peak memory of the process tree. Sampling memory takes time, so it has a run of its own. */
async function measure(args, verify, runs) {
  const timeOneRun = () => {
    let run;
    const took = timed(() => (run = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 30 })));
    verify(run);
    return took;
  };
  return [ms(median(repeat(runs, timeOneRun))), `${figure(await peakMemory(args))} MiB`];
}

function finishedNormally({ status, stdout, stderr }) {
  assert.ok(status === 0 || /error TS\d+/.test(stdout), `tsc crashed: ${stderr}`);
}

/** A crash or a timeout is no measurement. */
function resultOf({ stdout, stderr }) {
  assert.ok(stdout.startsWith("{"), stderr);
  const [result] = JSON.parse(stdout).results;
  assert.equal(result.error, undefined);
  return result;
}

function projectWith(text, release) {
  const root = tempDir();
  write(root, { "tsconfig.json": tsconfig(), "package.json": json({ private: true }), "src/a.ts": text });
  return { config: path.join(root, "tsconfig.json"), typescript: compilerDir(release) };
}

const check = ({ config, typescript }, ...flags) => [
  cliPath(),
  "check",
  "--no-cache",
  "-p",
  config,
  "--typescript",
  typescript,
  ...flags,
];

/** We judge the edit of one file from `before` to `after`, and `tsc` checks a project that has `after`. */
function edit(before, after, release, ...flags) {
  const candidates = candidatesFile([{ id: "edit", files: { "src/a.ts": after } }]);
  return {
    ours: check(projectWith(before, release), "--candidates", candidates, ...flags),
    peer: tscArguments(projectWith(after, release)),
  };
}

function minifiedLine(count, release) {
  const line = repeat(count, (at) => `export const v${at}:string=${at};`).join("");
  return {
    label: `${count.toLocaleString("en")} errors`,
    ...edit("export {};\n", lines(line), release),
    verify: (run) => assert.equal(resultOf(run).summary.newErrors, count),
  };
}

/** `tsc` reports no impact. It shows what checking the file costs. */
function changedExports(count) {
  const file = (declaration) => repeat(count, (at) => `export const v${at}: ${declaration};\n`).join("");
  return {
    label: `${count.toLocaleString("en")} exports`,
    ...edit(file("number = 1"), file('string = ""'), "7.1", "--impact"),
    verify: (run) => assert.equal(resultOf(run).impact.changedExports.length, count),
  };
}

function oversizedPatch(megabytes) {
  const row = `+// ${"x".repeat(95)}\n`;
  const rows = Math.ceil((megabytes * MB) / row.length);
  const file = path.join(tempDir(), "large.diff");
  fs.writeFileSync(file, lines("--- /dev/null", "+++ b/src/large.ts", `@@ -0,0 +1,${rows} @@`));
  // In parts, because a string holds about 500 MB at most.
  for (let left = rows; left > 0; left -= 10_000) fs.appendFileSync(file, row.repeat(Math.min(left, 10_000)));
  const lowerLimit = megabytes * MB > DEFAULT_FILE_LIMIT ? [] : ["--max-file-bytes", "1000"];
  return {
    label: `${figure(megabytes)} MB`,
    ours: check(projectWith("export {};\n", "7.1"), "--patch", file, ...lowerLimit),
    verify({ status, stdout, stderr }) {
      assert.notEqual(status, 0);
      assert.match(stdout + stderr, /over the limit/);
    },
  };
}
