// The daemon's messages: one JSON value a line. Both ends are the same build, except for `status` and `stop`,
// which must keep their form so that any release can replace any other.
import type { Socket } from "node:net";
import type { Candidate, CandidateResult, CheckerInfo, CheckResponse, PoolCheckOptions } from "../../../index.js";
import type { HookDecision, HookFacts, TaskCheck, Thrown } from "../generated/stateless.js";
import type { Arrival } from "../pool/pool.js";

export interface Status {
  pid: number;
  project: string;
  version: string;
  socket: string;
  /** Absent while the baseline is being checked. */
  checker?: CheckerInfo;
  files?: number;
}

export interface TaskQuestion {
  /** Where the task's baseline is kept. */
  baselineFile: string;
  /** Real paths. */
  edited: string[];
  forbidSuppressions: boolean;
}

export interface DaemonSettings {
  typescript?: string;
  /** Counts only while the daemon has not opened its project. */
  cacheDir?: string;
}

export interface Calls {
  status: { argument: null; reply: Status };
  stop: { argument: null; reply: null };
  /** False where the daemon is another build's or another compiler's. */
  hello: { argument: { build: string } & DaemonSettings; reply: boolean };
  begin: { argument: { options: PoolCheckOptions }; reply: CheckResponse };
  judge: {
    argument: { candidate: Candidate; arrival: Arrival };
    reply: { result: CandidateResult; response: CheckResponse };
  };
  startTask: { argument: { baselineFile: string }; reply: null };
  checkTask: { argument: TaskQuestion; reply: TaskCheck };
  decideHook: { argument: HookFacts; reply: HookDecision };
}

export type Question = { id: number; name: keyof Calls; argument: unknown };
export type Reply = { id: number; value?: unknown; error?: Thrown };

export function send(socket: Socket, message: Question | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

export function receive<T>(socket: Socket, handle: (message: T) => void): void {
  let open = "";
  socket.setEncoding("utf8").on("data", (text: string) => {
    const [first, ...rest] = text.split("\n");
    const lines = [open + first, ...rest];
    open = lines.pop() ?? "";
    try {
      for (const line of lines) handle(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
