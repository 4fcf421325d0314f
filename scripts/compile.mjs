// The two compile steps, shared by `build.mjs` and `package.mjs`.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const require = createRequire(import.meta.url);

/** Returns what the command prints. A failure ends this process with `advice`. */
export function run(command, args, advice, cwd = root) {
  try {
    return execFileSync(command, args, {
      cwd,
      stdio: ["ignore", "pipe", "inherit"],
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
  } catch (error) {
    console.error(
      `${error.code === "ENOENT" ? `${command} is not installed` : `${command} failed`}. ${advice(error.stdout ?? "")}`,
    );
    return process.exit(1);
  }
}

/** Writes `dist`, and returns the name of this machine's platform. */
export function compileHost() {
  fs.rmSync(path.join(root, "dist"), { recursive: true, force: true });
  run(process.execPath, [require.resolve("typescript/bin/tsc"), "-p", "."], (errors) => `\n${errors}`);
  // The fallback compiler is no dependency, so that no package manager hoists it and gives a project a `tsc`.
  const compiler = path.dirname(require.resolve("typescript/package.json"));
  fs.cpSync(compiler, path.join(root, "dist/node_modules/typescript"), { recursive: true });
  return require("../dist/platform.js").platform();
}

/** Builds the addon as `file`. `options` are Cargo's, and `flags` go to the compiler for our crate alone. */
export function compileAddon(file, options, flags = []) {
  const args = [
    "rustc",
    "--lib",
    "--locked",
    "--message-format",
    "json-render-diagnostics",
    ...options,
    "--",
    ...flags,
  ];
  const messages = run(
    "cargo",
    args,
    () => "Building veredicto from source needs Rust 1.94 or later: https://rustup.rs",
  );
  const built = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.filenames);
  // A running process may have the old file mapped, so it is replaced and not overwritten.
  fs.rmSync(file, { force: true });
  fs.copyFileSync(
    built.filenames.find((name) => /\.(so|dylib|dll)$/.test(name)),
    file,
  );
}
