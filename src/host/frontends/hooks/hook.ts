// One hook event: asks the daemon of each project of the task, and leaves the answer to `src/policy/hook.rs`.
import path from "node:path";
import { connect } from "../../daemon/client.js";
import type { Connection } from "../../daemon/connection.js";
import { digest, realConfig, taskFile } from "../../daemon/places.js";
import { codeOf, thrown } from "../../errors.js";
import { ancestors, exists, nearest } from "../../folders.js";
import type { HookAction, HookDecision, HookFacts, Moment, ProjectReport } from "../../generated/stateless.js";
import { momentOf } from "./dialects.js";
import { type Event, editedFiles, folderOf } from "./event.js";
import { type Notes, readNotes, writeNotes } from "./notes.js";

export interface HookOptions {
  project?: string;
  typescript?: string;
  cacheDir?: string;
  forbidSuppressions: boolean;
  maxBlocks: number;
  /** Aborts at the hook's deadline. */
  signal: AbortSignal;
}

const SILENCE: HookAction = { action: "silence" };

function configsAbove(dirs: string[]): string[] {
  const configs = [];
  for (const dir of dirs) {
    const found = nearest("tsconfig.json", dir);
    if (found !== undefined && !found.includes("node_modules")) configs.push(realConfig(found));
  }
  return configs;
}

/** Only a source file is worth starting a daemon for. */
function configsOfSources(files: string[]): string[] {
  return configsAbove(files.filter((file) => /\.[cm]?[jt]sx?$/.test(file)).map((file) => path.dirname(file)));
}

export class Hook {
  private readonly cwd: string;
  private readonly task: string;
  private readonly notes: Notes;
  private readonly edited: string[];
  private readonly daemons: Connection[] = [];

  constructor(
    private readonly event: Event,
    private readonly options: HookOptions,
  ) {
    this.cwd = folderOf(event);
    this.task = String(event.session_id ?? event.conversation_id ?? this.cwd);
    this.notes = readNotes(this.task);
    this.edited = editedFiles(event, this.cwd);
  }

  async answer(): Promise<HookAction> {
    const moment = momentOf(this.event.hook_event_name);
    if (!moment || (moment === "stop" && this.event.status === "aborted")) return SILENCE;
    const notesBefore = JSON.stringify(this.notes);
    try {
      const projects = await this.reports(moment);
      // Outside a project, with no count to reset, there is nothing to decide.
      if (projects.length === 0 && this.notes.memory.blocks === 0) return SILENCE;
      const { maxBlocks, forbidSuppressions } = this.options;
      const facts = { moment, projects, memory: this.notes.memory, maxBlocks, forbidSuppressions, cwd: this.cwd };
      const { reply, memory } = await this.decide(facts);
      this.notes.memory = memory;
      if (JSON.stringify(this.notes) !== notesBefore) writeNotes(this.task, this.notes);
      return reply;
    } finally {
      for (const daemon of this.daemons) daemon.close();
    }
  }

  /** The task's projects in this checkout, so that changing folder or deleting a tsconfig escapes nothing. */
  private projects(): Set<string> {
    if (this.options.project) return new Set([realConfig(path.resolve(this.cwd, this.options.project))]);
    const top = nearest(".git", this.cwd);
    const isAbove = (config: string): boolean => ancestors(this.cwd).includes(path.dirname(config));
    const isHere = (config: string): boolean =>
      exists(path.dirname(config)) &&
      nearest(".git", path.dirname(config)) === top &&
      (isAbove(config) || ancestors(config).includes(top ?? this.cwd));
    const known = this.notes.projects.filter(isHere);
    const roots = known.some(isAbove) ? [] : [this.cwd, ...(this.event.workspace_roots ?? [])];
    const found = [...known, ...configsAbove(roots)];
    return new Set(found.length > 0 ? found : configsOfSources(this.edited));
  }

  private async reports(moment: Moment): Promise<ProjectReport[]> {
    const configs = this.projects();
    const reports = [];
    for (const config of configs) {
      const report = await this.report(config, moment);
      reports.push(report);
      if (report.state !== "checked" || this.options.project) continue;
      // A package with a tsconfig of its own, which the outer project does not reference. The loop reaches it too.
      const unread = this.edited.filter((file) => !report.check.read.includes(file));
      for (const other of configsOfSources(unread)) configs.add(other);
    }
    return reports;
  }

  private async report(config: string, moment: Moment): Promise<ProjectReport> {
    const wasOpened = this.notes.projects.includes(config);
    try {
      const report = await this.askDaemon(config, moment).catch((error) => {
        if (codeOf(error) !== "daemon_lost") throw error;
        return this.askDaemon(config, moment);
      });
      if (!wasOpened) this.notes.projects.push(config);
      return report;
    } catch (error) {
      return { state: wasOpened ? "lost" : "unopened", error: thrown(error) };
    }
  }

  private async askDaemon(config: string, moment: Moment): Promise<ProjectReport> {
    const { typescript, cacheDir, forbidSuppressions, signal } = this.options;
    const daemon = await connect(config, { typescript, cacheDir }, signal);
    this.daemons.push(daemon);
    const baselineFile = taskFile(this.task, `${digest(config)}.json.gz`);
    if (moment === "start" || moment === "prompt") {
      await daemon.call("startTask", { baselineFile });
      return { state: "started" };
    }
    const check = await daemon.call("checkTask", { baselineFile, edited: this.edited, forbidSuppressions });
    return { state: "checked", check };
  }

  /** A daemon has the addon loaded already. This process loads it only when no daemon answers. */
  private async decide(facts: HookFacts): Promise<HookDecision> {
    const daemon = this.daemons.at(-1);
    const decision = await daemon?.call("decideHook", facts).catch(() => undefined);
    if (decision) return decision;
    const { askRust } = require("../../stateless.js") as typeof import("../../stateless.js");
    return askRust("decideHook", facts);
  }
}
