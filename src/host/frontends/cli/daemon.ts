import { Connection } from "../../daemon/client.js";
import { realConfig } from "../../daemon/places.js";
import { nearestConfig } from "../../folders.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"daemon">, action: string): Promise<number> {
  const project = realConfig(flags.project ?? nearestConfig(process.cwd()));
  const connection = await Connection.to(project);
  const status = await connection?.call("status", null).catch(() => undefined);
  if (action === "stop") await connection?.stop();
  connection?.close();
  const running = status !== undefined && action !== "stop";
  const state = status?.checker ? `TypeScript ${status.checker.version}, ${status.files} files` : "starting";
  if (flags.json) console.log(JSON.stringify({ running, project, ...status }));
  else if (!status) console.log(`not running for ${project}`);
  else
    console.log(
      running
        ? `running for ${project}: pid ${status.pid}, ${state}, on ${status.socket}`
        : `stopped for ${project}: pid ${status.pid}`,
    );
  return 0;
}
