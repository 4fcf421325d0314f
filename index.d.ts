/// <reference types="node" />
import type { Server } from "node:http";
import type {
  ApplyResult,
  BaselineInfo,
  Candidate,
  CandidateResult,
  CheckerInfo,
  CheckResponse,
  Diagnostic,
  VerifiedCandidate,
  VerifyReport,
  VerifyResponse,
} from "./protocol.js";

export type * from "./protocol.js";

export const PROTOCOL_VERSION: 1;

/** What is thrown for a bad request or project. A bad candidate is not thrown: it is a result with `error`. */
export class VeredictoError extends Error {
  constructor(code: string, message: string);
  /** Such as `invalid_request`, `missing_config`, `no_inputs`, `unsupported_compiler`, `git_failed`, `invalid_baseline` or `timeout`. */
  readonly code: string;
}

/** Given to a session, these set its baseline. Given to one check, they hold for that check alone. */
export interface BaselineOptions {
  /** A git commit to take as the baseline. Default: the disk when the session starts. */
  base?: string;
  /** With `base`: check the commit under the working tree's strictness options, such as `strict`. */
  sameOptions?: boolean;
  /** A file that `saveBaseline` wrote, in any checkout of the project, to take as the baseline. */
  baseline?: string;
  /** A file to save the baseline in. It holds the text of every source. */
  saveBaseline?: string;
}

/** The cache makes a second start cheap, in any checkout of the project. It changes no result. */
export interface CacheOptions {
  /** Default: only if `cacheDir` is given. */
  cache?: boolean;
  /** Default: `veredicto` in the user's cache folder. It gets the text of every source. */
  cacheDir?: string;
}

export interface SessionOptions extends BaselineOptions, CacheOptions {
  /** The folder of the `typescript` package that judges. Default: the project's own. */
  typescript?: string;
  /** Options as in a tsconfig, which count in place of each project's own, for the baseline too. */
  compilerOptions?: Record<string, unknown>;
  /** `typescript`, `vue-tsc`, `svelte-check`, `ty`, `pyright` or `mypy`. For the last four, the project is a folder. */
  checker?: string;
  /** Open every project of the workspace around the one that is named. A folder with no tsconfig.json does so too. */
  workspace?: boolean;
  /** In a workspace: the MiB that each worker's compilers may hold before they unload projects. Default: 2048. */
  maxMemory?: number;
}

export interface CheckOptions extends BaselineOptions {
  /** Offer re-checked fixes for the new errors. */
  withFixes?: boolean;
  /** Report changed exports, the declarations that the change reaches, and their tests. */
  withImpact?: boolean;
  /** Apply high-confidence fixes until none is left, and return the files in `repaired`. */
  repair?: boolean;
  /** Say why each file was re-checked. */
  explain?: boolean;
  /** Re-check every file. */
  full?: boolean;
  /** Return the texts that the candidate and its parents produce, in `files`. */
  withFiles?: boolean;
  /** Stop at the first new error. The verdict is exact. It has no effect with fixes, repair or impact. */
  failFast?: boolean;
  /** Fail a candidate that adds a suppression. */
  forbidSuppressions?: boolean;
  /** Fail a candidate that has a gap. */
  requireCoverage?: boolean;
  /** Give each new error its `sourceLine`. */
  frames?: boolean;
  /** Give each new error its `end`. */
  ends?: boolean;
  /** Take the disk as the new baseline first. */
  refresh?: boolean;
  /** The largest text of one file or patch. Default: 10 MiB. */
  maxFileBytes?: number;
}

/**
 * A warm session in this process. Each call blocks until it is done and cannot be interrupted; for candidates that
 * may not terminate, use `openSession`.
 *
 * ```ts
 * const session = new Session("tsconfig.json");
 * const { verdict } = session.checkCandidate({ id: "a", files: { "src/a.ts": "export const a = 1;\n" } });
 * session.close();
 * ```
 */
export class Session {
  /** Checks the project once, and keeps its errors as the baseline. `tsconfig` may be a folder, or a list of projects. */
  constructor(tsconfig: string | readonly string[], options?: SessionOptions);
  /** The absolute path of the tsconfig, or of the top folder of a workspace. */
  readonly project: string;
  readonly checker: CheckerInfo;
  /** The errors that no candidate is blamed for. Of a workspace, those of the projects that are loaded. */
  readonly baseline: Diagnostic[];
  /** Judges the disk as it is now, with the candidate laid over it. */
  checkCandidate(candidate: Candidate, options?: CheckOptions): CandidateResult;
  /** Judges each candidate on its own. */
  checkAll(candidates: readonly Candidate[], options?: CheckOptions): CheckResponse;
  baselineErrorCount(): number;
  /** The project's source files, without libraries and installed packages. */
  fileCount(): number;
  /** Takes the disk as it is now as the baseline. */
  refresh(): BaselineInfo;
  close(): void;
}

export interface PoolOptions extends SessionOptions {
  /** Each holds the whole project in memory. Default: one for each core, at most 4. */
  workers?: number;
  /**
   * The default time for one candidate. Default: 120 s, or ten times the baseline check if that is longer.
   * The start gets this and an allowance for the project's size, and then rejects with `timeout`.
   */
  timeoutMs?: number;
  /** Cancels the start. */
  signal?: AbortSignal;
}

export interface PoolCheckOptions extends CheckOptions {
  /** A candidate that takes longer fails with `timeout`, and its worker is replaced. */
  timeoutMs?: number;
  /** Rejects the call with the signal's reason, and stops its work. */
  signal?: AbortSignal;
  /** The most workers that this call may use. */
  workers?: number;
  /** Called as each result is ready, which need not be in order. */
  onResult?: (result: CandidateResult) => void;
}

/** A `Session` in child processes. While idle, it does not keep this process alive. */
export interface SessionPool {
  readonly project: string;
  readonly checker: CheckerInfo;
  readonly baseline: Diagnostic[];
  checkCandidate(candidate: Candidate, options?: PoolCheckOptions): Promise<CandidateResult>;
  checkAll(candidates: readonly Candidate[], options?: PoolCheckOptions): Promise<CheckResponse>;
  baselineErrorCount(): Promise<number>;
  fileCount(): Promise<number>;
  refresh(): Promise<BaselineInfo>;
  /** Ends the workers. Calls that are still running are rejected. */
  close(): Promise<void>;
}

export function openSession(tsconfig: string | readonly string[], options?: PoolOptions): Promise<SessionPool>;

/** Opens a pool, judges the candidates, and closes it. */
export function checkAllParallel(
  tsconfig: string | readonly string[],
  candidates: readonly Candidate[],
  options?: PoolOptions & PoolCheckOptions,
): Promise<CheckResponse>;

export interface ServerOptions {
  /** Default: 20 MiB. */
  maxRequestBytes?: number;
  /** In one request. Default: 10,000. */
  maxCandidates?: number;
  /** The requests that may be waiting or running before another gets 503. Default: 256. */
  maxQueue?: number;
  /** Default: 10 MiB. */
  maxFileBytes?: number;
}

/** The HTTP API, not yet listening. It answers loopback clients only. Closing it leaves the session open. */
export function createServer(session: Session | SessionPool, options?: ServerOptions): Server;

export interface VerifyOptions {
  /** The folder of the package.json. Default: the current one. */
  cwd?: string;
  /** Default: `typecheck`, `type-check`, `check-types` or `check:types`. Candidates run it only if it is named. */
  typecheckScript?: string;
  /** Default: `test`, or `test:unit`. */
  testScript?: string;
  skipTypecheck?: boolean;
  skipTests?: boolean;
  /** The time for one gate. Default: 10 minutes. */
  timeoutMs?: number;
  /** How much of a gate's output is kept. Default: the last 80 lines, and at most 64 KiB. */
  outputLines?: number;
  outputBytes?: number;
  /** Ends the scripts, removes the scratch copies, and rejects the call. */
  signal?: AbortSignal;
}

export interface VerifyCandidatesOptions extends VerifyOptions, SessionOptions {
  candidates: readonly Candidate[];
  /** Default: the workspace around `cwd`, or the nearest tsconfig.json under `workspace: false`. */
  project?: string | readonly string[];
  /** A warm session to use for the type gate. Until it is closed, it also keeps the scratch copies and test baselines. */
  session?: Session | SessionPool;
  /** How many candidates are tested at once. Default: 1. */
  workers?: number;
  /** Run the tests without a candidate too, and fail only for tests that newly fail. */
  testBaseline?: boolean;
  /** Run only the test files that the change can reach. */
  affected?: boolean;
  /** Put the baseline's tests, snapshots, runner configs and scripts back over each candidate. */
  protectTests?: boolean;
  /** Hidden tests: a patch, or the path of one, that is laid over each candidate after its type check. */
  testPatch?: string;
  /** Tests that have to run and pass: each a name, or `FILE::NAME`. */
  mustPass?: readonly string[];
  /** Called as each result is ready, which need not be in order. */
  onResult?: (result: VerifiedCandidate) => void;
  forbidSuppressions?: boolean;
  /** Fail a candidate that has a gap. */
  requireCoverage?: boolean;
  maxFileBytes?: number;
}

/** Type-checks each candidate, then runs the tests of those that pass, each in a scratch copy. This runs their code. */
export function verify(options: VerifyCandidatesOptions): Promise<VerifyResponse>;
/** Runs the type-check script and the test script on the working tree. */
export function verify(options?: VerifyOptions): Promise<VerifyReport>;

export interface ApplyOptions {
  /** A tsconfig, or its folder. Default: the nearest tsconfig.json. */
  project?: string | readonly string[];
  /** As for a session: paths then start at the workspace's top. */
  workspace?: boolean;
  checker?: string;
  typescript?: string;
  maxFileBytes?: number;
}

/** Writes the candidate with this id, on top of its parents, without judging it. If it throws, nothing was written. */
export function apply(candidates: readonly Candidate[], id: string, options?: ApplyOptions): ApplyResult;

/** Checks an array of candidates, or `{ candidates }`, and returns it. Throws an error that names the faulty field. */
export function validateCandidates(value: unknown): Candidate[];

/** The text of `--compact`, with paths from `base`. Default: the current folder. */
export function renderCompact(result: CandidateResult | CheckResponse, options?: { base?: string }): string;
