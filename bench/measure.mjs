// Clocks, memory, the peer, and tables.
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { family } from "../__tests__/support/processes.mjs";
import { candidatesFile, cliPath } from "../__tests__/support/product.mjs";
import { tempDir } from "../__tests__/support/project.mjs";

/** A fault of what the benchmark was given. It is shown without a stack. */
export class UsageError extends Error {}

export function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

export async function awaited(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values) => quantile(values, 0.5);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const repeat = (count, action) => Array.from({ length: count }, (_, at) => action(at));

/** Runs Node. An exit other than a verdict stops the benchmark: a crash is no measurement. */
export function node(args, options = {}) {
  const run = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 30, ...options });
  if (run.status !== 0 && (run.status === null || run.stdout === ""))
    throw new Error(`${args.join(" ")}: ${run.stderr}`);
  return run.stdout;
}

/** Node's arguments for the project's own `tsc`. Without `buildInfo` it is cold. */
export function tscArguments({ config, typescript }, buildInfo) {
  const [tsc, text] = [path.join(typescript, "bin/tsc"), fs.readFileSync(config, "utf8")];
  if (text.includes('"references"')) return [tsc, "-b", config, ...(buildInfo ? [] : ["--force"])];
  const kept = buildInfo ?? (/"incremental"|"composite"|"extends"/.test(text) && path.join(tempDir(), "info"));
  return [tsc, "-p", config, "--noEmit", ...(kept ? ["--incremental", "--tsBuildInfoFile", kept] : [])];
}

export const coldTimes = (project, count = 5) => repeat(count, () => timed(() => node(tscArguments(project))));

export function checkArguments({ config, typescript }, batch) {
  return [
    cliPath(),
    "check",
    "--no-cache",
    "--project",
    config,
    "--typescript",
    typescript,
    "--compact",
    "--candidates",
    candidatesFile(batch),
  ];
}

/** The resident memory of a process and all below it, in MiB. */
export const memoryOf = (pid) => family(pid).reduce((sum, { rss }) => sum + rss, 0) / 1024;

export async function peakMemory(args) {
  const child = spawn(process.execPath, args, { stdio: "ignore" });
  let peak = 0;
  for (; child.exitCode === null && child.signalCode === null; await sleep(10))
    peak = Math.max(peak, memoryOf(child.pid));
  return peak;
}

export const figure = (value) =>
  Number(value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2)).toLocaleString("en");
export const ms = (value) => `${figure(value)} ms`;
export const times = (ratio) => `${figure(ratio)}×`;

/** Prints a Markdown table. Its first row is its head. */
export function table(title, [head, ...rows]) {
  console.log(
    `\n${title}\n\n${[head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}`,
  );
}
