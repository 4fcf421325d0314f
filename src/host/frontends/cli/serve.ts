import { once } from "node:events";
import net from "node:net";
import { cacheDirFrom } from "../../cache.js";
import { codeOf, invalid, messageOf } from "../../errors.js";
import { Pool } from "../../pool/pool.js";
import { findTarget } from "../../target.js";
import { createServer, isLoopback } from "../http/server.js";
import type { FlagsOf } from "./commands.js";
import { baselineFrom, compilerOptionsFrom } from "./options.js";
import { print, progress } from "./output.js";
import { interruption } from "./signals.js";

/** How long the requests under way may take after SIGTERM. */
const GRACE_MS = 3000;

async function listen(server: net.Server, port: number, host: string): Promise<void> {
  await once(server.listen(port, host), "listening").catch((error) => {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is already in use" : messageOf(error);
    throw invalid(
      `cannot listen on port ${port} of ${host}: ${cause}. Pass another --port, or --port 0 for a free one`,
    );
  });
}

export async function run(flags: FlagsOf<"serve">): Promise<number> {
  const { host: named = "127.0.0.1", port: written = "4117", typescript, workers } = flags;
  if (!isLoopback(named))
    throw invalid(`refusing to listen on the non-loopback host ${named}: the API has no authentication`);
  const [host, port] = [named.replace(/^\[(.*)\]$/, "$1"), Number(written)];
  if (!/^\d+$/.test(written) || port > 65_535)
    throw invalid(`--port must be a number from 0 to 65535, not ${JSON.stringify(written)}`);
  // A port in use should not cost a whole baseline to find out.
  const probe = net.createServer();
  await listen(probe, port, host);
  await once(probe.close(), "close");

  const { signal } = interruption();
  progress("checking the baseline");
  const opening = Pool.open(findTarget(flags.project, flags.workspace, ".", flags), {
    maxMemory: flags["max-memory"],
    ...baselineFrom(flags),
    typescript,
    compilerOptions: compilerOptionsFrom(flags),
    cacheDir: cacheDirFrom(flags),
    workers,
    timeoutMs: flags.timeout,
    signal,
  });
  const pool = await opening
    .catch((error) => (signal.aborted ? undefined : Promise.reject(error)))
    .finally(() => progress(""));
  if (!pool) return 0;
  try {
    const server = createServer(pool, {
      maxRequestBytes: flags["max-request-bytes"],
      maxCandidates: flags["max-candidates"],
      maxQueue: flags["max-queue"],
      maxFileBytes: flags["max-file-bytes"],
    });
    await listen(server, port, host);
    const { address, port: bound } = server.address() as net.AddressInfo;
    await print(`veredicto listening on http://${net.isIPv6(address) ? `[${address}]` : address}:${bound}`);
    if (!signal.aborted) await once(signal, "abort");
    const timers = [
      setInterval(() => server.closeIdleConnections(), 50),
      setTimeout(() => server.closeAllConnections(), GRACE_MS),
    ];
    await once(server.close(), "close");
    timers.forEach(clearTimeout);
    return 0;
  } finally {
    await pool.close();
  }
}
