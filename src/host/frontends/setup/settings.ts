// An agent's project settings, with our entries put in or taken out. Nothing here writes.
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Agent, DIALECTS } from "../hooks/dialects.js";
import { addTomlServer, removeTomlServer, tomlServer } from "./codex-config.js";
import { addHooks, type HookEntry, hookEntries, removeHooks } from "./hook-entries.js";
import { flagsOfServer, mcpServer } from "./launcher.js";
import { isObject, SettingsFile } from "./settings-file.js";

const SERVER = ["mcpServers", "veredicto"];

export class AgentSettings {
  private readonly hooksFile: SettingsFile;
  private readonly mcpFile: SettingsFile;
  private readonly isToml: boolean;

  constructor(
    private readonly agent: Agent,
    root: string,
  ) {
    const { hooksFile, mcpFile } = DIALECTS[agent];
    this.hooksFile = new SettingsFile(path.join(root, hooksFile));
    this.mcpFile = mcpFile === hooksFile ? this.hooksFile : new SettingsFile(path.join(root, mcpFile));
    this.isToml = mcpFile.endsWith(".toml");
  }

  get hooks(): HookEntry[] {
    return hookEntries(this.hooksFile);
  }

  get hasServer(): boolean {
    return (this.isToml ? tomlServer(this.mcpFile) : this.mcpFile.get(SERVER)) !== undefined;
  }

  /** The setting that keeps the agent from running any hook. */
  get hooksSwitchedOffBy(): string | undefined {
    if (this.hooksFile.get(["disableAllHooks"]) === true) return "disableAllHooks";
    return this.hooksFile.get(["hooksConfig", "enabled"]) === false ? "hooksConfig.enabled" : undefined;
  }

  /** Adds what is missing, and updates what an earlier release wrote. Returns the files that this changes. */
  add(): SettingsFile[] {
    addHooks(this.hooksFile, this.agent);
    if (this.isToml) addTomlServer(this.mcpFile);
    else addJsonServer(this.mcpFile);
    return this.changed;
  }

  remove(): SettingsFile[] {
    removeHooks(this.hooksFile);
    if (this.isToml) removeTomlServer(this.mcpFile);
    else if (this.hasServer) this.mcpFile.remove(SERVER);
    return this.changed;
  }

  private get changed(): SettingsFile[] {
    return [...new Set([this.hooksFile, this.mcpFile])].filter(({ shown }) => shown.length > 0);
  }
}

function addJsonServer(settings: SettingsFile): void {
  const present = settings.get(SERVER) ?? undefined;
  if (present === undefined) return void settings.set(SERVER, mcpServer());
  const flags = isObject(present) ? flagsOfServer(present) : undefined;
  for (const [key, value] of Object.entries(flags ? mcpServer(flags) : {}))
    if (!isDeepStrictEqual(settings.get([...SERVER, key]), value)) settings.set([...SERVER, key], value);
}
