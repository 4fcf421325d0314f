// `veredicto doctor`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { TS } from "../support/compilers.mjs";
import { FILES, withDaemon } from "../support/daemon.mjs";
import { FROM_SOURCES, member, monorepo } from "../support/monorepo.mjs";
import { commitAll, fingerprint, json, tempDir, tsconfig, write } from "../support/project.mjs";

function faultsOf({ status, stdout }) {
  const { projects, unchecked, agents, machine, faults } = JSON.parse(stdout);
  const found = [...projects, ...unchecked, ...agents, ...machine].filter(({ level }) => level === "fault");
  assert.deepEqual([status, faults], [found.length > 0 ? 2 : 0, found.length]);
  return found.map(({ message, next }) => `${message} => ${next}`).join("\n");
}

test("it lists a workspace's projects, compilers and hooks and what is not checked, and writes nothing", (t) => {
  const files = {
    ...member("core", FROM_SOURCES, FILES),
    ...member("app", FROM_SOURCES, { "src/index.ts": "export {};\n", "src/Page.astro": "" }),
    "scripts/stray\n  ok.ts": "export {};\n",
    "examples/one/tsconfig.json": tsconfig(),
  };
  const { root, run } = withDaemon(t, files, {}, monorepo(files, ["core", "app"]));
  run(["init", "codex"]);
  commitAll(root);
  const before = fingerprint(root);
  const { status, stdout } = run(["doctor"]);
  for (const row of [
    `ok +packages/core/tsconfig.json: TypeScript ${TS}.\\d+, 2 files, 1 error`,
    `ok +packages/app/tsconfig.json: TypeScript ${TS}.\\d+, 1 file, no errors`,
    "note +examples/one/tsconfig.json: no project",
    "note +scripts/stray +ok.ts: no project reads",
    "note +packages/app/src/Page.astro: no checker",
    "ok +Codex: hooks in .codex/hooks.json for SessionStart.*; the MCP server",
    "next: .*/hooks",
  ])
    assert.match(stdout, new RegExp(`^ +${row}`, "m"));
  assert.deepEqual([status, fingerprint(root)], [0, before]);
});

test("each fault has its next step, and is gone once that is taken", (t) => {
  const old = [{ hooks: [{ type: "command", command: "npx --no-install veredicto hook claude" }] }];
  const { root, env, run } = withDaemon(t, {
    ...FILES,
    "tsconfig.json": tsconfig({}, { extends: "./base.json", include: ["src"] }),
    "src/b.ts": 'export * from "absent";\n',
    ".claude/settings.json": json({ hooks: { Stop: old } }),
    ".gemini/settings.json": "{ oops",
  });
  const faults = (options) => faultsOf(run(["doctor", "--json"], options));
  const found = faults({ env: { ...env, XDG_CACHE_HOME: path.join(root, "package.json") } });
  for (const fault of [
    /"absent", which is not installed.* => install/,
    /base\.json.* => correct that config/,
    /Claude Code: there is no hook for SessionStart.* => veredicto init claude/,
    /Claude Code: an earlier release.* => veredicto init claude/,
    /Gemini CLI: .*does not parse.* => correct that file/,
    /tasks cannot be stored.* => set XDG_CACHE_HOME/,
  ])
    assert.match(found, fault);

  write(root, { "base.json": "{}", "src/b.ts": null, ".gemini/settings.json": null });
  run(["init", "claude"]);
  assert.equal(faults(), "");
  fs.rmSync(path.join(env.HOME, ".local"), { recursive: true });
  assert.match(faults(), /find no veredicto to run => npm install/);
  assert.match(faults({ cwd: tempDir() }), /no tsconfig\.json.* => run this in a TypeScript project/);
});
