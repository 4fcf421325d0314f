// How an agent starts us: by one command that holds in every clone, folder and shell.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ancestors, exists } from "../../folders.js";
import type { Agent } from "../hooks/dialects.js";

const PACKAGE = "node_modules/veredicto";
const BIN = `${PACKAGE}/bin/veredicto`;
/** Below the user's home. It holds a link to a copy that is in no project. */
const SHARED = ".local/share/veredicto";

/**
 * A script for `node -e`, where Node's modules are globals; `npx` would cost half a second a call. It looks above the
 * project and the current folder, then at the same place in a worktree's main checkout, then in `SHARED`. It has none of
 * the characters that sh, PowerShell or cmd read inside double quotes: " $ ` \ % !
 */
function script(ifMissing: string): string {
  return [
    "const here=process.cwd(),",
    "up=d=>d==path.dirname(d)?[d]:[d,...up(path.dirname(d))],",
    "main=d=>{try{return up(path.resolve(d,fs.readFileSync(d+'/.git','utf8').slice(8),'../../..',path.relative(d,here)))}catch{return[]}},",
    `find=dirs=>dirs.map(d=>path.resolve(d,'${BIN}')).find(fs.existsSync),`,
    `bin=find(up(process.env.CLAUDE_PROJECT_DIR||here))||find([...up(here),...up(here).flatMap(main),os.homedir()+'/${SHARED}']);`,
    `bin?require(bin):${ifMissing}`,
  ].join("");
}

const NOT_INSTALLED = "veredicto is not installed here, so the types are not checked: run npm install";

export function hookCommand(agent: Agent, flags = ""): string {
  const tell = `console.log(JSON.stringify({systemMessage:'${NOT_INSTALLED}'}))`;
  return `node -e "${script(tell)}" veredicto hook ${agent}${flags}`;
}

export interface Server {
  command: string;
  args: string[];
}

export function mcpServer(flags: string[] = []): Server {
  const fail = `(console.error('${NOT_INSTALLED}'),process.exitCode=1)`;
  const form = flags.includes("--text") ? [] : ["--text"];
  return { command: "node", args: ["-e", script(fail), "veredicto", "mcp", ...form, ...flags] };
}

/** The release that the script finds from `root`, if it finds one that starts. */
export function launchedVersion(root: string): string | undefined {
  const words = ["-e", script("process.exit(1)"), "veredicto", "--version"];
  const { status, stdout } = spawnSync(process.execPath, words, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** `text` with the script left out, for a person to read. */
export function withoutScript(text: string): string {
  return text.replace(/const here=.*?not checked: run npm install'[^"\\]*/g, "<finds veredicto>");
}

export const runsOurHook = (command: unknown): command is string =>
  typeof command === "string" && /veredicto\S* hook /.test(command);

/** Each way in which some release of `init` has started a hook. */
const WRITTEN_HOOK =
  /^(?:npx --(?:no-install|yes) veredicto|node -e "const here=[^"]*" veredicto|node (?:\S*|['"].*)\/bin\/veredicto['"]?) hook \w+(.*)$/s;

/** What the user has added to a command that `init` wrote. Nothing for a command of their own. */
export function flagsOfHook(command: string): string | undefined {
  return WRITTEN_HOOK.exec(command)?.[1];
}

/** The same for an MCP server. */
export function flagsOfServer({ command, args }: Partial<Record<keyof Server, unknown>>): string[] | undefined {
  if (!Array.isArray(args) || !args.includes("mcp")) return undefined;
  const start = [command, ...args.slice(0, args.indexOf("mcp"))].join(" ");
  const written = /^(npx --(no-install|yes) veredicto|node -e const here=.* veredicto|node [^-].*\/bin\/veredicto)$/;
  return written.test(start) ? args.slice(args.indexOf("mcp") + 1) : undefined;
}

/** The copy that the project in `root` has installed. */
export function installedCopy(root: string): string | undefined {
  const home = ancestors(root).find((dir) => exists(path.join(dir, BIN)));
  return home && path.join(home, PACKAGE);
}

/** Lets the script find the running copy in projects that have none. Returns the link. */
export function shareOwnCopy(): string {
  const link = path.join(os.homedir(), SHARED, PACKAGE);
  const own = fs.realpathSync(path.join(__dirname, "../../.."));
  if (exists(link) && fs.realpathSync(link) === own) return link;
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.rmSync(link, { force: true });
  fs.symlinkSync(own, link, "junction");
  return link;
}
