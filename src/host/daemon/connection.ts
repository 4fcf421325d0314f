// One client's line to a daemon.
import fs from "node:fs";
import net from "node:net";
import { VeredictoError } from "../errors.js";
import { placesOf } from "./places.js";
import { type Calls, type Reply, receive, send } from "./wire.js";

/** A daemon checks in other processes, so however busy it is, it answers a `status` at once. */
const SILENCE_MS = Number(process.env.VEREDICTO_DAEMON_SILENCE_MS) || 10_000;
/** Silence is counted in pings and not by the clock, so that a machine that slept does not blame the daemon. */
const MOST_UNANSWERED_PINGS = 10;
const STOP_MS = 20_000;

interface Waiter {
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

export class Connection {
  private readonly closed: Promise<void>;
  private readonly waiting = new Map<number, Waiter>();
  private readonly pinger: NodeJS.Timeout;
  private nextId = 0;
  private unansweredPings = 0;
  private endedBy: unknown;

  private constructor(
    private readonly socket: net.Socket,
    private readonly config: string,
    signal: AbortSignal | undefined,
  ) {
    receive<Reply>(socket, (reply) => this.waiting.get(reply.id)?.resolve(reply));
    socket.on("data", () => {
      this.unansweredPings = 0;
    });
    this.pinger = setInterval(() => this.ping(), SILENCE_MS / MOST_UNANSWERED_PINGS).unref();
    const abort = (): void => this.end(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.closed = new Promise((resolve) => {
      socket.on("close", () => {
        signal?.removeEventListener("abort", abort);
        this.close();
        resolve();
      });
    });
    if (signal?.aborted) abort();
  }

  /** Nothing where no daemon is listening. `signal` ends the connection, and rejects its calls. */
  static to(config: string, signal?: AbortSignal): Promise<Connection | undefined> {
    return new Promise((resolve) => {
      const socket = net.connect(placesOf(config).socket, () => resolve(new Connection(socket, config, signal)));
      socket.on("error", () => resolve(undefined));
    });
  }

  async call<Name extends keyof Calls>(name: Name, argument: Calls[Name]["argument"]): Promise<Calls[Name]["reply"]> {
    if (this.endedBy !== undefined) throw this.endedBy;
    const id = this.nextId++;
    const reply = new Promise<Reply>((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    send(this.socket, { id, name, argument });
    const { value, error } = await reply.finally(() => this.waiting.delete(id));
    if (error) throw new VeredictoError(error.code ?? "daemon_failed", error.message);
    return value as Calls[Name]["reply"];
  }

  private ping(): void {
    if (this.waiting.size === 0) return;
    if (this.unansweredPings++ < MOST_UNANSWERED_PINGS) {
      send(this.socket, { id: this.nextId++, name: "status", argument: null });
      return;
    }
    const message = `the background session has not answered for ${SILENCE_MS} ms: run veredicto daemon stop --project ${this.config}`;
    this.end(new VeredictoError("timeout", message));
  }

  /** Resolves once the daemon has ended its workers and is gone. */
  async stop(): Promise<void> {
    const late = new VeredictoError("timeout", `the background session did not stop within ${STOP_MS} ms`);
    const timer = setTimeout(() => this.end(late), STOP_MS);
    // Its answer is to hang up.
    await this.call("stop", null).catch(() => {});
    await this.closed;
    clearTimeout(timer);
    if (this.endedBy instanceof VeredictoError && this.endedBy.code === "timeout") throw this.endedBy;
  }

  /**
   * Takes a frozen daemon's socket away, so that the next client starts another. A daemon that finds its socket gone
   * ends itself. Returns false on Windows, where a pipe cannot be removed.
   */
  abandon(): boolean {
    if (process.platform === "win32") return false;
    fs.rmSync(placesOf(this.config).socket, { force: true });
    return true;
  }

  close(): void {
    this.end(new VeredictoError("daemon_lost", "the background session ended before it answered"));
  }

  private end(cause: unknown): void {
    this.endedBy ??= cause;
    clearInterval(this.pinger);
    this.socket.destroy();
    for (const waiter of this.waiting.values()) waiter.reject(this.endedBy);
  }
}
