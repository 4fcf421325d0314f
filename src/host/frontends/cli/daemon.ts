import { Connection } from "../../daemon/connection.js";
import { realConfig } from "../../daemon/places.js";
import type { Status } from "../../daemon/wire.js";
import { codeOf, VeredictoError } from "../../errors.js";
import { nearestConfig } from "../../folders.js";
import { findTarget } from "../../target.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"daemon">, action: "status" | "stop"): Promise<number> {
  const project = flags.workspace
    ? findTarget(flags.project, true).project
    : realConfig(flags.project?.at(-1) ?? nearestConfig(process.cwd()));
  const daemon = await Connection.to(project);
  let status: Status | undefined;
  if (daemon) status = await (action === "stop" ? stop(daemon) : statusOf(daemon)).finally(() => daemon.close());
  const running = status !== undefined && action === "status";
  if (flags.json) console.log(JSON.stringify({ running, project, ...status }));
  else if (!status) console.log(`not running for ${project}`);
  else if (!running) console.log(`stopped for ${project}: pid ${status.pid}`);
  else {
    const state = status.checker ? `TypeScript ${status.checker.version}, ${status.files} files` : "starting";
    console.log(`running for ${project}: pid ${status.pid}, ${state}, on ${status.socket}`);
  }
  return 0;
}

/** Nothing for a daemon that was just ending. */
async function statusOf(daemon: Connection): Promise<Status | undefined> {
  try {
    return await daemon.call("status", null);
  } catch (error) {
    if (codeOf(error) === "timeout") throw error;
    return undefined;
  }
}

/** Returns the daemon's last status. */
async function stop(daemon: Connection): Promise<Status | undefined> {
  try {
    const status = await statusOf(daemon);
    await daemon.stop();
    return status;
  } catch (error) {
    if (codeOf(error) !== "timeout") throw error;
    const next = daemon.abandon()
      ? "It is no longer used, and it ends itself if it runs again"
      : "End its process, which runs daemon.js";
    throw new VeredictoError("timeout", `the background session does not answer, so it was not stopped. ${next}`);
  }
}
