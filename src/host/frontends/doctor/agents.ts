// The hooks and servers that the agents' project settings have. No command of those settings is run.
import path from "node:path";
import { messageOf } from "../../errors.js";
import { ancestors, exists, nearest, ownVersion } from "../../folders.js";
import { AGENTS } from "../cli/commands.js";
import { type Agent, DIALECTS } from "../hooks/dialects.js";
import { flagsOfHook, hookCommand, launchedVersion } from "../setup/launcher.js";
import { AgentSettings } from "../setup/settings.js";
import { type Finding, fault, note, ok } from "./finding.js";

export function examineAgents(cwd: string): Finding[] {
  // Further up are the user's own settings, which `init` does not write.
  const top = nearest(".git", cwd) ?? nearest("package.json", cwd) ?? cwd;
  const roots = ancestors(cwd).filter((dir) => dir.length >= top.length);
  const found = roots.flatMap((root) => AGENTS.flatMap((agent) => ofAgent(agent, root, cwd)));
  const init = `veredicto init <${AGENTS.join("|")}>, at the top of the project`;
  return found.length > 0 ? found : [note("no agent has veredicto in this project's settings", init)];
}

function ofAgent(agent: Agent, root: string, cwd: string): Finding[] {
  const { title, hooksFile, mcpFile } = DIALECTS[agent];
  if (![hooksFile, mcpFile].some((file) => exists(path.join(root, file)))) return [];
  const init = `veredicto init ${agent}${root === cwd ? "" : ` --cwd ${path.relative(cwd, root)}`}`;
  try {
    const found = ofSettings(agent, root, init, path.relative(cwd, path.join(root, hooksFile)));
    return found.map((finding) => ({ ...finding, message: `${title}: ${finding.message}` }));
  } catch (error) {
    return [fault(`${title}: ${messageOf(error)}`, `correct that file, and run ${init}`)];
  }
}

function ofSettings(agent: Agent, root: string, init: string, file: string): Finding[] {
  const settings = new AgentSettings(agent, root);
  const { hooks, hasServer, hooksSwitchedOffBy } = settings;
  if (hooks.length === 0 && !hasServer) return [];
  const events = [...new Set(hooks.map(({ event }) => event))];
  const missing = Object.keys(DIALECTS[agent].events).filter((event) => !events.includes(event));
  const written = hooks.flatMap(({ command }) => {
    const flags = flagsOfHook(command);
    return flags === undefined ? [] : [{ isCurrent: command === hookCommand(agent, flags) }];
  });

  const parts = [events.length > 0 && `hooks in ${file} for ${events.join(", ")}`, hasServer && "the MCP server"];
  const found = [ok(parts.filter(Boolean).join("; "))];
  if (hooks.length === 0) found.push(note("it has no hooks, so only the model's own calls are checked", init));
  else if (missing.length > 0) found.push(fault(`there is no hook for ${missing.join(", ")}`, init));
  if (!hasServer) found.push(note("it has no MCP server", init));
  if (written.some(({ isCurrent }) => !isCurrent))
    found.push(fault("an earlier release wrote its commands, which fail in some folders and shells", init));
  else if (missing.length === 0 && hasServer && settings.add().length > 0)
    found.push(note("an earlier release wrote some of its settings", init));
  if (hooks.length > 0 && hooksSwitchedOffBy)
    found.push(fault(`${hooksSwitchedOffBy} switches all hooks off`, `remove that from ${file}`));
  if (written.some(({ isCurrent }) => isCurrent)) found.push(...ofLauncher(root));
  return [...found, note("whether it trusts these settings is not checked", DIALECTS[agent].trustStep)];
}

function ofLauncher(root: string): Finding[] {
  const version = launchedVersion(root);
  if (version === undefined) return [fault("its hooks find no veredicto to run", "npm install --save-dev veredicto")];
  const other = `its hooks run veredicto ${version}, and this is ${ownVersion()}`;
  return version === ownVersion() ? [] : [note(other, "run the project's own copy: npx veredicto doctor")];
}
