// usage: node scripts/python.mjs lint|format|test|ray
// Runs the Python client's tools, from an environment in `target/` that is made on first use.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "./compile.mjs";

const environment = path.join(root, "target/python");
const python = path.join(environment, process.platform === "win32" ? "Scripts/python" : "bin/python");

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { cwd: path.join(root, "python"), stdio: "inherit" });
  if (error) console.error(`${command} cannot be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function install(extra) {
  const stamp = path.join(environment, `${extra}.toml`);
  const wanted = fs.readFileSync(path.join(root, "python/pyproject.toml"), "utf8");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === wanted) return;
  run("python3", "-m", "venv", environment);
  run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", `.[${extra}]`);
  fs.writeFileSync(stamp, wanted);
}

const tool = (...args) => run(python, "-m", ...args);

const EVERYWHERE = ["--config", "pyproject.toml", ".", "../bench"];

const TASKS = {
  lint() {
    tool("ruff", "check", ...EVERYWHERE);
    tool("ruff", "format", "--check", ...EVERYWHERE);
    tool("mypy");
  },
  format() {
    tool("ruff", "check", "--fix", ...EVERYWHERE);
    tool("ruff", "format", ...EVERYWHERE);
  },
  test: () => tool("pytest", "--quiet"),
  // By default Ray reaches out to the network, so it gets one that has loopback alone.
  ray() {
    install("ray");
    const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", python, "-m", "pytest", "--quiet", "-m", "ray"];
    run("unshare", "--map-root-user", "--net", ...inside);
  },
};

const task = TASKS[process.argv[2]];
if (!task) throw new Error(`name one of ${Object.keys(TASKS).join(", ")}`);
install("dev");
task();
