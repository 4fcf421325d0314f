// The daemon's messages: one JSON value a line. Both ends are the same build, except for `status` and `stop`,
// which must keep their form so that any release can replace any other.
import type { Socket } from "node:net";
import type {
  BaselineInfo,
  Candidate,
  CandidateResult,
  CheckerInfo,
  CheckResponse,
  PoolCheckOptions,
} from "../../../index.js";
import type { Turn } from "../generated/engine.js";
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

export interface TaskOpening {
  /** Where the task's files for this project are kept. */
  stem: string;
  /** Who has been at work since the last hook. */
  turn: Turn;
  /** The top of the git checkout, if there is one. */
  checkout?: string;
}

export interface TaskQuestion {
  stem: string;
  /** Those of the task's other projects. */
  otherStems: string[];
  /** When the task's first hook ran, in seconds since 1970. */
  beganAt: number;
  /** Real paths. */
  edited: string[];
  endsTurn: boolean;
}

export interface DaemonSettings {
  typescript?: string;
  checker?: string;
  /** These two count only while the daemon has not opened its project. */
  cacheDir?: string;
  maxMemory?: number;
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
  openTask: { argument: TaskOpening; reply: null };
  refreshTasks: { argument: { stems: string[] }; reply: BaselineInfo };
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
