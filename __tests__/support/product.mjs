// The built product, reached only through its package.json.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import { json, tempDir } from "./project.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const MANIFEST = path.join(ROOT, "package.json");
let schemas;

// The commands use the cache by default, and no test may see or fill the user's.
process.env.XDG_CACHE_HOME = tempDir();

/** Returns `value`, if it fits the published schema or the named definition in it. */
export function conforming(value, definition) {
  schemas ??= new Ajv({ validateFormats: false, strictTypes: false }).addSchema(
    createRequire(MANIFEST)("veredicto/docs/veredicto.schema.json"),
    "own",
  );
  assert.ok(schemas.validate(definition ? `own#/definitions/${definition}` : "own", value), schemas.errorsText());
  return value;
}

export function cliPath() {
  const { bin } = JSON.parse(fs.readFileSync(MANIFEST, "utf8"));
  return path.join(ROOT, bin.veredicto);
}

export const library = () => createRequire(MANIFEST)("veredicto");

export function cli(cwd, args, options = {}) {
  const limits = { encoding: "utf8", timeout: 180_000, maxBuffer: 1 << 28 };
  return spawnSync(process.execPath, [cliPath(), ...args], { cwd, ...limits, ...options });
}

/** The same without blocking. `ended` gives what `cli` does. */
export function start(cwd, args, options = {}) {
  const child = spawn(process.execPath, [cliPath(), ...args], { cwd, ...options });
  const seen = { stdout: "", stderr: "" };
  for (const name of Object.keys(seen)) child[name].on("data", (text) => (seen[name] += text));
  return Object.assign(child, {
    ended: new Promise((resolve) => child.on("close", (status) => resolve({ ...seen, status }))),
  });
}

export function output(run) {
  assert.match(run.stdout, /^\s*\{/, `no JSON on stdout; exit ${run.status}: ${run.stderr}`);
  const reply = JSON.parse(run.stdout);
  const definition = reply.checker ? undefined : reply.results ? "VerifyResponse" : "VerifyReport";
  return { ...conforming(reply, definition), exitCode: run.status };
}

export function candidatesFile(candidates) {
  const file = path.join(tempDir(), "candidates.json");
  fs.writeFileSync(file, json(candidates));
  return file;
}

export function check(root, candidates, flags = [], config = "tsconfig.json") {
  return output(cli(root, ["check", "--project", config, "--candidates", candidatesFile(candidates), ...flags]));
}

/** Starts `veredicto serve` on a free loopback port until the end of test `t`. */
export async function serve(t, root, ...flags) {
  const args = [cliPath(), "serve", "--project", "tsconfig.json", "--port", "0", ...flags];
  const child = spawn(process.execPath, args, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => child.kill());
  const url = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error("serve exited")));
    child.stdout.on("data", (text) => {
      const found = /http:\/\/127\.0\.0\.1:\d+/.exec(text);
      if (found) resolve(found[0]);
    });
  });
  const post = async (route, body) => {
    const reply = await fetch(url + route, { method: "POST", body: JSON.stringify(body) });
    return { ...(await reply.json()), status: reply.status };
  };
  const judge = async (files, options = {}) =>
    (await post("/v1/check", { candidates: [{ id: "c", files }], ...options })).results[0];
  return { url, child, post, judge };
}
