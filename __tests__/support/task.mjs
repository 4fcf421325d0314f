// An agent's task in a git repository, told to the hooks as Claude Code tells it.
import assert from "node:assert/strict";
import path from "node:path";
import { withDaemon } from "./daemon.mjs";
import { git, write } from "./project.mjs";

/** A line with one error, whose message has `name` in it. */
export const wrong = (name) => `export const ${name}: "${name}" = 0;\n`;

let commits = 0;

/** Each has a subject of its own: two of one author, second and subject count as copies. */
export function commit(root, files = {}) {
  write(root, files);
  git(root, "add", "-A");
  git(root, "commit", "--allow-empty", "-qm", `change ${++commits}`);
}

/** Commits `files` on a new branch, and returns to the present one. */
export function branch(root, name, files) {
  git(root, "checkout", "-qb", name);
  commit(root, files);
  git(root, "checkout", "-q", "-");
}

export function repository(t, files, root) {
  const made = withDaemon(t, files, {}, root);
  git(made.root, "init", "-qb", "main");
  commit(made.root, { ".gitignore": "node_modules\n", ...files });
  return made;
}

/** Starts a session, and sends the first prompt. Each step returns what the hook said. */
export function begin({ root, hook }, ...flags) {
  const send = (hook_event_name, rest) =>
    hook("claude", { hook_event_name, session_id: "task", cwd: root, ...rest }, ...flags) ?? {};
  const textOf = (reply) => reply.hookSpecificOutput?.additionalContext ?? reply.reason ?? reply.systemMessage ?? "";
  const agent = {
    send,
    prompt: (prompt = "Go on.") => textOf(send("UserPromptSubmit", { prompt })),
    ran: (rest) => textOf(send("PostToolUse", { tool_name: "Bash", tool_input: { command: "make" }, ...rest })),
    edit(file, text, rest) {
      write(rest?.cwd ?? root, { [file]: text });
      return agent.ran({ tool_name: "Write", tool_input: { file_path: path.join(rest?.cwd ?? root, file) }, ...rest });
    },
    /** The names of the `wrong` lines for which the end of the turn is blocked. */
    blamed(event = "Stop", rest = {}) {
      const { decision, reason = "", systemMessage = "" } = send(event, rest);
      assert.doesNotMatch(reason + systemMessage, /could not check/);
      const names = [...reason.matchAll(/TS2322 .* type '"(\w+)"'/g)].map(([, name]) => name).sort();
      assert.equal(decision === "block", names.length > 0, reason);
      return names;
    },
  };
  send("SessionStart");
  agent.prompt();
  return agent;
}
