import { Connection } from "../../daemon/connection.js";
import { homeOf, realConfig } from "../../daemon/places.js";
import type { Status } from "../../daemon/wire.js";
import { codeOf, VeredictoError } from "../../errors.js";
import { ancestors, exists, nearest } from "../../folders.js";
import { findTarget, titleOf } from "../../target.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"daemon">, action: "status" | "stop"): Promise<number> {
  const projects = projectsMeant(flags);
  const found: Status[] = [];
  for (const project of projects) {
    const daemon = await Connection.to(project);
    const status =
      daemon && (await (action === "stop" ? stop(daemon) : statusOf(daemon)).finally(() => daemon.close()));
    if (status) found.push(status);
  }
  const running = found.length > 0 && action === "status";
  if (flags.json) console.log(JSON.stringify({ running, project: projects[0], ...found[0] }));
  else if (found.length === 0) console.log(`not running for ${projects[0]}`);
  else
    for (const status of found)
      console.log(running ? described(status) : `stopped for ${status.project}: pid ${status.pid}`);
  return 0;
}

/** Here, `check --daemon` uses the nearest tsconfig's daemon, and a hook that of the workspace around it. */
export function projectsMeant({ project: named, workspace }: FlagsOf<"daemon">): string[] {
  if (workspace) return [findTarget(named, true).project];
  const folders = (dir: string): string[] => {
    const top = nearest(".git", dir) ?? "";
    return ancestors(dir).filter((above) => above.length >= top.length);
  };
  const namedBy = (given: string): string[] => {
    const config = realConfig(given);
    if (!exists(config)) return [config, ...folders(homeOf(config))];
    return homeOf(given) === given ? [config, homeOf(config)] : [config];
  };
  if (named) return named.flatMap(namedBy);
  const home = nearest("tsconfig.json", ".");
  return [...(home ? [realConfig(home)] : []), ...folders(homeOf(realConfig(".")))];
}

function described({ project, pid, checker, files, socket }: Status): string {
  const state = checker ? `${titleOf(checker)}, ${files} files` : "starting";
  return `running for ${project}: pid ${pid}, ${state}, on ${socket}`;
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
