// Judges real changes, one after another, beside the peers.
//
// A history is { project, steps }. A step is { name, enter, files, singles }: `enter` puts the tree before it on disk,
// `files` is the whole change by absolute path, and `singles` are those of its files that are also judged alone.
import fs from "node:fs";
import path from "node:path";
import { labelOf } from "../__tests__/support/compilers.mjs";
import { library } from "../__tests__/support/product.mjs";
import { whileApplied } from "./edits.mjs";
import { figure, mean, median, ms, quantile, repeat, table, timed, times, UsageError } from "./measure.mjs";
import { coldRun, PEERS } from "./peers.mjs";

export const PEER_NAMES = ["cold", ...Object.keys(PEERS)];
const [ONE, WHOLE] = ["One file", "Whole"];

/** A change of one file is judged once, and counts as both kinds. */
function candidatesOf({ name, files, singles }, root) {
  const count = Object.keys(files).length;
  const alone = (file, kinds) => ({
    id: `${name} ${path.relative(root, file)}`,
    kinds,
    files: { [file]: files[file] },
  });
  if (count === 1) return [alone(Object.keys(files)[0], [ONE, WHOLE])];
  return [...singles.map((file) => alone(file, [ONE])), { id: `${name} (${count} files)`, kinds: [WHOLE], files }];
}

function judge(session, candidate) {
  let result;
  const took = timed(() => {
    result = session.checkCandidate({ id: candidate.id, files: candidate.files }, { explain: true });
  });
  if (result.error) throw new Error(`${candidate.id}: ${result.error.message}`);
  return { ...candidate, result, took: { ours: took } };
}

const isInProject = ({ files, result }) => result.uncheckedFiles.length < Object.keys(files).length;

function confirm(project, candidate) {
  const { took, errors } = whileApplied(candidate, () => coldRun(project));
  const { summary, newDiagnostics } = candidate.result;
  candidate.took.cold = took;
  candidate.agrees =
    summary.totalErrors === errors.length && newDiagnostics.every((it) => errors.includes(labelOf(project.root, it)));
}

/** The steps that change the project, each with its judged candidates. */
function judgeAll({ project, steps }, peers) {
  steps[0].enter();
  const session = new (library().Session)(project.config, { typescript: project.typescript });
  try {
    const judged = steps.map((step) => {
      step.enter();
      session.refresh();
      const candidates = candidatesOf(step, project.root)
        .map((it) => judge(session, it))
        .filter(isInProject);
      if (peers.includes("cold")) for (const candidate of candidates) confirm(project, candidate);
      return { enter: step.enter, candidates };
    });
    return { version: session.checker.version, steps: judged.filter(({ candidates }) => candidates.length > 0) };
  } finally {
    session.close();
  }
}

const timesOf = (candidates, name) => candidates.map(({ took }) => took[name]).filter((took) => took !== undefined);

function printTimes(title, candidates, coldMs) {
  const titles = {
    cold: "Cold `tsc`",
    ...Object.fromEntries(Object.entries(PEERS).map(([name, peer]) => [name, peer.title])),
    ours: "veredicto",
  };
  const rows = [ONE, WHOLE].flatMap((kind) =>
    Object.entries(titles).flatMap(([name, judgedBy]) => {
      const all = timesOf(
        candidates.filter(({ kinds }) => kinds.includes(kind)),
        name,
      );
      if (all.length === 0) return [];
      const figures = [median(all), mean(all), quantile(all, 0.9)].map(
        (took) => `${ms(took)}, ${times(coldMs / took)}`,
      );
      return [[kind, judgedBy, all.length, ...figures, figure(Math.max(...all) / coldMs)]];
    }),
  );
  table(title, [
    ["Change", "Judged by", "Candidates", "Median", "Mean", "90th percentile", "Slowest, in cold runs"],
    ...rows,
  ]);
}

function rowOf({ id, kinds, took, agrees, result }, root) {
  const widened = result.explanation.widened[0]?.reason.replaceAll(`${root}${path.sep}`, "");
  return { id, kinds, took, agrees, checkedFiles: result.summary.checkedFiles, widened };
}

function printSlowest(rows) {
  const slowest = rows.toSorted((one, other) => other.took.ours - one.took.ours).slice(0, 3);
  table("The slowest candidates", [
    ["Candidate", "veredicto", "Files checked", "Widened because"],
    ...slowest.map(({ id, took, checkedFiles, widened = "" }) => [id, ms(took.ours), checkedFiles, widened]),
  ]);
}

function printAgreement(rows) {
  const wrong = rows.filter(({ agrees }) => !agrees);
  console.log(`\n${rows.length - wrong.length} of ${rows.length} candidates agree with \`tsc\`.`);
  for (const { id } of wrong) console.log(`- ${id} does not`);
  if (wrong.length > 0) process.exitCode = 1;
}

/** `peers` are among `PEER_NAMES`. `log` is a file that gets a line of JSON for each candidate. */
export async function measureHistory(history, { peers, log }) {
  const { project } = history;
  const { version, steps } = judgeAll(history, peers);
  const candidates = steps.flatMap((step) => step.candidates);
  if (candidates.length === 0)
    throw new UsageError(`no change touches a file of ${path.relative(project.root, project.config)}`);
  const coldMs = median(peers.includes("cold") ? timesOf(candidates, "cold") : repeat(3, () => coldRun(project).took));
  for (const name of Object.keys(PEERS).filter((name) => peers.includes(name))) {
    for (const [candidate, took] of await PEERS[name].measure(project, steps)) candidate.took[name] = took;
  }
  const rows = candidates.map((candidate) => rowOf(candidate, project.root));
  if (log) fs.appendFileSync(log, rows.map((row) => `${JSON.stringify({ project: project.name, ...row })}\n`).join(""));
  printTimes(
    `${project.name} on TypeScript ${version}: each time, and how much faster it is than a cold run of ${ms(coldMs)}`,
    candidates,
    coldMs,
  );
  printSlowest(rows);
  if (peers.includes("cold")) printAgreement(rows);
}
