// Who judges for `check`: a pool of its own, or the project's daemon.
import path from "node:path";
import type { BaselineOptions, Candidate, CandidateResult, Failure, PoolCheckOptions } from "../../../../index.js";
import { connect } from "../../daemon/client.js";
import { codeOf, invalid, messageOf } from "../../errors.js";
import { Pool, type Request } from "../../pool/pool.js";
import { PROTOCOL_VERSION } from "../../requests.js";
import { askRust } from "../../stateless.js";
import { checkerOf, type Target } from "../../target.js";
import { withProjects } from "../../totals.js";

export interface Setup {
  target: Target;
  maxMemory?: number;
  typescript?: string;
  compilerOptions?: Record<string, unknown>;
  cacheDir?: string;
  chosen: BaselineOptions;
  workers: number;
  options: PoolCheckOptions;
}

export interface Judge extends Request {
  close(): void | Promise<void>;
}

export async function onPool({ target, chosen, options, ...session }: Setup): Promise<Judge> {
  const pool = await Pool.open(target, { ...chosen, ...session, timeoutMs: options.timeoutMs });
  return { ...(await pool.request(options)), close: () => pool.close() };
}

export async function onDaemon({ target, chosen, workers, options, ...settings }: Setup): Promise<Judge> {
  if (target.configs.length > 0)
    throw invalid("a background session has one project or a whole workspace: pass one --project, or --workspace");
  const daemon = await connect(path.resolve(target.project), { ...settings, checker: target.checker ?? undefined });
  let latest = await daemon.call("begin", { options: { ...options, ...chosen } }).catch((error) => {
    daemon.close();
    throw error;
  });
  const judge: Judge = {
    lanes: workers,
    async judge(candidate, arrival) {
      try {
        const { result, response } = await daemon.call("judge", { candidate, arrival });
        latest = response;
        return result;
      } catch (error) {
        return unjudged(judge, candidate, timeoutOrThrow(error));
      }
    },
    response: (results) => withProjects({ ...latest, results }, latest.projects ?? null),
    close: () => daemon.close(),
  };
  return judge;
}

/** A start that misses its deadline fails each candidate with `timeout`, as a slow candidate does. */
export async function openJudge(open: (setup: Setup) => Promise<Judge>, setup: Setup): Promise<Judge> {
  try {
    return await open(setup);
  } catch (error) {
    // No result could say that nothing was saved.
    if (setup.chosen.saveBaseline !== undefined) throw error;
    return withoutBaseline(setup, timeoutOrThrow(error));
  }
}

function timeoutOrThrow(error: unknown): Failure {
  if (codeOf(error) !== "timeout") throw error;
  return { code: "timeout", message: messageOf(error) };
}

function withoutBaseline({ target, typescript }: Setup, failure: Failure): Judge {
  const checker = checkerOf(target, typescript);
  const baseline = { id: "", errorCount: 0, changedFiles: 0 };
  const judge: Judge = {
    lanes: 1,
    judge: async (candidate) => unjudged(judge, candidate, failure),
    response: (results) => ({ protocolVersion: PROTOCOL_VERSION, project: target.project, checker, baseline, results }),
    close() {},
  };
  return judge;
}

export function unjudged(judge: Judge, { id }: Candidate, failure: Failure): CandidateResult {
  return askRust("failure", { id, baselineErrors: judge.response([]).baseline.errorCount, failure });
}
