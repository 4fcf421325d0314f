// What an agent tells a hook.
import fs from "node:fs";
import path from "node:path";
import { invalid, messageOf } from "../../errors.js";
import { exists } from "../../folders.js";

export interface Event {
  hook_event_name?: string;
  session_id?: string;
  conversation_id?: string;
  cwd?: string;
  workspace_roots?: string[];
  /** Cursor: `aborted` where the user stopped the turn. */
  status?: string;
  prompt?: unknown;
  /** Present in the events of a subagent. The second is Cursor's name. */
  agent_id?: unknown;
  subagent_id?: unknown;
  tool_name?: string;
  tool_input?: { file_path?: unknown; command?: unknown };
}

export function parseEvent(text: string): Event {
  try {
    const event: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
    if (typeof event === "object" && event !== null && "hook_event_name" in event) return event as Event;
    throw new Error("it has no `hook_event_name`");
  } catch (error) {
    throw invalid(`standard input must be the agent's hook event, as one JSON object: ${messageOf(error)}`);
  }
}

function real(file: string): string {
  return exists(file) ? fs.realpathSync.native(file) : file;
}

/** On Windows, Cursor writes `/c:/Users/...`. */
function native(dir: string): string {
  return process.platform === "win32" ? dir.replace(/^\/(?=[a-z]:)/i, "") : dir;
}

export function rootsOf({ workspace_roots: roots }: Event): string[] {
  return Array.isArray(roots) ? roots.filter((dir) => typeof dir === "string").map(native) : [];
}

export function subagentOf(event: Event): string | undefined {
  const id = event.agent_id ?? event.subagent_id;
  // The prefix keeps an id from being the name of an object's own member.
  return id === undefined || id === null ? undefined : `agent ${id}`;
}

export function folderOf(event: Event): string {
  const named = [event.cwd, rootsOf(event)[0]].find((dir) => typeof dir === "string" && dir !== "");
  return real(path.resolve(native(named ?? ".")));
}

/** The real paths of the files that the tool is known to have written. A shell command names none. */
export function editedFiles({ tool_name, tool_input }: Event, cwd: string): string[] {
  // Cursor reports every tool, and those that only look name a file too.
  if (/^(read|grep)/i.test(String(tool_name))) return [];
  const headers = String(tool_input?.command ?? "").matchAll(/^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm);
  const named = [tool_input?.file_path, ...Array.from(headers, (match) => match[1])];
  return named.filter((name) => typeof name === "string").map((name) => real(path.resolve(cwd, name)));
}
