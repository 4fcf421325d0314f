// Adds our entries to an agent's project settings, and leaves every other byte as it is.
import fs from "node:fs";
import path from "node:path";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { invalid, messageOf } from "../../errors.js";
import { exists } from "../../folders.js";
import { type Agent, DIALECTS, HOOK_TIMEOUT_SECONDS } from "./dialects.js";

export interface Addition {
  file: string;
  text: string;
  /** What was added, for the user to read. */
  shown: string[];
}

/** How the agent starts us. The project's own install is named by a path that holds in every clone; `npx` is slow. */
function launcher(root: string): { words: string[]; local: boolean } {
  const local = "node_modules/veredicto/bin/veredicto";
  if (exists(path.join(root, local))) return { words: ["node", local], local: true };
  const own = path.join(__dirname, "../../../bin/veredicto").replaceAll("\\", "/");
  return { words: own.includes("/_npx/") ? ["npx", "--yes", "veredicto"] : ["node", own], local: false };
}

function hookCommand(agent: Agent, root: string): string {
  const { words, local } = launcher(root);
  // These two run a hook in whatever folder the session is in.
  if (local && agent === "claude") return `node "\${CLAUDE_PROJECT_DIR:-.}"/${words[1]} hook claude`;
  if (local && agent === "codex") return "npx --no-install veredicto hook codex";
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word)
      ? word
      : process.platform === "win32"
        ? `"${word}"`
        : `'${word.replaceAll("'", "'\\''")}'`;
  return `${words.map(quoted).join(" ")} hook ${agent}`;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

class Settings implements Addition {
  text: string;
  readonly shown: string[] = [];

  constructor(readonly file: string) {
    const bytes = exists(file) ? fs.readFileSync(file) : Buffer.alloc(0);
    this.text = bytes.toString();
    if (!bytes.equals(Buffer.from(this.text))) this.refuse("it is not UTF-8");
  }

  refuse(why: string): never {
    throw invalid(
      `${this.file} does not parse as settings (${why}), so nothing was changed: correct it, and run init again`,
    );
  }

  /** The value at `keys`. All that lies above it must be an object or absent. */
  get(keys: string[]): unknown {
    const errors: ParseError[] = [];
    // Of these agents, only Gemini CLI reads comments.
    const options = { disallowComments: !this.file.includes(".gemini"), allowEmptyContent: true };
    const top: unknown = parse(this.text.replace(/^\uFEFF/, " "), errors, options);
    const [first] = errors;
    if (first)
      this.refuse(`${printParseErrorCode(first.error)} in line ${this.text.slice(0, first.offset).split("\n").length}`);
    return keys.reduce(
      (value, key) =>
        value === undefined ? value : isObject(value) ? value[key] : this.refuse(`"${key}" is expected in an object`),
      top,
    );
  }

  set(keys: (string | number)[], value: unknown): void {
    const mark = this.text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const text = this.text.trim() === "" ? "{}\n" : this.text.slice(mark.length);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = {
      insertSpaces: indent[0] === " ",
      tabSize: indent.length,
      eol: text.includes("\r\n") ? "\r\n" : "\n",
    };
    this.text = mark + applyEdits(text, modify(text, keys, value, { formattingOptions }));
    this.shown.push(`${keys.filter((key) => key !== -1).join(".")}: ${JSON.stringify(value)}`);
  }
}

function addHooks(settings: Settings, agent: Agent, command: string): void {
  const { events, matcher, perSecond } = DIALECTS[agent];
  const timeout = HOOK_TIMEOUT_SECONDS * perSecond;
  if (agent === "cursor" && settings.get(["version"]) === undefined) settings.set(["version"], 1);
  for (const event of Object.values(events)) {
    const present = settings.get(["hooks", event]) ?? [];
    if (!Array.isArray(present)) settings.refuse(`hooks.${event} is expected to be a list`);
    if (/veredicto\S* hook /.test(JSON.stringify(present))) continue;
    const grouped = {
      ...(event === events.edit && matcher && { matcher }),
      hooks: [{ type: "command", command, timeout }],
    };
    settings.set(["hooks", event, -1], agent === "cursor" ? { command, timeout } : grouped);
  }
}

function addTomlServer(settings: Settings, server: { command?: string; args: string[] }): void {
  const servers = (text: string): unknown => {
    try {
      return parseToml(text.replace(/^\uFEFF/, "")).mcp_servers;
    } catch (error) {
      return settings.refuse(messageOf(error).split("\n")[0] ?? "");
    }
  };
  const present = servers(settings.text);
  if (isObject(present) && "veredicto" in present) return;
  const lines = [
    "[mcp_servers.veredicto]",
    `command = ${JSON.stringify(server.command)}`,
    `args = ${JSON.stringify(server.args)}`,
  ];
  const end = settings.text.includes("\r\n") ? "\r\n" : "\n";
  const gap = settings.text === "" ? "" : settings.text.endsWith("\n") ? end : end + end;
  settings.text += gap + lines.join(end) + end;
  settings.shown.push(...lines);
  servers(settings.text);
}

/** The new text of each file that lacks something. It throws before anything is written. */
export function additionsFor(agent: Agent, root: string): Addition[] {
  const { hooksFile, mcpFile } = DIALECTS[agent];
  const hooks = new Settings(path.join(root, hooksFile));
  const mcp = mcpFile === hooksFile ? hooks : new Settings(path.join(root, mcpFile));
  addHooks(hooks, agent, hookCommand(agent, root));
  const { words, local } = launcher(root);
  const [command, ...args] = [...(local ? ["npx", "--no-install", "veredicto"] : words), "mcp"];
  if (mcpFile.endsWith(".toml")) addTomlServer(mcp, { command, args });
  else if (mcp.get(["mcpServers", "veredicto"]) === undefined) mcp.set(["mcpServers", "veredicto"], { command, args });
  return [...new Set([hooks, mcp])].filter(({ shown }) => shown.length > 0);
}
