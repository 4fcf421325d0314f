// Hooks, held against the payloads that each agent documents.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { FILES, withDaemon } from "../support/daemon.mjs";
import { ROOT } from "../support/product.mjs";
import { commitAll, json, tempDir, tsconfig, write } from "../support/project.mjs";

const likeClaude = (events, decision) => ({
  events,
  payload: (cwd) => ({ session_id: "task", cwd }),
  advice: (reply) => reply.hookSpecificOutput.hookEventName === events[1] && reply.hookSpecificOutput.additionalContext,
  block: (reply) => (reply?.decision === decision ? reply.reason : undefined),
});
const AGENTS = {
  claude: likeClaude(["SessionStart", "PostToolUse", "Stop"], "block"),
  codex: likeClaude(["SessionStart", "PostToolUse", "Stop"], "block"),
  gemini: likeClaude(["SessionStart", "AfterTool", "AfterAgent"], "deny"),
  cursor: {
    events: ["sessionStart", "postToolUse", "stop"],
    payload: (root) => ({ conversation_id: "task", workspace_roots: [root] }),
    advice: (reply) => reply.additional_context,
    block: (reply) => reply?.followup_message,
  },
};
const misspelt = { "src/a.ts": 'export const a: number = "x".lenght;\n' };

function task(t, agent = "claude") {
  const daemon = withDaemon(t);
  const { events, payload } = AGENTS[agent];
  const [begin, edited, stop] = events.map(
    (name) => () => daemon.hook(agent, { hook_event_name: name, ...payload(daemon.root) }),
  );
  return { ...daemon, begin, edited, stop, tasks: path.join(daemon.cache, "veredicto/tasks") };
}

for (const [agent, { advice, block }] of Object.entries(AGENTS)) {
  test(`${agent}: silent when all is well, advice after an edit, and a bounded block`, (t) => {
    const { root, run, begin, edited, stop } = task(t, agent);
    assert.deepEqual([begin(), edited()], [undefined, undefined]);
    write(root, misspelt);
    const reply = edited();
    assert.equal(Object.keys(reply).length, 1);
    assert.match(advice(reply), /a\.ts:1:30 TS2551.*verified: Change spelling to 'length'/s);
    assert.doesNotMatch(advice(reply), /old\.ts/);
    run(["daemon", "stop"]);
    begin();
    assert.deepEqual(
      [1, 2, 3, 4].map(() => /TS2551/.test(block(stop()))),
      [true, true, true, false],
    );
    write(root, FILES);
    assert.equal(stop(), undefined);
  });
}

test("outside a TypeScript project a hook is silent", (t) => {
  assert.equal(
    withDaemon(t).hook("claude", { hook_event_name: "Stop", session_id: "task", cwd: tempDir() }),
    undefined,
  );
});

test("a hook that could not check says so, and a deleted tsconfig escapes nothing", (t) => {
  const { root, begin, edited, stop } = task(t);
  begin();
  write(root, { "tsconfig.json": null });
  assert.match(AGENTS.claude.advice(edited()), /could not check/);
  assert.equal(stop().decision, "block");
});

test("a task whose start was not seen is held against git's HEAD", (t) => {
  const { root, edited } = task(t);
  commitAll(root);
  write(root, misspelt);
  assert.match(AGENTS.claude.advice(edited()), /TS2551.*HEAD/s);
});

test("old tasks are cleaned up", (t) => {
  const { begin, tasks } = task(t);
  write(tasks, { "old.json": "{}", "recent.json": "{}" });
  fs.utimesSync(path.join(tasks, "old.json"), 0, 0);
  begin();
  assert.deepEqual(
    ["old.json", "recent.json"].map((name) => fs.existsSync(path.join(tasks, name))),
    [false, true],
  );
});

test("a task stored in format 1 opens, and one from a later release is refused in words", (t) => {
  const { root, run, begin, stop, tasks } = task(t);
  write(root, misspelt);
  begin();
  const [notes, baseline] = fs
    .readdirSync(tasks)
    .sort((one, other) => one.length - other.length)
    .map((name) => path.join(tasks, name));
  const fixture = (name) =>
    fs.readFileSync(path.join(ROOT, "__tests__/fixtures", name), "utf8").replaceAll("/project", root);
  const stopWith = (text) => {
    run(["daemon", "stop"]);
    fs.writeFileSync(baseline, gzipSync(text));
    fs.writeFileSync(notes, fixture("task-notes-1.json"));
    return stop();
  };
  assert.equal(JSON.parse(gunzipSync(fs.readFileSync(baseline))).format, 1);
  assert.match(stopWith(fixture("task-baseline-1.json")).reason, /^veredicto: 1 type error is new.*TS2551/s);
  assert.equal(stop().decision, undefined, "the notes had counted two blocks");
  assert.match(stopWith(json({ format: 99 })).systemMessage, /format 99.*upgrade/);
});

test("a gap is said once and never blocks, and a file that needs no check is none", (t) => {
  const { root, hook, begin, stop } = task(t);
  const after = (tool_name, file_path) =>
    hook("claude", {
      hook_event_name: "PostToolUse",
      session_id: "task",
      cwd: root,
      tool_name,
      tool_input: { file_path },
    });
  const outside = path.join(tempDir(), "a.ts");
  write(root, { "inner/tsconfig.json": tsconfig(), "inner/src/a.ts": "export {};\n", "scr/old.ts": "export {};\n" });
  begin();
  assert.equal(after("Read", "scr/old.ts"), undefined);
  write(root, { "scr/a.ts": "export {};\n", "README.md": "# Shop\n", [outside]: "" });
  assert.match(AGENTS.claude.advice(after("Write", "scr/a.ts")), /not checked:\n.*scr\/a\.ts no_project/);
  for (const file of ["scr/a.ts", "README.md", outside, "inner/src/a.ts"])
    assert.equal(after("Write", file), undefined, file);
  assert.equal(stop(), undefined);
});
