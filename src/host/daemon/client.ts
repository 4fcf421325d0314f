// Reaches a project's daemon, and starts it if need be. A hook runs this after every edit, so it loads little.
import fs from "node:fs";
import path from "node:path";
import { codeOf, VeredictoError } from "../errors.js";
import { Connection } from "./connection.js";
import { build, placesOf } from "./places.js";
import type { DaemonSettings } from "./wire.js";

const START_MS = 20_000;

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 15));

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Takes the right to start the daemon. The lock of a starter that died is cleared for the next try. */
function tryLock(lock: string): boolean {
  try {
    fs.writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  try {
    const holder = Number(fs.readFileSync(lock, "utf8"));
    if ((holder > 0 && !isRunning(holder)) || Date.now() - fs.statSync(lock).mtimeMs > START_MS / 2) fs.rmSync(lock);
  } catch {
    // Its holder has just released it.
  }
  return false;
}

async function start(
  config: string,
  { typescript, checker }: DaemonSettings,
  deadline: number,
  signal: AbortSignal | undefined,
): Promise<Connection | undefined> {
  const { socket, log } = placesOf(config);
  if (process.platform !== "win32") fs.rmSync(socket, { force: true });
  const errors = fs.openSync(log, "w");
  const { spawn } = require("node:child_process") as typeof import("node:child_process");
  const words = [path.join(__dirname, "daemon.js"), config, typescript ?? "", checker ?? ""];
  // It must not hold the project's folder, or the pipes that an agent waits on.
  const child = spawn(process.execPath, words, {
    cwd: path.dirname(log),
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", errors],
  });
  child.unref();
  fs.closeSync(errors);
  for (; Date.now() < deadline; await pause()) {
    signal?.throwIfAborted();
    const connection = await Connection.to(config, signal);
    if (connection) return connection;
    if (child.exitCode !== null)
      throw new VeredictoError(
        "daemon_failed",
        `the background session did not start: ${fs.readFileSync(log, "utf8").trim().slice(-500)}`,
      );
  }
  return undefined;
}

/** Whether the daemon is this build's, and judges with the compiler that is wanted. */
async function fits(daemon: Connection, settings: DaemonSettings): Promise<boolean> {
  try {
    return await daemon.call("hello", { build: build(), ...settings });
  } catch (error) {
    if (codeOf(error) === "timeout") throw error;
    return false;
  }
}

/** `signal` ends the attempt, and later the connection. */
export async function connect(config: string, given: DaemonSettings, signal?: AbortSignal): Promise<Connection> {
  const typescript = given.typescript && path.resolve(given.typescript);
  const settings = { ...given, typescript };
  const { lock, log } = placesOf(config);
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await pause()) {
    signal?.throwIfAborted();
    let connection = await Connection.to(config, signal);
    if (!connection && tryLock(lock)) {
      try {
        connection = (await Connection.to(config, signal)) ?? (await start(config, settings, deadline, signal));
      } finally {
        fs.rmSync(lock, { force: true });
      }
    }
    if (!connection) continue;
    if (await fits(connection, settings)) return connection;
    await connection.stop();
  }
  throw new VeredictoError("timeout", `the background session did not start within ${START_MS} ms: see ${log}`);
}
