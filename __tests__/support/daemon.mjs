// A project whose daemon, cache and home folder belong to one test.
import assert from "node:assert/strict";
import { cli } from "./product.mjs";
import { project, tempDir } from "./project.mjs";

export const FILES = { "src/a.ts": "export const a: number = 1;\n", "src/old.ts": "export const old: string = 1;\n" };

export function withDaemon(t, files = FILES, variables = {}, root = project(files)) {
  const cache = tempDir();
  const env = { ...process.env, XDG_CACHE_HOME: cache, HOME: tempDir(), ...variables };
  const run = (args, options) => cli(root, args, { env, ...options });
  t.after(() => run(["daemon", "stop"]));
  const hook = (agent, event, ...flags) => {
    const { status, stdout, stderr } = run(["hook", agent, ...flags], { input: JSON.stringify(event) });
    assert.equal(status, 0, stderr);
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  return { root, cache, env, run, hook, status: () => JSON.parse(run(["daemon", "status", "--json"]).stdout) };
}
