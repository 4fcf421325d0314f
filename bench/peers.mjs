// The other ways to judge the candidates of a history. Each peer gives a map from a candidate to its time.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { labelsIn } from "../__tests__/support/compilers.mjs";
import { family, kill } from "../__tests__/support/processes.mjs";
import { tempDir } from "../__tests__/support/project.mjs";
import { apply, whileApplied } from "./edits.mjs";
import { openFloor } from "./floor.mjs";
import { node, timed, tscArguments } from "./measure.mjs";

/** How long `tsc --watch` must stay silent before it is taken to have seen a whole change. */
const QUIET_MS = 1200;

/** Like `tscArguments`, but a cold run does not pay for build information that nothing reads. */
function coldArguments({ config, typescript }) {
  const isBuilt = fs.readFileSync(config, "utf8").includes('"references"');
  const mode = isBuilt ? ["-b", config] : ["-p", config, "--noEmit", "--composite", "false", "--incremental", "false"];
  return { args: [path.join(typescript, "bin/tsc"), ...mode, "--pretty", "false"], isBuilt };
}

/** One cold `tsc` on the disk as it is. */
export function coldRun(project) {
  const { args, isBuilt } = coldArguments(project);
  let stdout;
  const took = timed(() => {
    stdout = node(isBuilt ? [...args, "--force"] : args, { cwd: project.root });
  });
  return { took, errors: labelsIn(stdout) };
}

/** Each candidate starts from the build of its step's tree. */
function incremental(project, steps) {
  const [args, took] = [tscArguments(project, path.join(tempDir(), "info")), new Map()];
  for (const { enter, candidates } of steps) {
    enter();
    for (const candidate of candidates) {
      node(args);
      took.set(
        candidate,
        whileApplied(candidate, () => timed(() => node(args))),
      );
    }
  }
  return took;
}

function floor(project, steps) {
  const took = new Map();
  for (const { enter, candidates } of steps) {
    enter();
    const compiler = openFloor(project);
    for (const candidate of candidates) took.set(candidate, compiler.time(candidate));
    compiler.close();
  }
  return took;
}

function startWatch(project) {
  const args = [...coldArguments(project).args, "--watch", "--preserveWatchOutput", "--locale", "en"];
  const child = spawn(process.execPath, args, { cwd: project.root, stdio: ["ignore", "pipe", "inherit"] });
  let [isBusy, lastReport] = [true, 0];
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (line.includes("File change detected")) isBusy = true;
    if (line.includes("Watching for file changes")) [isBusy, lastReport] = [false, performance.now()];
  });
  /** The time from now to the last report before a silence, if there is a report. */
  const settle = async () => {
    const start = performance.now();
    while (isBusy || performance.now() - Math.max(start, lastReport) < QUIET_MS) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error("tsc --watch has ended");
      await sleep(20);
    }
    return lastReport > start ? lastReport - start : undefined;
  };
  // TypeScript 7's command is a Node process with a native child.
  const close = () => {
    for (const { pid } of family(child.pid)) kill(pid);
  };
  return { settle, close };
}

/** A candidate that it does not react to gets no time. */
async function watch(project, steps) {
  const took = new Map();
  steps[0].enter();
  const watcher = startWatch(project);
  try {
    await watcher.settle();
    for (const { enter, candidates } of steps) {
      enter();
      for (const candidate of candidates) {
        await watcher.settle();
        const undo = apply(candidate);
        took.set(candidate, await watcher.settle());
        undo();
      }
    }
  } finally {
    watcher.close();
  }
  return took;
}

/** The cold `tsc` is not among these: it takes turns with veredicto, whose results it confirms. */
export const PEERS = {
  incremental: { title: "`tsc --incremental`", measure: incremental },
  watch: { title: "`tsc --watch`", measure: watch },
  floor: { title: "Floor", measure: floor },
};
