// One hook event: record the baseline at the start, advise after edits, and block only the end of the turn.
import fs from "node:fs";
import path from "node:path";
import { type Connection, connect } from "../../daemon/client.js";
import { digest, realConfig, taskFile } from "../../daemon/places.js";
import type { TaskVerdict } from "../../daemon/wire.js";
import { codeOf, messageOf } from "../../errors.js";
import { ancestors, exists, nearest, readJson, writeAtomically } from "../../folders.js";
import { type Dialect, type Moment, momentOf } from "./dialects.js";

export interface Event {
  hook_event_name?: string;
  session_id?: string;
  conversation_id?: string;
  cwd?: string;
  workspace_roots?: string[];
  /** Cursor: `aborted` where the user stopped the turn. */
  status?: string;
  tool_input?: { file_path?: unknown; command?: unknown };
}

export interface HookOptions {
  project?: string;
  typescript?: string;
  forbidSuppressions: boolean;
  maxBlocks: number;
}

/** What is kept about a task besides its baselines. A later release must still read every earlier format. */
interface Notes {
  format: 1;
  projects: string[];
  blocks: number;
}

/** Codex takes about 2,500 tokens, and Claude Code 10,000 characters. */
const LONGEST = 7000;

function configAbove(dir: string): string[] {
  const found = nearest("tsconfig.json", dir);
  return found === undefined || found.includes("node_modules") ? [] : [realConfig(found)];
}

function editedFiles({ tool_input }: Event, cwd: string): string[] {
  const patched = [
    ...String(tool_input?.command ?? "").matchAll(/^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm),
  ].map((match) => match[1]);
  const named = [tool_input?.file_path, ...patched].filter((name) => typeof name === "string");
  return named.filter((name) => /\.[cm]?[jt]sx?$/.test(name)).map((name) => path.resolve(cwd, name));
}

export class Hook {
  private readonly cwd: string;
  private readonly task: string;
  private readonly notes: Notes;
  private readonly saved: string;
  private readonly edited: string[];

  constructor(
    private readonly dialect: Dialect,
    private readonly event: Event,
    private readonly options: HookOptions,
  ) {
    const named = path.resolve(
      [event.cwd, event.workspace_roots?.[0]].find((dir) => typeof dir === "string" && dir !== "") ?? ".",
    );
    this.cwd = exists(named) ? fs.realpathSync.native(named) : named;
    this.task = String(event.session_id ?? event.conversation_id ?? this.cwd);
    const stored = readJson<Notes>(taskFile(this.task, "json"));
    this.notes = stored?.format === 1 ? stored : { format: 1, projects: [], blocks: 0 };
    this.saved = JSON.stringify(this.notes);
    this.edited = editedFiles(event, this.cwd);
  }

  /** The reply for the agent; nothing when there is nothing to say. */
  async answer(): Promise<object | undefined> {
    const moment = momentOf(this.event.hook_event_name);
    if (!moment || (moment === "stop" && this.event.status === "aborted")) return undefined;
    const reply = await (moment === "start" || moment === "prompt" ? this.start() : this.check(moment));
    if (JSON.stringify(this.notes) !== this.saved) {
      fs.mkdirSync(path.dirname(taskFile(this.task, "json")), { recursive: true, mode: 0o700 });
      writeAtomically(taskFile(this.task, "json"), JSON.stringify(this.notes));
    }
    return reply;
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
    const found = [...known, ...roots.flatMap(configAbove)];
    return new Set(found.length > 0 ? found : this.edited.flatMap((file) => configAbove(path.dirname(file))));
  }

  private async ask<T>(config: string, question: (daemon: Connection, baselineFile: string) => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      const daemon = await connect(config, this.options.typescript);
      return question(daemon, taskFile(this.task, `${digest(config)}.json.gz`)).finally(() => daemon.close());
    };
    const reply = await attempt().catch((error) =>
      codeOf(error) === "daemon_lost" ? attempt() : Promise.reject(error),
    );
    if (!this.notes.projects.includes(config)) this.notes.projects.push(config);
    return reply;
  }

  private async start(): Promise<object | undefined> {
    if (momentOf(this.event.hook_event_name) === "prompt") this.notes.blocks = 0;
    try {
      for (const config of this.projects())
        await this.ask(config, (daemon, baselineFile) => daemon.call("startTask", { baselineFile }));
      return undefined;
    } catch (error) {
      return this.tell(`veredicto could not check the types: ${messageOf(error)}`);
    }
  }

  private async check(moment: Moment): Promise<object | undefined> {
    const { cwd, edited, options } = this;
    const [projects, said] = [this.projects(), [] as string[]];
    let failed = false;
    for (const config of projects) {
      try {
        const request = { cwd, edited, forbidSuppressions: options.forbidSuppressions };
        const verdict = await this.ask(config, (daemon, baselineFile) =>
          daemon.call("checkTask", { ...request, baselineFile }),
        );
        failed ||= !verdict.passed;
        said.push(...describe(verdict));
        // A package with a tsconfig of its own, which the outer project does not reference.
        for (const other of options.project ? [] : verdict.foreign.flatMap((file) => configAbove(path.dirname(file))))
          projects.add(other);
      } catch (error) {
        // A project that had inputs when the task began has lost them to the agent.
        failed ||=
          this.notes.projects.includes(config) && ["missing_config", "no_inputs"].includes(codeOf(error) ?? "");
        said.push(`veredicto could not check the types: ${messageOf(error)}`);
      }
    }
    const text = said.join("\n").slice(0, LONGEST);
    if (!failed) this.notes.blocks = 0;
    if (text === "") return undefined;
    if (moment === "edit") return this.dialect.advise(text);
    if (!failed || this.notes.blocks >= options.maxBlocks) return this.tell(text);
    this.notes.blocks++;
    return this.dialect.block(`${text}\nFix this before you finish, without silencing the checker.`);
  }

  private tell(text: string): object {
    console.error(text);
    return this.dialect.tell(text);
  }
}

function describe({ passed, unchecked, newErrors, lines, note }: TaskVerdict): string[] {
  const errors = newErrors === 1 ? "1 type error is" : `${newErrors} type errors are`;
  const head = unchecked
    ? "veredicto could not check the types:"
    : `veredicto: ${newErrors > 0 ? errors : "these suppressions are"} new since this task began:`;
  return [...(passed ? [] : [head, lines]), ...(note ? [`veredicto: ${note}`] : [])];
}
