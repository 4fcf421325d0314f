// What `init` writes into each agent's settings, and that it runs.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { parse } from "smol-toml";
import { withDaemon } from "../support/daemon.mjs";
import { cli, ROOT } from "../support/product.mjs";
import { commitAll, fingerprint, git, json, lines, tempDir, write } from "../support/project.mjs";

const AGENTS = {
  claude: { settings: ".claude/settings.json", stop: "Stop", trust: /trust the folder/ },
  codex: { settings: ".codex/hooks.json", stop: "Stop", trust: /\/hooks/ },
  gemini: { settings: ".gemini/settings.json", stop: "AfterAgent", trust: /trust the folder/ },
  cursor: { settings: ".cursor/hooks.json", stop: "stop", trust: /trusted workspace/ },
};
const read = (root, file) => fs.readFileSync(path.join(root, file), "utf8");
const commandOf = (entry) => (entry.hooks?.[0] ?? entry).command;

for (const [agent, { settings, stop, trust }] of Object.entries(AGENTS)) {
  test(`${agent}: init keeps what is there, is idempotent, writes a command that runs, and can be undone`, (t) => {
    const { root, env, run, status } = withDaemon(t);
    const own = { version: 1, hooks: { [stop]: [{ command: "mine" }] }, model: "kept" };
    write(root, { [settings]: json(own) });
    const untouched = fingerprint(root);
    assert.match(run(["init", agent, "--dry-run"]).stdout, new RegExp(`would add.*hook ${agent}.*mcp`, "s"));
    assert.equal(fingerprint(root), untouched);
    assert.match(run(["init", agent]).stdout, trust);
    const once = fingerprint(root);
    assert.match(run(["init", agent]).stdout, /nothing was changed/);
    assert.equal(fingerprint(root), once);
    const { hooks, model } = JSON.parse(read(root, settings));
    assert.deepEqual([model, hooks[stop][0], hooks[stop].length], ["kept", { command: "mine" }, 2]);
    const input = json({ hook_event_name: stop, session_id: "task", cwd: root });
    execSync(commandOf(hooks[stop][1]), { cwd: root, env, input, stdio: "pipe" });
    assert.equal(status().running, true);
    run(["init", agent, "--remove"]);
    assert.equal(fingerprint(root), untouched);
  });
}

test("the command has no path and nothing to expand, and runs in a subfolder and in a fresh worktree", (t) => {
  const { root, env, run } = withDaemon(t);
  const link = path.join(root, "node_modules/veredicto");
  fs.symlinkSync(ROOT, link);
  run(["init", "claude"]);
  assert.deepEqual(fs.readdirSync(env.HOME), []);
  commitAll(root);
  const worktree = tempDir();
  git(root, "worktree", "add", "-q", "--detach", worktree);
  const command = commandOf(JSON.parse(read(root, AGENTS.claude.settings)).hooks.Stop[0]);
  assert.match(command, /^node -e "[^"$`\\%!]*" veredicto hook claude$/);
  for (const place of [root, ROOT]) assert.ok(!(command + read(root, ".mcp.json")).includes(path.resolve(place)));
  const printed = (dir) =>
    spawnSync(`${command} --version`, { shell: true, cwd: path.join(dir, "src"), env, encoding: "utf8" }).stdout;
  for (const dir of [root, worktree]) assert.match(printed(dir), /^\d+\.\d+\.\d+\n$/);
  fs.rmSync(link);
  assert.match(JSON.parse(printed(worktree)).systemMessage, /not installed.*npm install/);
});

test("an earlier release's entries are updated in place, with the user's flags", (t) => {
  const { root, run } = withDaemon(t);
  const command = 'node "/opt/my tools/veredicto/bin/veredicto" hook claude --max-blocks 5';
  const hooks = [{ type: "command", command, timeout: 300 }];
  write(root, {
    [AGENTS.claude.settings]: json({
      hooks: { PostToolUse: [{ matcher: "Edit|MultiEdit|Write|Bash|PowerShell", hooks }], Stop: [{ hooks }] },
    }),
    ".mcp.json": json({ mcpServers: { veredicto: { command: "npx", args: ["--no-install", "veredicto", "mcp"] } } }),
  });
  run(["init", "claude"]);
  const events = JSON.parse(read(root, AGENTS.claude.settings)).hooks;
  assert.ok(events.PostToolUseFailure && events.SubagentStop);
  for (const entries of Object.values(events))
    assert.match(entries.map(commandOf).join("\n"), /^node -e "[^\n]*" veredicto hook claude --max-blocks 5$/);
  assert.deepEqual(JSON.parse(read(root, ".mcp.json")).mcpServers.veredicto.args.slice(-2), ["mcp", "--text"]);
});

test("Codex's config keeps its comments and the user's values, and gets what verify needs", (t) => {
  const { root, run } = withDaemon(t);
  const file = ".codex/config.toml";
  const [before, after] = [lines("# Mine.", 'model = "kept"'), lines("[mcp_servers.other]", 'command = "other"')];
  const earlier = ['command = "npx"', 'args = ["--no-install", "veredicto", "mcp"]', "startup_timeout_sec = 7"];
  write(root, { [file]: before + lines("", "[mcp_servers.veredicto]", ...earlier) + after });
  run(["init", "codex"]);
  const { command, startup_timeout_sec, tool_timeout_sec, env_vars } = parse(read(root, file)).mcp_servers.veredicto;
  assert.deepEqual([command, startup_timeout_sec], ["node", 7]);
  assert.ok(tool_timeout_sec > 2 * 600 && env_vars.includes("XDG_CACHE_HOME"));
  run(["init", "codex", "--remove"]);
  assert.equal(read(root, file), before + after);
});

test("init leaves settings that do not parse alone, and all others too", () => {
  for (const [agent, file] of [
    ["claude", ".mcp.json"],
    ["codex", ".codex/config.toml"],
  ]) {
    const root = tempDir();
    write(root, { [file]: "{ oops" });
    const before = fingerprint(root);
    const { status, stderr } = cli(root, ["init", agent]);
    assert.deepEqual([status, /does not parse/.test(stderr), fingerprint(root)], [1, true, before]);
  }
});
