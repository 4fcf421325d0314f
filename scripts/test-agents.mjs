// Runs `__tests__/agents` in a network namespace that has loopback alone, so that no default of an agent can reach further.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { agentsDir } from "../__tests__/agents/agents.mjs";
import { compilerDir } from "../__tests__/support/compilers.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const isolated = (...command) => {
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  return spawnSync("unshare", ["--map-root-user", "--net", "sh", "-c", script, "sh", ...command], { stdio: "inherit" });
};

if (isolated("true").status !== 0) {
  console.error("These tests need Linux with `unshare` (util-linux), `ip` (iproute2) and user namespaces.");
  process.exit(1);
}
// Nothing can be installed from inside.
agentsDir();
compilerDir();
const test = ["--test", "--test-reporter=spec", ...process.argv.slice(2), "__tests__/agents/agents.test.mjs"];
process.exitCode = isolated(process.execPath, ...test).status ?? 1;
