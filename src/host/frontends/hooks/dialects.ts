// What each coding agent calls its hook events, and how it wants to be answered.
import type { Moment } from "../../generated/stateless.js";
import type { AGENTS } from "../cli/commands.js";

export type Agent = (typeof AGENTS)[number];

/** The time that `init` asks an agent to allow a hook: enough for the first check of a large project. */
export const HOOK_TIMEOUT_SECONDS = 300;

export interface Dialect {
  events: Record<Moment, string>;
  /** The tools that can change files. Shell commands can. */
  matcher?: string;
  hooksFile: string;
  mcpFile: string;
  /** How many of its timeout units make a second. */
  perSecond: number;
  advise(text: string): object;
  block(text: string): object;
  /** Tells the user, and lets the turn end. */
  tell(text: string): object;
}

function likeClaude(
  events: Dialect["events"],
  decision: string,
): Pick<Dialect, "events" | "advise" | "block" | "tell"> {
  return {
    events,
    advise: (additionalContext) => ({ hookSpecificOutput: { hookEventName: events.edit, additionalContext } }),
    block: (reason) => ({ decision, reason }),
    tell: (systemMessage) => ({ systemMessage }),
  };
}

const claude = likeClaude(
  { start: "SessionStart", prompt: "UserPromptSubmit", edit: "PostToolUse", stop: "Stop" },
  "block",
);

export const DIALECTS: Record<Agent, Dialect> = {
  claude: {
    ...claude,
    matcher: "Edit|MultiEdit|Write|Bash|PowerShell",
    hooksFile: ".claude/settings.json",
    mcpFile: ".mcp.json",
    perSecond: 1,
  },
  codex: { ...claude, hooksFile: ".codex/hooks.json", mcpFile: ".codex/config.toml", perSecond: 1 },
  gemini: {
    ...likeClaude({ start: "SessionStart", prompt: "BeforeAgent", edit: "AfterTool", stop: "AfterAgent" }, "deny"),
    matcher: "write_file|replace|run_shell_command",
    hooksFile: ".gemini/settings.json",
    mcpFile: ".gemini/settings.json",
    perSecond: 1000,
  },
  cursor: {
    events: { start: "sessionStart", prompt: "beforeSubmitPrompt", edit: "postToolUse", stop: "stop" },
    hooksFile: ".cursor/hooks.json",
    mcpFile: ".cursor/mcp.json",
    perSecond: 1,
    advise: (text) => ({ additional_context: text }),
    block: (text) => ({ followup_message: text }),
    tell: () => ({}),
  },
};

/** Any agent's name for an event is understood, because Cursor also runs the hooks of Claude Code. */
export function momentOf(event: unknown): Moment | undefined {
  const named = Object.values(DIALECTS).flatMap(({ events }) => Object.entries(events));
  return named.find(([, name]) => name === event)?.[0] as Moment | undefined;
}
