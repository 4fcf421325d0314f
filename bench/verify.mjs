// `verify` on zod with its own Vitest tests, beside writing each candidate to disk and running `tsc` and the tests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { installed } from "../__tests__/support/compilers.mjs";
import { candidatesFile, cliPath, library } from "../__tests__/support/product.mjs";
import { json, write } from "../__tests__/support/project.mjs";
import { candidates, whileApplied } from "./edits.mjs";
import { awaited, mean, ms, node, table, timed, times, tscArguments } from "./measure.mjs";

const BATCH = 20;
const CONFIG = `export default {
  resolve: { alias: [{ find: /^zod(.*)$/, replacement: import.meta.dirname + "/src$1/index.ts" }] },
};
`;

function addVitest({ root }, tests) {
  const modules = path.join(root, "node_modules");
  fs.unlinkSync(modules);
  fs.symlinkSync(path.join(installed("vitest-4-with-types", ["vitest@4", "@types/node@22"]), "node_modules"), modules);
  const scripts = { test: `vitest run ${tests}` };
  write(root, { "package.json": json({ type: "module", scripts }), "vitest.config.mjs": CONFIG });
}

/** Every second one has a type error. */
function batchOf(project, seed) {
  const spoil = ([file, text]) => [file, `${text}export const mistake: string = 1;\n`];
  return candidates(project, "new-export", BATCH, seed).map(({ id, files }, at) => ({
    id,
    files: at % 2 === 0 ? files : Object.fromEntries(Object.entries(files).map(spoil)),
  }));
}

const isSound = (_, at) => at % 2 === 0;

/** The peer has a copy of its own, since a write to the session's tree would end its baseline. */
export async function verifying(project, peer, tests, { seed }) {
  const { root, config, typescript } = project;
  for (const copy of [project, peer]) addVitest(copy, tests);
  const [batch, peersBatch] = [batchOf(project, seed), batchOf(peer, seed)];
  const runTests = () => execFileSync("npm", ["test"], { cwd: peer.root, env: { ...process.env, CI: "true" } });
  const session = new (library().Session)(config, { typescript });
  const verifyOne = (candidate) => library().verify({ cwd: root, session, candidates: [candidate] });
  runTests();
  await verifyOne(candidates(project, "new-export", 1, seed + 1)[0]);

  const rows = [];
  for (const [at, candidate] of batch.entries()) {
    const [tsc, alone] = whileApplied(peersBatch[at], () => [() => node(tscArguments(peer)), runTests].map(timed));
    const warm = await awaited(async () => assert.equal((await verifyOne(candidate)).results[0].ok, isSound(0, at)));
    rows.push({ tsc, alone, warm });
  }
  session.close();
  const meanOf = (list, field) => mean(list.map((row) => row[field]));
  const [alone, warm] = ["alone", "warm"].map((field) => meanOf(rows.filter(isSound), field));
  table(`A candidate that passes, after the first (${tests})`, [
    ["A cold `tsc`", "The tests alone", "`verify`", "Of the tests alone"],
    [ms(meanOf(rows, "tsc")), ms(alone), ms(warm), times(warm / alone)],
  ]);

  const byHand = BATCH * (meanOf(rows, "tsc") + meanOf(rows, "alone"));
  const command = [cliPath(), "verify", "-C", root, "--typescript", typescript, "--no-cache", "--json"];
  const wholeProcess = (...flags) => {
    let results;
    const took = timed(
      () => ({ results } = JSON.parse(node([...command, "--candidates", candidatesFile(batch), ...flags]))),
    );
    assert.deepEqual(
      results.map(({ ok }) => ok),
      batch.map(isSound),
    );
    return `${ms(took)}, ${times(byHand / took)}`;
  };
  table(`A batch of ${BATCH}, half of which fail the type check`, [
    ["`tsc` and the tests on each", "`verify`", "With `--workers 2`"],
    [ms(byHand), wholeProcess(), wholeProcess("--workers", "2")],
  ]);
}
