// What each coding agent calls its hook events, and how it wants to be answered.
import type { Moment } from "../../generated/stateless.js";
import type { AGENTS } from "../cli/commands.js";

export type Agent = (typeof AGENTS)[number];

/** The time that `init` asks an agent to allow a hook: enough for the first check of a large project. */
export const HOOK_TIMEOUT_SECONDS = 300;

export interface Dialect {
  title: string;
  /** By the agent's name for each. */
  events: Record<string, Moment>;
  /** The tools that can change files. Shell commands and the tools of MCP servers can. */
  matcher?: string;
  hooksFile: string;
  mcpFile: string;
  /** How many of its timeout units make a second. */
  perSecond: number;
  /** What the user must do before the agent runs what `init` wrote. */
  trustStep: string;
  advise(text: string, event: string): object;
  block(text: string): object;
  /** Tells the user, and lets the turn end. */
  tell(text: string): object;
}

function likeClaude(decision: string): Pick<Dialect, "advise" | "block" | "tell"> {
  return {
    advise: (additionalContext, hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
    block: (reason) => ({ decision, reason }),
    tell: (systemMessage) => ({ systemMessage }),
  };
}

const COMMON_EVENTS = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PostToolUse: "edit",
  Stop: "stop",
  SubagentStop: "stop",
} as const;

export const DIALECTS: Record<Agent, Dialect> = {
  claude: {
    ...likeClaude("block"),
    title: "Claude Code",
    events: { ...COMMON_EVENTS, PostToolUseFailure: "edit" },
    matcher: "Edit|MultiEdit|Write|Bash|PowerShell|mcp__.*",
    hooksFile: ".claude/settings.json",
    mcpFile: ".mcp.json",
    perSecond: 1,
    trustStep: "Start Claude Code in this folder, trust the folder, and approve the MCP server veredicto when it asks.",
  },
  codex: {
    ...likeClaude("block"),
    title: "Codex",
    events: COMMON_EVENTS,
    hooksFile: ".codex/hooks.json",
    mcpFile: ".codex/config.toml",
    perSecond: 1,
    trustStep:
      "Start Codex here, trust the project, and then trust these hooks with /hooks. Until then it runs none of them, " +
      "and `codex exec` does not say so. Codex asks before verify and refresh, so `codex exec` refuses those two: to allow " +
      `one there, pass -c 'mcp_servers.veredicto.tools.verify.approval_mode="approve"'.`,
  },
  gemini: {
    ...likeClaude("deny"),
    title: "Gemini CLI",
    events: { SessionStart: "start", BeforeAgent: "prompt", AfterTool: "edit", AfterAgent: "stop" },
    matcher: "write_file|replace|run_shell_command|mcp_.*",
    hooksFile: ".gemini/settings.json",
    mcpFile: ".gemini/settings.json",
    perSecond: 1000,
    trustStep:
      "Start Gemini CLI in this very folder, and trust the folder when it asks. It loads no project hook before that, " +
      "or from a subfolder.",
  },
  cursor: {
    title: "Cursor",
    events: {
      sessionStart: "start",
      beforeSubmitPrompt: "prompt",
      postToolUse: "edit",
      postToolUseFailure: "edit",
      stop: "stop",
      subagentStop: "stop",
    },
    hooksFile: ".cursor/hooks.json",
    mcpFile: ".cursor/mcp.json",
    perSecond: 1,
    trustStep:
      "Open this folder in Cursor as a trusted workspace, and enable the MCP server veredicto in its settings.",
    advise: (text) => ({ additional_context: text }),
    block: (text) => ({ followup_message: text }),
    tell: () => ({}),
  },
};

/** Any agent's name for an event is understood, because Cursor also runs the hooks of Claude Code. */
export function momentOf(event: unknown): Moment | undefined {
  const named = Object.values(DIALECTS).flatMap(({ events }) => Object.entries(events));
  return named.find(([name]) => name === event)?.[1];
}
