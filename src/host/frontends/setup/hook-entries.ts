// Our hooks in an agent's settings.
import { type Agent, DIALECTS, HOOK_TIMEOUT_SECONDS } from "../hooks/dialects.js";
import { flagsOfHook, hookCommand, runsOurHook } from "./launcher.js";
import { isObject, type Keys, type SettingsFile } from "./settings-file.js";

/** What earlier releases wrote. Any other matcher is the user's choice. */
const EARLIER_MATCHERS: unknown[] = ["Edit|MultiEdit|Write|Bash|PowerShell", "write_file|replace|run_shell_command"];

export interface HookEntry {
  event: string;
  command: string;
  /** Of the object that holds the command. */
  keys: Keys;
  /** The group that it is in, if it is alone there. Cursor has no groups. */
  ownGroup?: { keys: Keys; matcher: unknown };
}

export function hookEntries(settings: SettingsFile): HookEntry[] {
  const found: HookEntry[] = [];
  const events = settings.get(["hooks"]);
  for (const [event, items] of Object.entries(isObject(events) ? events : {})) {
    for (const [index, item] of (Array.isArray(items) ? items : []).entries()) {
      const keys = ["hooks", event, index];
      if (runsOurHook(item?.command)) found.push({ event, command: item.command, keys });
      const grouped: { command?: unknown }[] = Array.isArray(item?.hooks) ? item.hooks : [];
      const ownGroup = grouped.length === 1 ? { keys, matcher: item.matcher } : undefined;
      for (const [at, hook] of grouped.entries())
        if (runsOurHook(hook?.command))
          found.push({ event, command: hook.command, keys: [...keys, "hooks", at], ownGroup });
    }
  }
  return found;
}

/** It also runs something else, so it is not ours to copy or remove. */
const isCompound = (command: string): boolean => /[;&|\n]/.test(flagsOfHook(command) ?? command);

function updateHooks(settings: SettingsFile, agent: Agent): void {
  for (const { command, keys, ownGroup } of hookEntries(settings)) {
    const flags = flagsOfHook(command);
    if (flags === undefined) continue;
    if (command !== hookCommand(agent, flags)) settings.set([...keys, "command"], hookCommand(agent, flags));
    if (ownGroup && EARLIER_MATCHERS.includes(ownGroup.matcher))
      settings.set([...ownGroup.keys, "matcher"], DIALECTS[agent].matcher);
  }
}

export function addHooks(settings: SettingsFile, agent: Agent): void {
  const { events, matcher, perSecond } = DIALECTS[agent];
  updateHooks(settings, agent);
  const present = hookEntries(settings);
  // The hooks of one task must agree on flags such as --project, so a further event follows those that are there.
  const models = present.filter(({ command }) => !isCompound(command));
  const timeout = HOOK_TIMEOUT_SECONDS * perSecond;
  if (agent === "cursor" && settings.get(["version"]) === undefined) settings.set(["version"], 1);
  for (const [event, moment] of Object.entries(events)) {
    if (!Array.isArray(settings.get(["hooks", event]) ?? []))
      settings.refuse(`hooks.${event} is expected to be a list`);
    if (present.some((entry) => entry.event === event)) continue;
    const command =
      (models.find((entry) => events[entry.event] === moment) ?? models[0])?.command ?? hookCommand(agent);
    const group = { ...(moment === "edit" && matcher && { matcher }), hooks: [{ type: "command", command, timeout }] };
    settings.set(["hooks", event, -1], agent === "cursor" ? { command, timeout } : group);
  }
}

export function removeHooks(settings: SettingsFile): void {
  // Each removal moves the entries after it.
  for (;;) {
    const entry = hookEntries(settings).find(({ command }) => !isCompound(command));
    if (!entry) return;
    settings.remove(entry.ownGroup?.keys ?? entry.keys);
  }
}
