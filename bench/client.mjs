// Runs `client.py`.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { candidatesFile, cliPath, ROOT } from "../__tests__/support/product.mjs";
import { candidates } from "./edits.mjs";
import { ms, table } from "./measure.mjs";

export function pythonClient(project, { seed }) {
  const batch = candidatesFile(candidates(project, "body", 301, seed));
  const args = [path.join(ROOT, "bench/client.py"), cliPath(), project.config, project.typescript, batch];
  const env = { ...process.env, PYTHONPATH: path.join(ROOT, "python/src") };
  const [median, mean] = JSON.parse(execFileSync("python3", args, { env, encoding: "utf8" }));
  const row = (name, [pipe, client]) => [name, ms(pipe), ms(client), ms(client - pipe)];
  table(`The time outside the check, for 300 body edits of ${project.name}`, [
    ["", "A bare pipe", "The Python client", "It adds"],
    row("Median", median),
    row("Mean", mean),
  ]);
}
