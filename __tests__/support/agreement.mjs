// Holds a run of checks on one session against `tsc`, and shrinks a case in which they differ.
//
// A case is { smallLib, files, steps }. A step is { edit, onDisk }, or { edit, unchecked } for a change on disk that the
// next step has to catch up with. The last step is the one that differs.
import { applied, comparing } from "./comparison.mjs";
import { compilerDir, TS } from "./compilers.mjs";
import { CompilerCrash } from "./oracle.mjs";
import { edit, generate, render } from "./programs.mjs";
import { random } from "./random.mjs";
import { smallLibCompiler } from "./small-lib.mjs";

const compilerOf = ({ smallLib }) => (smallLib ? smallLibCompiler() : compilerDir());
const undoing = (change, files) => Object.fromEntries(Object.keys(change).map((name) => [name, files[name] ?? null]));

/**
 * Judges `count` edits of one program, and gives each outcome to `observe`. A quarter are written to disk, and stay unless
 * they break much. Returns the first case that differs, if any.
 */
export async function trial(seed, count, observe) {
  const dice = random(seed);
  let model = generate(dice);
  const run = { smallLib: model.hasSmallLib, files: render(model), steps: [] };
  const work = async (comparison) => {
    if (!(await comparison.start()).agrees) return run;
    for (let done = 0; done < count; done++) {
      const { files, errors } = comparison;
      const change = edit(dice, model, files);
      const step = { edit: change.files, onDisk: dice.chance(0.25) };
      run.steps.push(step);
      const outcome = await comparison.step(step);
      observe(outcome);
      if (!outcome.agrees) return run;
      if (!step.onDisk) continue;
      if (outcome.got.length <= errors.length + 2 && outcome.got.length === outcome.expected.length) {
        model = change.model;
        continue;
      }
      run.steps.push({ edit: undoing(step.edit, files), unchecked: true });
      comparison.write(run.steps.at(-1).edit, errors);
    }
    return undefined;
  };
  return comparing(run.files, compilerOf(run), work).catch(unlessTscCrashed);
}

/** Some programs overflow the stack of `tsc`, which then has no answer to compare with. */
function unlessTscCrashed(error) {
  if (!(error instanceof CompilerCrash)) throw error;
}

/** The outcome of a case's last step, in a new session. */
export function replay(run) {
  const work = async (comparison) => {
    let outcome = await comparison.start();
    for (const step of run.steps) {
      if (step.unchecked) comparison.write(step.edit, []);
      else outcome = await comparison.step(step);
    }
    return outcome;
  };
  return comparing(run.files, compilerOf(run), work).catch(unlessTscCrashed);
}

const mapTexts = (files, change) => Object.fromEntries(Object.entries(files).flatMap(change));

function mapCase(run, change) {
  const steps = run.steps.map((step) => ({ ...step, edit: mapTexts(step.edit, change) }));
  return { ...run, files: mapTexts(run.files, change), steps };
}

/** The case with its first `count` steps done before the session starts. */
function startingAfter(run, count) {
  const written = run.steps.slice(0, count).filter(({ onDisk, unchecked }) => onDisk || unchecked);
  return {
    ...run,
    files: written.reduce((files, step) => applied(files, step.edit), run.files),
    steps: run.steps.slice(count),
  };
}

/** The codes that differ. A smaller case has to keep one, or it may be a case of something else. */
const codesOf = ({ missed, invented }) =>
  [...missed, ...invented].map((error) => /TS\d+|^\w+:/.exec(error.replace(/^\S+ (?=TS)/, ""))[0]);

/** Drops steps, files and lines for as long as the case still differs, within `tries` replays. */
export async function shrink(run, tries = 250) {
  const first = await replay(run);
  if (first?.agrees !== false) return run;
  let [least, left] = [run, tries];
  const attempt = async (smaller) => {
    const outcome = left-- > 0 ? await replay(smaller) : undefined;
    const differs = outcome !== undefined && codesOf(outcome).some((code) => codesOf(first).includes(code));
    if (differs) least = smaller;
    return differs;
  };
  /** Tries all of `parts` at once, and then each half. */
  const drop = async (parts, lacking) => {
    if (parts.length === 0 || (await attempt(lacking(parts))) || parts.length === 1) return;
    await drop(parts.slice(parts.length >> 1), lacking);
    await drop(parts.slice(0, parts.length >> 1), lacking);
  };
  for (let count = run.steps.length - 1; count > 0; count--) if (await attempt(startingAfter(run, count))) break;
  await drop(least.steps.slice(0, -1), (steps) => ({
    ...least,
    steps: least.steps.filter((it) => !steps.includes(it)),
  }));

  const versions = () => [least.files, ...least.steps.map((step) => step.edit)];
  const sources = () =>
    Object.keys(Object.assign({}, ...versions())).filter((name) => !/(tsconfig|package)\.json$/.test(name));
  const lackingFiles = (names) => mapCase(least, (entry) => (names.includes(entry[0]) ? [] : [entry]));
  const lackingRows = (file) => (rows) => {
    const kept = (text) => text.split("\n").filter((row) => !rows.includes(row));
    return mapCase(least, ([name, text]) => [[name, name === file && text !== null ? kept(text).join("\n") : text]]);
  };
  for (let round = 0; round < 2; round++) {
    await drop(sources(), lackingFiles);
    for (const file of sources()) {
      const rows = new Set(versions().flatMap((files) => files[file]?.split("\n") ?? []));
      await drop(
        [...rows].filter((row) => row !== ""),
        lackingRows(file),
      );
    }
  }
  return least;
}

/** A case as it is printed: the errors that differ, whether `full` shares the fault, and all that `caseOf` needs. */
export async function report(run) {
  const last = run.steps.at(-1) ?? { edit: {} };
  const earlier = run.steps.slice(0, -1);
  const outcome = await replay(run);
  const inFull = await replay({ ...run, steps: [...earlier, { ...last, full: true }] });
  const { smallLib, files } = run;
  return { ts: TS, smallLib, files, earlier, ...last, ...outcome, fullAgrees: inFull?.agrees };
}

export function caseOf({ smallLib, files, earlier = [], edit, onDisk }) {
  return { smallLib, files, steps: [...earlier, { edit, onDisk }] };
}
