// Real TypeScript releases, installed on first use, and what their `tsc` says about a folder.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const CACHE = process.env.VEREDICTO_TEST_CACHE ?? path.join(os.tmpdir(), "veredicto-test-packages");
const RELEASES = { "5.0": "5.0.4", 5.9: "5.9.3", "6.0": "6.0.3", "7.0": "7.0.2", 7.1: "7.1.2" };

/** The Rust port of 7.1. It stands in for that release under TS=tsrs. */
const TSRS = "tsrs@7.1.0";
export const CHOSEN = process.env.TS ?? "7.1";

/** The release under test: TS=5.9 in the environment picks another. */
export const TS = CHOSEN === "tsrs" ? "7.1" : CHOSEN;

/** A folder of the cache, which `fill` makes on first use. */
export function cached(name, fill) {
  const dir = path.join(CACHE, name);
  if (!fs.existsSync(dir)) {
    // Test files run side by side, so a folder gets its name only when it is whole.
    const draft = `${dir}.${process.pid}`;
    fs.mkdirSync(draft, { recursive: true });
    fill(draft);
    if (fs.existsSync(dir)) fs.rmSync(draft, { recursive: true });
    else fs.renameSync(draft, dir);
  }
  return dir;
}

/** Installs `packages` into a cache folder once, and returns that folder. */
export function installed(name, packages) {
  return cached(name, (draft) => {
    fs.writeFileSync(path.join(draft, "package.json"), '{"private":true}');
    const flags = ["--loglevel=error", "--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps"];
    execFileSync("npm", ["install", ...flags, "--prefix", draft, ...packages], {
      cwd: draft,
      stdio: ["ignore", "ignore", "inherit"],
    });
  });
}

export function compilerDir(release = CHOSEN) {
  if (release === "tsrs") return path.join(installed("tsrs", [TSRS]), "node_modules/tsrs");
  if (!RELEASES[release]) throw new Error(`TS must be one of ${Object.keys(RELEASES).join(", ")}, tsrs`);
  const dir = installed(`typescript-${release}`, [`typescript@${RELEASES[release]}`]);
  return path.join(dir, "node_modules/typescript");
}

/** Errors of a cold `tsc`, sorted, each as "src/a.ts:3:14 TS2322" or "(project) TS5083". */
export function tscErrors(cwd, args, release = TS) {
  const tsc = path.join(compilerDir(release), "bin/tsc");
  const run = spawnSync(process.execPath, [tsc, ...args, "--pretty", "false"], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const found = labelsIn(run.stdout);
  if (run.status !== 0 && found.length === 0) throw new Error(`tsc crashed: ${run.stderr}`);
  return found;
}

/** The errors in what `tsc --pretty false` has printed, in the notation of `tscErrors`. */
export function labelsIn(stdout) {
  const found = [...stdout.matchAll(/^(?:(\S.*?)\((\d+),(\d+)\): )?error (TS\d+)/gm)];
  return found.map(([, file, line, col, code]) => label(file, line, col, code)).sort();
}

/** A veredicto diagnostic in the notation of `tscErrors`. */
export function labelOf(root, { file, position, code }) {
  return label(position && path.relative(root, file), position?.line, position?.col, code);
}

function label(file, line, col, code) {
  return file ? `${file}:${line}:${col} ${code}` : `(project) ${code}`;
}
