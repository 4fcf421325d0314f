// Our MCP server in Codex's config.toml. No TOML library keeps comments, so lines are edited, and the result is parsed
// to prove that nothing else has changed.
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { invalid, messageOf } from "../../errors.js";
import { flagsOfServer, mcpServer } from "./launcher.js";
import { isObject, type SettingsFile } from "./settings-file.js";

type Table = Record<string, unknown>;

const HEADER = "[mcp_servers.veredicto]";
/** Our table, and with the group one below it. */
const OUR_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*["']?veredicto["']?\s*(\.[^\]]*)?\]/;

const FOR_VERIFY = {
  // Codex gives up on a tool after 300 s, and `verify` allows each of its two scripts 600 s.
  tool_timeout_sec: 1260,
  // Outside git, the server answers only when it has read the project.
  startup_timeout_sec: 300,
  // Codex hands a server little but PATH and HOME. These say where the tasks, the tools and their caches are.
  env_vars: [
    "XDG_CACHE_HOME",
    "LOCALAPPDATA",
    "NODE_OPTIONS",
    "NODE_EXTRA_CA_CERTS",
    "NODE_ENV",
    "TZ",
    "COREPACK_HOME",
    "PNPM_HOME",
    "VOLTA_HOME",
  ],
};

/** Our table, and all the rest. */
function read(settings: SettingsFile): { own?: Table; rest: Table } {
  try {
    const { mcp_servers: servers, ...others } = parse(settings.text.replace(/^\uFEFF/, ""));
    const { veredicto: own, ...otherServers } = isObject(servers) ? servers : ({} as Table);
    return { own: isObject(own) ? own : undefined, rest: { ...others, mcp_servers: otherServers } };
  } catch (error) {
    return settings.refuse(messageOf(error).split("\n")[0] ?? "");
  }
}

export const tomlServer = (settings: SettingsFile): Table | undefined => read(settings).own;

function isWhole(toml: string): boolean {
  try {
    return Boolean(parse(toml));
  } catch {
    return false;
  }
}

/** The text in pieces: each is a header, a key with all the lines of its value, a comment or a blank line. */
function statementsOf(text: string): string[] {
  const statements = [];
  let open = "";
  for (const line of text.split(/(?<=\n)/)) {
    open += line;
    if (!isWhole(open.replace(/^\uFEFF/, ""))) continue;
    statements.push(open);
    open = "";
  }
  return statements;
}

const isHeader = (statement: string): boolean => /^\s*\[/.test(statement);

function rewrite(settings: SettingsFile, statements: string[], wanted: Table | undefined): void {
  const { rest } = read(settings);
  settings.text = statements.join("");
  const now = read(settings);
  if (!isDeepStrictEqual([now.rest, now.own && { ...now.own }], [rest, wanted]))
    throw invalid(`${settings.file} has veredicto in another form than a ${HEADER} table: edit it by hand`);
}

export function addTomlServer(settings: SettingsFile): void {
  const own = tomlServer(settings);
  const flags = own ? flagsOfServer(own) : [];
  if (flags === undefined) return;
  const wanted: Table = { ...mcpServer(flags), ...FOR_VERIFY, ...own, ...mcpServer(flags) };
  const changed = Object.keys(wanted).filter((key) => !isDeepStrictEqual(wanted[key], own?.[key]));
  if (changed.length === 0) return;
  const end = settings.lineEnd;
  const ended = settings.text === "" || settings.text.endsWith("\n") ? settings.text : settings.text + end;
  const statements = statementsOf(own ? ended : `${ended}${ended === "" ? "" : end}${HEADER}${end}`);
  const header = statements.findIndex((statement) => OUR_HEADER.test(statement) && !OUR_HEADER.exec(statement)?.[1]);
  const next = statements.findIndex((statement, at) => at > header && isHeader(statement));
  const body = statements.splice(header + 1, next < 0 ? statements.length : next - header - 1);
  const kept = body.filter((statement) => !changed.includes(/^\s*["']?(\w*)/.exec(statement)?.[1] ?? ""));
  const lines = changed.map((key) => `${key} = ${JSON.stringify(wanted[key])}`);
  statements.splice(header + 1, 0, ...lines.map((line) => line + end), ...kept);
  rewrite(settings, statements, wanted);
  settings.shown.push(HEADER, ...lines);
}

export function removeTomlServer(settings: SettingsFile): void {
  if (!tomlServer(settings)) return;
  const kept: string[] = [];
  let isOurs = false;
  for (const statement of statementsOf(settings.text)) {
    if (isHeader(statement)) isOurs = OUR_HEADER.test(statement);
    // The blank line that was put before the table goes with it. A comment may belong to what follows.
    if (isOurs && isHeader(statement) && kept.at(-1)?.trim() === "") kept.pop();
    if (!isOurs || /^\s*(#|$)/.test(statement)) kept.push(statement);
  }
  rewrite(settings, kept, undefined);
  settings.shown.push(HEADER);
}
