// What an agent waits for: each hook as a whole process, started as `init` has it started.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { cliPath } from "../__tests__/support/product.mjs";
import { commitAll, git, json, tempDir } from "../__tests__/support/project.mjs";
import { candidates, whileApplied } from "./edits.mjs";
import { coldTimes, median, ms, node, repeat, table, timed, times } from "./measure.mjs";

export function hook(project, { count, peers: runs, seed }) {
  const env = { ...process.env, HOME: tempDir(), XDG_CACHE_HOME: tempDir() };
  const command = (cwd, ...words) => node([cliPath(), ...words], { cwd, env });
  command(project.root, "init", "claude");
  commitAll(project.root);
  // The server's entry has the hooks' script as an argument, where no shell's quotes are in the way.
  const [, script] = JSON.parse(fs.readFileSync(path.join(project.root, ".mcp.json"))).mcpServers.veredicto.args;
  const words = ["-e", script, "veredicto", "hook", "claude", "--typescript", project.typescript];
  const call = (cwd, hook_event_name, tool_input = { command: "ls" }) =>
    timed(() => {
      const input = json({ hook_event_name, session_id: cwd, cwd, tool_input });
      assert.doesNotMatch(node(words, { cwd, env, input }), /could not check|not installed here/);
    });

  function inTask(root, measure) {
    try {
      return { start: call(root, "SessionStart"), prompt: call(root, "UserPromptSubmit"), ...measure() };
    } finally {
      command(root, "daemon", "stop");
    }
  }

  const warm = inTask(project.root, () => {
    const afterTool = (input) => call(project.root, "PostToolUse", input);
    afterTool();
    const edits = candidates(project, "body", count, seed).map((candidate) => {
      const input = { file_path: Object.keys(candidate.files)[0] };
      const took = whileApplied(candidate, () => afterTool(input));
      afterTool(input);
      return took;
    });
    // In turns, so that both meet the same load.
    const pairs = repeat(count, () => [afterTool(), timed(() => node(["-e", "0"], { env, input: "" }))]);
    return { edit: median(edits), idle: median(pairs.map(([it]) => it)), empty: median(pairs.map(([, it]) => it)) };
  });

  const fresh = repeat(runs, () => {
    const root = tempDir();
    git(project.root, "worktree", "add", "-q", "--detach", root);
    fs.symlinkSync(fs.realpathSync(path.join(project.root, "node_modules")), path.join(root, "node_modules"));
    return { ...inTask(root, () => ({ check: call(root, "PostToolUse") })), cold: coldTimes(project, 1)[0] };
  });
  const inWorktree = (name) => median(fresh.map((one) => one[name]));
  const cold = inWorktree("cold");
  const row = (title, took) => [title, ms(took), ms(took - warm.empty), times(took / cold)];
  table(`Hooks on ${project.name}. Starting Node takes ${ms(warm.empty)}, and a cold \`tsc\` ${ms(cold)}`, [
    ["Hook", "Time", "Beyond starting Node", "Of a cold `tsc`"],
    row("After a command that changed nothing", warm.idle),
    row("After a body edit", warm.edit),
    row("New worktree: the session's start", inWorktree("start")),
    row("Then the first prompt", inWorktree("prompt")),
    row("Then, with no pause, the first check", inWorktree("check")),
  ]);
}
