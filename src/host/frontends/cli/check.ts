import { cacheDirFrom } from "../../cache.js";
import { invalid } from "../../errors.js";
import { inLanes } from "../../pool/lanes.js";
import { defaultWorkers } from "../../pool/pool.js";
import { findTarget } from "../../target.js";
import { withWarnings } from "../../warnings.js";
import { type FlagsOf, FORMATS } from "./commands.js";
import { oneOf } from "./flags.js";
import { type Input, readInputs } from "./input.js";
import { onDaemon, onPool, openJudge, type Setup, unjudged } from "./judges.js";
import { baselineFrom, compilerOptionsFrom } from "./options.js";
import { type Format, Output, progress } from "./output.js";

export async function run(flags: FlagsOf<"check">): Promise<number> {
  const format = oneOf("--format", flags.format ?? (flags.compact ? "compact" : "json"), FORMATS);
  if (flags.compact && format !== "compact") throw invalid(`--compact and --format ${format} cannot both be given`);
  if (flags.daemon && flags["compiler-options"] !== undefined)
    throw invalid("the background session has the project's own options: leave out --daemon or --compiler-options");
  const setup = setupFrom(flags, format);
  const inputs = readInputs(flags);
  // A harness may start us and think before it writes; any other input is looked at first, to refuse a bad one at once.
  const arrival = flags.candidates === "-" ? "later" : "withRequest";
  const first = arrival === "later" && format === "ndjson" ? undefined : await inputs.next();
  progress("checking the baseline");
  const judge = await openJudge(flags.daemon ? onDaemon : onPool, setup).finally(() => progress(""));
  try {
    const output = new Output(format, setup.options);
    await output.begin(judge.response([]));
    await inLanes(judge.lanes, numbered(first?.value, inputs), async ([index, { candidate, warnings, refusal }]) => {
      const result = refusal ? unjudged(judge, candidate, refusal) : await judge.judge(candidate, arrival);
      await output.add(index, withWarnings(result, warnings));
    });
    await output.end((results) => judge.response(results));
    return output.failed ? 2 : 0;
  } finally {
    progress("");
    await judge.close();
  }
}

function setupFrom(flags: FlagsOf<"check">, format: Format): Setup {
  return {
    target: findTarget(flags.project, flags.workspace, ".", flags),
    maxMemory: flags["max-memory"],
    typescript: flags.typescript,
    compilerOptions: compilerOptionsFrom(flags),
    cacheDir: cacheDirFrom(flags),
    chosen: baselineFrom(flags),
    workers: flags.workers ?? (flags.parallel ? defaultWorkers() : 1),
    options: {
      withFixes: flags.fixes,
      withImpact: flags.impact,
      repair: flags.repair,
      explain: flags.explain,
      full: flags.full,
      withFiles: flags["with-files"],
      failFast: flags["fail-fast"],
      forbidSuppressions: flags["forbid-suppressions"],
      requireCoverage: flags["require-coverage"],
      frames: format === "pretty",
      ends: format === "sarif",
      maxFileBytes: flags["max-file-bytes"],
      timeoutMs: flags.timeout,
      refresh: flags.refresh && flags.daemon,
    },
  };
}

async function* numbered(first: Input | undefined, rest: AsyncIterable<Input>): AsyncGenerator<[number, Input]> {
  let index = 0;
  if (first) yield [index++, first];
  for await (const input of rest) yield [index++, input];
}
