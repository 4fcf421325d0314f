// One hook event: asks the daemon of each project of the task, and leaves the answer to `src/policy/hook.rs`.
import { connect } from "../../daemon/client.js";
import type { Connection } from "../../daemon/connection.js";
import { BASELINE, NOTES, projectStem, taskStem } from "../../daemon/places.js";
import type { DaemonSettings } from "../../daemon/wire.js";
import { codeOf, thrown } from "../../errors.js";
import { exists, nearest } from "../../folders.js";
import type { HookAction, HookDecision, HookFacts, Moment, ProjectReport } from "../../generated/stateless.js";
import { momentOf } from "./dialects.js";
import { type Event, editedFiles, folderOf, rootsOf, subagentOf } from "./event.js";
import { freshMemory, type Notes, readNotes, writeNotes } from "./notes.js";
import { projectsOfHook, projectsOfSources } from "./projects.js";

export interface HookOptions {
  /** What --project names. */
  named: string[];
  workspace: boolean;
  daemon: DaemonSettings;
  forbidSuppressions: boolean;
  maxBlocks: number;
  /** Aborts at the hook's deadline. */
  signal: AbortSignal;
}

const SILENCE: HookAction = { action: "silence" };

function noteProject(notes: Notes, project: string, { state }: ProjectReport, moment: Moment): void {
  const hasFailed = state === "lost" || state === "unopened";
  if (!hasFailed && !notes.projects.includes(project)) notes.projects.push(project);
  if (moment !== "edit" && moment !== "stop") return;
  notes.behind = [...notes.behind.filter((other) => other !== project), ...(hasFailed ? [project] : [])];
}

export class Hook {
  private readonly cwd: string;
  /** What the paths of the task's files start with. */
  private readonly task: string;
  private readonly notes: Notes;
  private readonly edited: string[];
  private readonly daemons: Connection[] = [];

  constructor(
    private readonly event: Event,
    private readonly options: HookOptions,
  ) {
    this.cwd = folderOf(event);
    this.task = taskStem(String(event.session_id ?? event.conversation_id ?? this.cwd));
    this.notes = readNotes(this.task + NOTES).notes;
    this.edited = editedFiles(event, this.cwd);
  }

  async answer(): Promise<HookAction> {
    const moment = this.moment();
    if (!moment) return SILENCE;
    try {
      const reports = moment === "retry" ? new Map<string, ProjectReport>() : await this.reports(moment);
      // Outside a project, with no count to reset, there is nothing to decide.
      if (reports.size === 0 && this.notes.memory.blocks === 0) return SILENCE;
      return await this.conclude(moment, reports);
    } finally {
      for (const daemon of this.daemons) daemon.close();
    }
  }

  private moment(): Moment | undefined {
    const { hook_event_name: name, status, prompt } = this.event;
    const moment = momentOf(name);
    if (moment === "stop" && status === "aborted") return undefined;
    if (moment !== "prompt") return moment;
    // Gemini CLI and Cursor hand a block back as a prompt. What a subagent is told is no person's prompt either.
    const isOurBlock = this.notes.awaitsRetry && (typeof prompt !== "string" || /veredicto(:| could not)/.test(prompt));
    return isOurBlock || subagentOf(this.event) ? "retry" : "prompt";
  }

  private async conclude(moment: Moment, reports: Map<string, ProjectReport>): Promise<HookAction> {
    // Other hooks of the task may have written while this one waited for its check.
    const { notes, wasDamaged } = readNotes(this.task + NOTES);
    const before = JSON.stringify(notes);
    const subagent = subagentOf(this.event);
    const own = subagent ? (notes.subagents[subagent] ?? freshMemory()) : notes.memory;
    const others = subagent ? [notes.memory, ...Object.values(notes.subagents)].filter((it) => it !== own) : [];
    const { reply, memory } = await this.decide({
      moment,
      projects: [...reports.values()],
      memory: own,
      memoryWasDamaged: wasDamaged,
      seenByOthers: others.flatMap(({ seen }) => seen),
      maxBlocks: this.options.maxBlocks,
      forbidSuppressions: this.options.forbidSuppressions,
      cwd: this.cwd,
    });
    if (subagent) notes.subagents[subagent] = memory;
    else notes.memory = memory;
    if (!subagent && moment !== "start") notes.awaitsRetry = reply.action === "block";
    for (const [project, report] of reports) noteProject(notes, project, report, moment);
    if (wasDamaged || JSON.stringify(notes) !== before) writeNotes(this.task + NOTES, notes);
    return reply;
  }

  private async reports(moment: Moment): Promise<Map<string, ProjectReport>> {
    const { cwd, edited, options } = this;
    const projects = projectsOfHook({
      ...options,
      checker: options.daemon.checker,
      cwd,
      roots: rootsOf(this.event),
      known: this.notes.projects,
      edited,
      moment,
    });
    const reports = new Map<string, ProjectReport>();
    for (const project of projects) {
      const report = await this.report(project, moment);
      reports.set(project, report);
      if (report.state !== "checked" || options.named.length > 0) continue;
      // The loop reaches these too.
      const unread = edited.filter((file) => !report.check.read.includes(file));
      for (const other of projectsOfSources(unread, [...projects, ...this.notes.projects])) projects.add(other);
    }
    return reports;
  }

  private async report(project: string, moment: Moment): Promise<ProjectReport> {
    try {
      return await this.askDaemon(project, moment).catch((error) => {
        if (codeOf(error) !== "daemon_lost") throw error;
        return this.askDaemon(project, moment);
      });
    } catch (error) {
      // A task's first hook does not wait to see whether the project opens, so only its baseline proves that.
      const wasOpened = exists(projectStem(this.task, project) + BASELINE);
      const wasRemoved = this.notes.projects.includes(project) && !exists(project);
      return { state: wasOpened || wasRemoved ? "lost" : "unopened", error: thrown(error) };
    }
  }

  private async askDaemon(project: string, moment: Moment): Promise<ProjectReport> {
    const daemon = await connect(project, this.options.daemon, this.options.signal);
    this.daemons.push(daemon);
    const { projects, behind, beganAt } = this.notes;
    const stem = projectStem(this.task, project);
    if (moment === "start" || moment === "prompt") {
      const turn = moment === "prompt" && !behind.includes(project) ? "person" : "agent";
      await daemon.call("openTask", { stem, turn, checkout: exists(project) ? nearest(".git", project) : undefined });
      return { state: "started" };
    }
    const otherStems = projects.filter((other) => other !== project).map((other) => projectStem(this.task, other));
    const question = { stem, otherStems, beganAt, edited: this.edited, endsTurn: moment === "stop" };
    return { state: "checked", check: await daemon.call("checkTask", question) };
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
