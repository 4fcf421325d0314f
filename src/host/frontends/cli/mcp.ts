import { once } from "node:events";
import path from "node:path";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { namesBaseline } from "../../baselines.js";
import { cacheDirFrom } from "../../cache.js";
import { realConfig } from "../../daemon/places.js";
import { nearest } from "../../folders.js";
import { Pool } from "../../pool/pool.js";
import { MAX_CANDIDATES, MAX_REQUEST_BYTES } from "../../requests.js";
import { askRust } from "../../stateless.js";
import { findWideTarget } from "../../target.js";
import { refreshTasks, tasksAround } from "../hooks/refresh.js";
import { createMcpServer } from "../mcp/server.js";
import type { FlagsOf } from "./commands.js";
import { baselineFrom, compilerOptionsFrom } from "./options.js";
import { interruption } from "./signals.js";

export async function run(flags: FlagsOf<"mcp">): Promise<number> {
  const { project, typescript, workers = 1, timeout: timeoutMs } = flags;
  const opened = {
    ...baselineFrom(flags),
    cacheDir: cacheDirFrom(flags),
    compilerOptions: compilerOptionsFrom(flags),
    maxMemory: flags["max-memory"],
    typescript,
    workers,
    timeoutMs,
  };
  const ended = new AbortController();
  const signal = AbortSignal.any([interruption().signal, ended.signal]);
  const home = project?.[0] ? path.dirname(realConfig(project[0])) : process.cwd();
  // The baseline is the disk as it is now, however long the project takes to load.
  const checkout = nearest(".git", home);
  const isMarkable = checkout !== undefined && !namesBaseline(opened) && opened.saveBaseline === undefined;
  const mark = isMarkable ? askRust("markDisk", checkout) : null;
  let opening: Promise<Pool> | undefined;
  // A project that cannot be opened is an error of each call, which a model can read, and is tried again at the next.
  const pool = (): Promise<Pool> => {
    opening ??= (async () => {
      const made = await Pool.open(findWideTarget(project, flags.workspace, ".", flags), { ...opened, signal });
      try {
        if (mark !== null) await made.useMark(mark);
        return made;
      } catch (error) {
        await made.close();
        throw error;
      }
    })();
    return opening.catch((error) => {
      opening = undefined;
      throw error;
    });
  };
  // Without a mark, the agent must not begin before the disk has been read.
  const loading = pool().catch(() => {});
  if (mark === null && !namesBaseline(opened)) await loading;
  const maxRequestBytes = flags["max-request-bytes"] ?? MAX_REQUEST_BYTES;
  const options = {
    pool,
    cwd: nearest("package.json", home) ?? home,
    maxRequestBytes,
    maxCandidates: flags["max-candidates"] ?? MAX_CANDIDATES,
    maxFileBytes: flags["max-file-bytes"],
    textOnly: flags.text ?? false,
    refreshTasks: () =>
      refreshTasks(tasksAround(home), { typescript, checker: flags.checker, cacheDir: opened.cacheDir }),
  };
  // The transport hangs up on a message that overfills it, so it leaves room for the tools to refuse one in words.
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: 4 * maxRequestBytes + 2 ** 20,
  });
  const server = serveStdio(() => createMcpServer(options), {
    transport,
    onerror: (error) => console.error(`veredicto: ${error.message}`),
  });
  for (const event of ["end", "close"]) process.stdin.on(event, () => ended.abort());
  await once(signal, "abort");
  await server.close();
  await (await opening?.catch(() => undefined))?.close();
  process.stdin.destroy();
  return 0;
}
