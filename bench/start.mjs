// `veredicto check` as a whole process, with and without the cache, beside a cold `tsc`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { candidatesFile, cliPath } from "../__tests__/support/product.mjs";
import { commitAll, tempDir, write } from "../__tests__/support/project.mjs";
import { candidates } from "./edits.mjs";
import { figure, median, ms, node, peakMemory, repeat, table, timed, times, tscArguments } from "./measure.mjs";

/** The bodies that the small branch edits, each in a file that is drawn evenly. */
const BRANCH_EDITS = 5;

export async function start(projects, { peers: runs, seed }) {
  for (const project of projects()) {
    const rows = await measureAll(project, runs, seed);
    table(`One process on ${project.name}`, [["Start", "Time", "Of a cold `tsc`", "Peak memory", "Of `tsc`"], ...rows]);
  }
}

async function measureAll(project, runs, seed) {
  const [candidate, ...branch] = candidates(project, "body", 1 + BRANCH_EDITS, seed);
  const judging = ["--candidates", candidatesFile([candidate])];
  const check = (...flags) => [cliPath(), "check", "-p", project.config, "--typescript", project.typescript, ...flags];
  commitAll(project.root);
  const warm = tempDir();
  node(check(...judging, "--cache-dir", warm));
  const tscMemory = await peakMemory(tscArguments(project));

  /** Each run gets its own copy of `cache`, and is followed by `tsc`, so that both meet the same load. */
  async function row(title, flags, cache) {
    const expected = outcome(node(check(...flags, "--no-cache")));
    const ours = () => check(...flags, "--cache-dir", copyOfFolder(cache));
    const pairs = repeat(runs, () => {
      const args = ours();
      let printed;
      const took = timed(() => (printed = node(args)));
      assert.deepEqual(outcome(printed), expected);
      return { took, ratio: took / timed(() => node(tscArguments(project))) };
    });
    const memory = await peakMemory(ours());
    const [took, ratio] = ["took", "ratio"].map((name) => median(pairs.map((pair) => pair[name])));
    return [title, ms(took), times(ratio), `${figure(memory)} MiB`, times(memory / tscMemory)];
  }

  const rows = [await row("Empty cache", judging, tempDir()), await row("Warm cache", judging, warm)];
  for (const { files } of branch) write("/", files);
  rows.push(await row(`Cache from before ${BRANCH_EDITS} edits`, judging, warm));
  rows.push(await row("The same, with `--base`", ["--base", "HEAD"], warm));
  return rows;
}

function copyOfFolder(dir) {
  const copy = tempDir();
  fs.cpSync(dir, copy, { recursive: true });
  return copy;
}

/** What must not depend on the cache. A crash or a timeout is no measurement. */
function outcome(printed) {
  const { baseline, results } = JSON.parse(printed);
  const [{ error, verdict, summary }] = results;
  assert.equal(error, undefined);
  return { baseline, verdict, errors: [summary.newErrors, summary.fixedErrors, summary.totalErrors] };
}
