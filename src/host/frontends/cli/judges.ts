// Who judges for `check`: a pool of its own, or the project's daemon.
import type { BaselineOptions, Candidate, CandidateResult, Failure, PoolCheckOptions } from "../../../../index.js";
import { connect } from "../../daemon/client.js";
import { realConfig } from "../../daemon/places.js";
import { codeOf, messageOf } from "../../errors.js";
import { checkerOf, Pool, type Request } from "../../pool/pool.js";
import { PROTOCOL_VERSION } from "../../requests.js";
import { askRust } from "../../stateless.js";

export interface Setup {
  config: string;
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

export async function onPool({ config, chosen, options, ...session }: Setup): Promise<Judge> {
  const pool = await Pool.open(config, { ...chosen, ...session, timeoutMs: options.timeoutMs });
  return { ...(await pool.request(options)), close: () => pool.close() };
}

export async function onDaemon({ config, typescript, cacheDir, chosen, workers, options }: Setup): Promise<Judge> {
  const daemon = await connect(realConfig(config), { typescript, cacheDir });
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
    response: (results) => ({ ...latest, results }),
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

function withoutBaseline({ config, typescript }: Setup, failure: Failure): Judge {
  const checker = checkerOf(config, typescript);
  const baseline = { id: "", errorCount: 0, changedFiles: 0 };
  const judge: Judge = {
    lanes: 1,
    judge: async (candidate) => unjudged(judge, candidate, failure),
    response: (results) => ({ protocolVersion: PROTOCOL_VERSION, project: config, checker, baseline, results }),
    close() {},
  };
  return judge;
}

export function unjudged(judge: Judge, { id }: Candidate, failure: Failure): CandidateResult {
  return askRust("failure", { id, baselineErrors: judge.response([]).baseline.errorCount, failure });
}
