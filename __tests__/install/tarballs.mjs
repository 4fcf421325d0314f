// Installing as a user does, outside the checkout. It needs no development dependency.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir } from "../support/project.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The main tarball and this platform's, quoted for a shell. */
export function tarballs() {
  const dir = path.join(ROOT, "artifacts");
  const isOurs = (name) =>
    /^veredicto-\d/.test(name) || name.startsWith(`veredicto-${process.platform}-${process.arch}`);
  const found = fs.existsSync(dir) ? fs.readdirSync(dir).filter(isOurs) : [];
  if (found.length !== 2) throw new Error("artifacts/ must hold the two tarballs of `npm run package`");
  return found.map((name) => `"${path.join(dir, name)}"`).join(" ");
}

// The commands use the cache by default, and no test may fill the user's.
process.env.XDG_CACHE_HOME = tempDir();

/** Runs a line as it would be typed, and returns what it prints. `status` is the exit code that it must have. */
export function typed(cwd, line, { status = 0, input, env } = {}) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)|^NODE_TEST/.test(name),
  );
  try {
    const printed = execSync(line, {
      cwd,
      input,
      encoding: "utf8",
      stdio: "pipe",
      env: { ...Object.fromEntries(own), ...env },
    });
    if (status === 0) return printed;
  } catch (error) {
    if (error.status === status) return error.stdout + error.stderr;
    throw new Error(`${line} exited ${error.status}:\n${error.stdout}${error.stderr}`);
  }
  throw new Error(`${line} exited 0, not ${status}`);
}
