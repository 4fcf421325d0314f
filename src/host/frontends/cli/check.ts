import type { Candidate, PoolCheckOptions, PoolOptions } from "../../../../index.js";
import { connect } from "../../daemon/client.js";
import { realConfig } from "../../daemon/places.js";
import { invalid } from "../../errors.js";
import { nearestConfig } from "../../folders.js";
import { inLanes } from "../../pool/lanes.js";
import { defaultWorkers, Pool, type Request } from "../../pool/pool.js";
import { findConfig } from "../../requests.js";
import { type FlagsOf, FORMATS } from "./commands.js";
import { oneOf } from "./flags.js";
import { readCandidates } from "./input.js";
import { Output, progress } from "./output.js";

export async function run(flags: FlagsOf<"check">): Promise<number> {
  const format = oneOf("--format", flags.format ?? (flags.compact ? "compact" : "json"), FORMATS);
  if (flags.compact && format !== "compact") throw invalid(`--compact and --format ${format} cannot both be given`);
  const config = findConfig(flags.project ?? nearestConfig(process.cwd()));
  const options: PoolCheckOptions = {
    withFixes: flags.fixes,
    withImpact: flags.impact,
    repair: flags.repair,
    explain: flags.explain,
    full: flags.full,
    forbidSuppressions: flags["forbid-suppressions"],
    frames: format === "pretty",
    maxFileBytes: flags["max-file-bytes"],
    timeoutMs: flags.timeout,
    refresh: flags.refresh && flags.daemon,
  };
  const candidates = readCandidates(flags);
  // A harness may start us and think before it writes; any other input is looked at first, to refuse a bad one at once.
  const interactive = flags.candidates === "-";
  const first = interactive && format === "ndjson" ? undefined : await candidates.next();
  const { typescript, base } = flags;
  const workers = flags.workers ?? (flags.parallel ? defaultWorkers() : 1);
  progress("checking the baseline");
  const opening = flags.daemon
    ? onDaemon(config, { typescript, base, workers }, options)
    : onPool(config, { typescript, base, workers }, options);
  const { request, close } = await opening.finally(() => progress(""));
  try {
    const output = new Output(format, options);
    await output.begin(request.response([]));
    await inLanes(request.lanes, numbered(first?.value, candidates), async ([index, candidate]) => {
      await output.add(index, await request.judge(candidate, interactive ? "later" : "withRequest"));
    });
    await output.end(request.response([]));
    return output.failed ? 2 : 0;
  } finally {
    progress("");
    await close();
  }
}

interface Judge {
  request: Request;
  close(): unknown;
}

async function onPool(config: string, session: PoolOptions, options: PoolCheckOptions): Promise<Judge> {
  const pool = await Pool.open(config, session);
  return { request: await pool.request(options), close: () => pool.close() };
}

async function onDaemon(
  config: string,
  { typescript, base, workers = 1 }: PoolOptions,
  options: PoolCheckOptions,
): Promise<Judge> {
  const daemon = await connect(realConfig(config), typescript);
  const close = (): void => daemon.close();
  let latest = await daemon.call("begin", { options, base }).catch((error) => {
    close();
    throw error;
  });
  const judge: Request["judge"] = async (candidate, arrival) => {
    const { result, response } = await daemon.call("judge", { candidate, arrival });
    latest = response;
    return result;
  };
  return { request: { lanes: workers, judge, response: (results) => ({ ...latest, results }) }, close };
}

async function* numbered(
  first: Candidate | undefined,
  rest: AsyncIterable<Candidate>,
): AsyncGenerator<[number, Candidate]> {
  let index = 0;
  if (first) yield [index++, first];
  for await (const candidate of rest) yield [index++, candidate];
}
