// The daemon's process: one pool for one real project path, behind a local socket.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { invalid, thrown } from "../errors.js";
import { exists, ownVersion } from "../folders.js";
import { Pool, type Request } from "../pool/pool.js";
import { askRust } from "../stateless.js";
import { checkerChanged } from "../target.js";
import { build, placesOf } from "./places.js";
import { Tasks } from "./tasks.js";
import { type Calls, type DaemonSettings, type Question, receive, send } from "./wire.js";

type Handlers = { [Name in keyof Calls]: (argument: Calls[Name]["argument"]) => Promise<Calls[Name]["reply"]> };

const [config = "", typescript, checker] = process.argv.slice(2).map((word) => word || undefined);
/** A workspace's daemon is named by its top folder. */
const workspace = fs.statSync(config, { throwIfNoEntry: false })?.isDirectory();
const idleMs = Number(process.env.VEREDICTO_DAEMON_IDLE_MS) || 30 * 60_000;
const workers = Number(process.env.VEREDICTO_DAEMON_WORKERS) || 1;
const ownBuild = build();
const { socket: address, log } = placesOf(config);
const stopping = new AbortController();
const clients = new Set<net.Socket>();
const tasks = new Tasks();
let opening: Promise<Pool> | undefined;
let opened: Pool | undefined;
let lastUse = Date.now();
let inode: number | undefined;

/** A project that could not be opened is tried again at the next request: it may have been fixed. */
function open({ cacheDir, maxMemory }: DaemonSettings, startTimeoutMs?: number): Promise<Pool> {
  const options = {
    workspace,
    typescript,
    checker,
    workers,
    cacheDir,
    maxMemory,
    startTimeoutMs,
    signal: stopping.signal,
  };
  opening ??= Pool.open(config, options).then(
    (pool) => {
      opened = pool;
      return pool;
    },
    (error) => {
      opening = undefined;
      throw error;
    },
  );
  return opening;
}

function socketInode(): number | undefined {
  return process.platform === "win32" ? 0 : fs.statSync(address, { throwIfNoEntry: false })?.ino;
}

async function stop(): Promise<never> {
  // Closing unlinks the socket's path, which may by now be another daemon's.
  if (!stopping.signal.aborted && socketInode() === inode) {
    server.close();
    if (process.platform !== "win32") fs.rmSync(log, { force: true });
  }
  stopping.abort();
  await opening?.catch(() => {});
  await opened?.close();
  process.exit(0);
}

function handlersFor(signal: AbortSignal): Handlers {
  let request: Request | undefined;
  let settings: DaemonSettings = {};
  return {
    stop,
    status: async () => ({
      pid: process.pid,
      project: config,
      version: ownVersion(),
      socket: address,
      checker: opened?.checker,
      files: await opened?.fileCount(),
    }),
    async hello(client) {
      settings = client;
      return (
        client.build === ownBuild &&
        client.typescript === typescript &&
        client.checker === checker &&
        !stopping.signal.aborted &&
        !(opened && checkerChanged(opened.checker, opened.target, typescript))
      );
    },
    async begin({ options }) {
      const pool = await open(settings, options.timeoutMs);
      request = await pool.request({ ...options, signal });
      return request.response([]);
    },
    async judge({ candidate, arrival }) {
      if (!request) throw invalid("no check has begun");
      return { result: await request.judge(candidate, arrival), response: request.response([]) };
    },
    async openTask(opening) {
      await tasks.at(opening.stem).open(opening, () => open(settings));
      return null;
    },
    async checkTask(question) {
      const pool = await open(settings);
      return tasks.at(question.stem).check(question, pool, signal);
    },
    refreshTasks: async ({ stems }) => tasks.refresh(stems, await open(settings)),
    decideHook: async (facts) => askRust("decideHook", facts),
  };
}

const server = net.createServer((client) => {
  const left = new AbortController();
  const handlers = handlersFor(left.signal);
  clients.add(client);
  client
    .on("error", () => {})
    .on("close", () => {
      clients.delete(client);
      left.abort();
    });
  receive<Question>(client, (question) => void answer(client, handlers[question.name], question));
});

async function answer(client: net.Socket, handler: Handlers[keyof Calls], question: Question): Promise<void> {
  const { id, name, argument } = question;
  try {
    send(client, { id, value: await handler(argument as never) });
  } catch (error) {
    // A client that is hung up on tries another daemon, which is better than this one's "closed".
    if (!stopping.signal.aborted) send(client, { id, error: thrown(error) });
  }
  if (name !== "status") lastUse = Date.now();
}

server.listen(address, () => {
  if (process.platform !== "win32") fs.chmodSync(address, 0o600);
  inode = socketInode();
  setInterval(
    () => {
      const idle = clients.size === 0 && Date.now() - lastUse > idleMs;
      if (idle || socketInode() !== inode || !exists(workspace ? config : path.dirname(config))) void stop();
    },
    Math.min(idleMs, 1000),
  );
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
