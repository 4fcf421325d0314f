// The long mode of `narrowing.property.test.mjs`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { caseOf, replay, report, shrink, trial } from "./agreement.mjs";
import { TS } from "./compilers.mjs";
import { watchParts } from "./parts.mjs";

const USAGE = `usage: npm run test:long -- [--edits 50000] [--seed 1000] [--out FOLDER]
       npm run test:long -- --case FILE
Four fifths of the edits go to TypeScript 7.1 and the rest to the slower 6.0, unless TS names one release.
Each mismatch is shrunk, printed, and written to a file in FOLDER that --case runs again.`;
const EDITS_PER_PROGRAM = 40;
const PROGRESS_MS = 30_000;

function readOptions() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const out = text(path.join(os.tmpdir(), "veredicto-mismatches"));
  try {
    const { values } = parseArgs({
      options: { edits: text("50000"), seed: text("1000"), out, case: { type: "string" } },
    });
    if (!/^[1-9]\d*$/.test(values.edits) || !/^\d+$/.test(values.seed))
      throw new Error("--edits and --seed take whole numbers");
    return { ...values, edits: Number(values.edits), seed: Number(values.seed) };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    return process.exit(1);
  }
}

/** A process tests one release. Whether it found no mismatch. */
function runOn(release, args) {
  const env = { ...process.env, TS: release };
  return spawnSync(process.execPath, [process.argv[1], ...args], { env, stdio: "inherit" }).status === 0;
}

const abridged = (value) => JSON.stringify(value, null, 1).replace(/x{100,}/g, (run) => `<${run.length} x>`);

async function runCase(file) {
  const saved = JSON.parse(fs.readFileSync(file, "utf8"));
  if (!process.env.TS) return runOn(saved.ts, ["--case", file]);
  const outcome = await replay(caseOf(saved));
  console.log(abridged(outcome ?? "tsc crashes on this case"));
  return outcome?.agrees;
}

async function saveMismatch(run, file) {
  const { expected, got, ...found } = await report(await shrink(run));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify({ ...found, expected, got }, null, 1));
  console.log(`mismatch, in ${file}: ${abridged(found)}`);
}

const placesOf = (errors) =>
  errors
    .map((error) => error.split(" ", 2))
    .sort()
    .join();

async function runEdits({ edits, seed: firstSeed, out }) {
  const total = {
    edits: 0,
    "changed the errors": 0,
    "ran narrow": 0,
    "did both": 0,
    "ran in part": 0,
    mismatches: 0,
    "of them in wording only": 0,
  };
  const ranInPart = watchParts();
  const observe = ({ changedErrors, widened, agrees, missed, invented }) => {
    total.edits++;
    total["changed the errors"] += Number(changedErrors);
    total["ran narrow"] += Number(widened.length === 0);
    total["did both"] += Number(changedErrors && widened.length === 0);
    total["ran in part"] += Number(ranInPart());
    total["of them in wording only"] += Number(!agrees && placesOf(missed) === placesOf(invented));
  };
  const started = Date.now();
  const counts = () => {
    const all = Object.entries(total).map(([name, count]) => `${count} ${name}`);
    return `TypeScript ${TS}, ${Math.round((Date.now() - started) / 1000)} s: ${all.join(", ")}`;
  };
  let printed = started;
  for (let seed = firstSeed; total.edits < edits; seed++) {
    ranInPart();
    const mismatch = await trial(seed, Math.min(EDITS_PER_PROGRAM, edits - total.edits), observe);
    if (mismatch) {
      total.mismatches++;
      await saveMismatch(mismatch, path.join(out, `${TS}-seed-${seed}.json`));
    }
    if (Date.now() - printed < PROGRESS_MS) continue;
    printed = Date.now();
    console.log(`after seed ${seed}, ${counts()}`);
  }
  console.log(counts());
  return total.mismatches === 0;
}

/** The second release gets other programs than the first. */
function runBoth({ edits, seed, out }) {
  const runShare = (release, share, from) =>
    runOn(release, ["--edits", share, "--seed", from, "--out", out].map(String));
  const first = Math.ceil(edits * 0.8);
  const passed = [runShare("7.1", first, seed), edits === first || runShare("6.0", edits - first, seed + first)];
  return passed.every(Boolean);
}

const options = readOptions();
if (options.case) process.exitCode = (await runCase(options.case)) ? 0 : 1;
else process.exitCode = (process.env.TS ? await runEdits(options) : runBoth(options)) ? 0 : 1;
