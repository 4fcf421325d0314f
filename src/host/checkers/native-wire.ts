// A blocking connection to the JSON-RPC mode of TypeScript 7.1's server. The package's own blocking channel carries one
// request at a time, which keeps the compiler on one core. This one can leave requests running while it asks others.
import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import type { Socket } from "node:net";

/** The `.gen` form of an API call, or several joined by `yield*`: it yields requests, and is given their results. */
export type Steps<Result = void> = Generator<{ method: string; params: unknown }, Result, unknown>;

/** A call of the API, which can also be made step by step. */
export interface Call<Arguments extends unknown[], Result> {
  (...args: Arguments): Result;
  gen(...args: Arguments): Steps<Result>;
}

export interface Task {
  wait(): void;
}

/** Node has no public way to read a child's pipe without the event loop. The package's own channel does the same. */
interface Pipe extends Socket {
  _handle: { fd: number; setBlocking(blocks: boolean): void; readStop(): void };
}

interface Message {
  id: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

const HEADER_START = "Content-Length: ";
const HEADER_END = "\r\n\r\n";
/** The API parses a result itself, so one that starts as usual is handed on as text. */
const RESULT_START = /^\{"jsonrpc":"2\.0","id":(\d+),"result":/;
const BUFFER_BYTES = 1 << 18;

/** The server ends when its input does, and so with this process. */
export class Wire {
  private readonly child: ChildProcess;
  private readonly input: Pipe;
  private readonly output: Pipe;
  private lastId = 0;
  /** What to do with the result of each request that is under way. */
  private readonly awaited = new Map<number, (json: string) => void>();
  private unsent = "";
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private unread = this.buffer.subarray(0, 0);
  /** After a failure, nobody knows which messages are still to come. */
  private failure: unknown;

  constructor(
    executable: string,
    args: string[],
    env: NodeJS.ProcessEnv,
    private readonly answer: (callback: string, argument: unknown) => unknown,
  ) {
    this.child = spawn(executable, args, { stdio: ["pipe", "pipe", "inherit"], env });
    // A start that fails shows as a closed pipe.
    this.child.on("error", () => {});
    this.child.unref();
    this.input = this.child.stdout as Pipe;
    this.output = this.child.stdin as Pipe;
    for (const pipe of [this.input, this.output]) {
      pipe._handle.setBlocking(true);
      pipe.unref();
    }
    // Or the event loop would take the replies that come while nobody waits.
    this.input._handle.readStop();
  }

  requestSync(method: string, payload: string | undefined): string {
    let result = "";
    const id = this.send(method, payload, (json) => {
      result = json;
    });
    this.receiveWhile(() => this.awaited.has(id));
    return result;
  }

  requestBinarySync(method: string, payload: Uint8Array): Uint8Array {
    const result = JSON.parse(this.requestSync(method, Buffer.from(payload).toString())) as { data: string } | null;
    return Buffer.from(result?.data ?? "", "base64");
  }

  /** Sends the first request of `steps`. The others follow whenever this connection is waiting for anything. */
  begin(steps: Steps<unknown>): Task {
    let isDone = false;
    const resume = (result?: unknown): void => {
      const next = steps.next(result);
      if (next.done) isDone = true;
      else this.send(next.value.method, JSON.stringify(next.value.params), (json) => resume(JSON.parse(json)));
    };
    resume();
    this.flush();
    return { wait: () => this.receiveWhile(() => !isDone) };
  }

  close(): void {
    this.child.kill("SIGKILL");
    this.input.destroy();
    this.output.destroy();
  }

  private send(method: string, params: string | undefined, onResult: (json: string) => void): number {
    const id = ++this.lastId;
    this.awaited.set(id, onResult);
    this.queue(`{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params ?? null}}`);
    return id;
  }

  private queue(json: string): void {
    this.unsent += `${HEADER_START}${Buffer.byteLength(json)}${HEADER_END}${json}`;
  }

  private flush(): void {
    const bytes = Buffer.from(this.unsent);
    this.unsent = "";
    for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(descriptorOf(this.output), bytes, sent);
  }

  private receiveWhile(isWaiting: () => boolean): void {
    if (this.failure) throw this.failure;
    try {
      while (isWaiting()) this.receive(this.nextMessage());
      this.flush();
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }

  private receive(text: string): void {
    const start = RESULT_START.exec(text);
    if (start) {
      this.deliver(Number(start[1]), text.slice(start[0].length, -1));
      return;
    }
    const { id, method, params, result, error } = JSON.parse(text) as Message;
    if (error) throw new Error(error.message);
    if (method === undefined) this.deliver(Number(id), JSON.stringify(result ?? null));
    else this.queue(JSON.stringify({ jsonrpc: "2.0", id, result: this.answer(method, params) }));
  }

  private deliver(id: number, json: string): void {
    const onResult = this.awaited.get(id);
    if (!onResult) throw new Error(`the compiler answered request ${id}, which is not open`);
    this.awaited.delete(id);
    onResult(json);
  }

  private nextMessage(): string {
    while (!this.unread.includes(HEADER_END)) this.readMore(this.unread.length + 1);
    const headerEnd = this.unread.indexOf(HEADER_END);
    const start = headerEnd + HEADER_END.length;
    const end = start + Number(this.unread.toString("latin1", HEADER_START.length, headerEnd));
    if (Number.isNaN(end)) throw new Error("the compiler sent something other than a message");
    while (this.unread.length < end) this.readMore(end);
    const text = this.unread.toString("utf8", start, end);
    this.unread = this.unread.subarray(end);
    return text;
  }

  /** The callbacks that came together are answered in one write, just before this blocks. */
  private readMore(wanted: number): void {
    this.flush();
    const kept = this.unread.length;
    if (wanted > this.buffer.length) this.buffer = Buffer.allocUnsafeSlow(wanted);
    if (this.unread.buffer !== this.buffer.buffer || this.unread.byteOffset > 0) this.unread.copy(this.buffer);
    const count = fs.readSync(descriptorOf(this.input), this.buffer, kept, this.buffer.length - kept, null);
    if (count === 0) throw new Error("the compiler's process has ended");
    this.unread = this.buffer.subarray(0, kept + count);
  }
}

/** Node closes the pipes of a child that has ended, and their numbers may then belong to other files. */
function descriptorOf(pipe: Pipe): number {
  if (pipe.destroyed) throw new Error("the compiler's process has ended");
  return pipe._handle.fd;
}
