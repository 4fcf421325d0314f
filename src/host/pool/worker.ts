// The parent's handle on one worker process.
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import path from "node:path";
import { VeredictoError } from "../errors.js";
import { startTimer } from "../timers.js";
import type { Message, Operations } from "./child.js";

/** A process that is stuck in the kernel outlives SIGKILL, and is not waited for. */
const EXIT_MS = 5000;

/** The least time for loading or checking one project of a workspace, which is no candidate's doing. */
const LOAD_MS = 600_000;

interface Call {
  resolve(value: never): void;
  reject(error: unknown): void;
  onStarted?: () => void;
}

export class Worker {
  /** Settles once the process is gone, or was killed and does not go. */
  readonly ended: Promise<void>;
  private markEnded!: () => void;
  /** The pool's count of requests when this worker last looked at the disk. */
  syncedAt = 0;
  private readonly child: ChildProcess;
  private current: Call | undefined;
  private cause: unknown;
  private stderr = "";
  private isLoading = false;
  /** Starts the running deadline again. */
  private restartDeadline: (() => void) | undefined;

  constructor() {
    // It leads a process group, so that one signal also ends the compiler's process.
    this.child = fork(path.join(__dirname, "child.js"), [String(process.pid)], {
      detached: process.platform !== "win32",
      // A worker opens no connection, and reading certificates would triple the time that Node takes to start.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      execArgv: process.execArgv.filter((flag) => /^--(max-old-space-size|stack-size)=/.test(flag)),
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.child.stderr?.on("data", (text) => {
      this.stderr = (this.stderr + text).slice(-20_000);
    });
    this.child.on("message", (message: Message) => this.receive(message));
    this.ended = new Promise((resolve) => {
      this.markEnded = resolve;
    });
    this.child.on("error", (error) => this.onExit(`failed: ${error.message}`));
    this.child.on("exit", (code, signal) =>
      this.onExit(signal ? `was ended by ${signal}` : `exited with code ${code}: ${this.stderr.trim().slice(-500)}`),
    );
    this.keepParentAlive("unref");
  }

  private onExit(how: string): void {
    const why = /out of memory/i.test(this.stderr) ? "ran out of memory" : how;
    this.kill(new VeredictoError("checker_crashed", `the checker's process ${why}`));
    this.markEnded();
  }

  get alive(): boolean {
    return this.cause === undefined;
  }

  /** Only a worker that is being waited for keeps this process alive. */
  private keepParentAlive(how: "ref" | "unref"): void {
    for (const handle of [this.child, this.child.channel, this.child.stderr as Socket | null]) handle?.[how]();
  }

  /** Calls `onMissed` after `ms`, counted afresh whenever the worker has loaded projects. Returns what ends the watch. */
  deadline(ms: number, onMissed: () => void): () => void {
    let timer: NodeJS.Timeout | undefined;
    this.restartDeadline = () => {
      clearTimeout(timer);
      timer = startTimer(this.isLoading ? Math.max(ms, LOAD_MS) : ms, onMissed);
    };
    this.restartDeadline();
    return () => {
      clearTimeout(timer);
      this.restartDeadline = undefined;
    };
  }

  /** Kills the worker if `work` takes over `ms`, which rejects its call with `timeout`. */
  async within<T>(ms: number, what: string, work: () => Promise<T>): Promise<T> {
    const message = `${what} took over ${ms} ms: simplify the project's types, or raise --timeout`;
    const endWatch = this.deadline(ms, () => this.kill(new VeredictoError("timeout", message)));
    try {
      return await work();
    } finally {
      endWatch();
    }
  }

  call<Name extends keyof Operations>(
    name: Name,
    argument: Parameters<Operations[Name]>[0],
    onStarted?: () => void,
  ): Promise<ReturnType<Operations[Name]>> {
    if (!this.alive) return Promise.reject(this.cause);
    return new Promise((resolve, reject) => {
      this.current = { resolve, reject, onStarted };
      this.keepParentAlive("ref");
      // A failed send means that the process has ended, which `exit` reports.
      this.child.send([name, argument], () => {});
    });
  }

  private receive(message: Message): void {
    const call = this.current;
    if ("started" in message) {
      call?.onStarted?.();
      return;
    }
    if ("loading" in message) {
      if (message.loading !== "goesOn") this.isLoading = message.loading === "begins";
      this.restartDeadline?.();
      return;
    }
    this.current = undefined;
    this.isLoading = false;
    if (this.alive) this.keepParentAlive("unref");
    if ("value" in message) call?.resolve(message.value as never);
    else call?.reject(new VeredictoError(message.error.code ?? "checker_crashed", message.error.message));
  }

  /** Ends the process and its compiler at once. A call that is running is rejected with `cause`. */
  kill(cause: unknown): void {
    if (!this.alive) return;
    this.cause = cause;
    const giveUp = setTimeout(() => this.markEnded(), EXIT_MS);
    void this.ended.then(() => {
      clearTimeout(giveUp);
      this.keepParentAlive("unref");
    });
    try {
      if (process.platform === "win32") this.child.kill();
      else if (this.child.pid) process.kill(-this.child.pid, "SIGKILL");
    } catch {
      // The whole group is already gone.
    }
    this.current?.reject(cause);
    this.current = undefined;
  }
}
