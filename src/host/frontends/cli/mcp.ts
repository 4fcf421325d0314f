import { once } from "node:events";
import path from "node:path";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { cacheDirFrom } from "../../cache.js";
import { realConfig } from "../../daemon/places.js";
import { nearest } from "../../folders.js";
import { Pool } from "../../pool/pool.js";
import { MAX_CANDIDATES, MAX_REQUEST_BYTES } from "../../requests.js";
import { findWideTarget } from "../../target.js";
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
  let opening: Promise<Pool> | undefined;
  // A project that cannot be opened is an error of each call, which a model can read, and is tried again at the next.
  const pool = (): Promise<Pool> => {
    opening ??= (async () => Pool.open(findWideTarget(project, flags.workspace), { ...opened, signal }))();
    return opening.catch((error) => {
      opening = undefined;
      throw error;
    });
  };
  // The baseline must be taken before the agent edits.
  pool().catch(() => {});
  const home = project?.[0] ? path.dirname(realConfig(project[0])) : process.cwd();
  const maxRequestBytes = flags["max-request-bytes"] ?? MAX_REQUEST_BYTES;
  const options = {
    pool,
    cwd: nearest("package.json", home) ?? home,
    maxRequestBytes,
    maxCandidates: flags["max-candidates"] ?? MAX_CANDIDATES,
    maxFileBytes: flags["max-file-bytes"],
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
