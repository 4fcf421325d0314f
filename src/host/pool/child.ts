// A worker's process: one engine, answering the parent's messages one at a time.
import type {
  BaselineInfo,
  BaselineOptions,
  Candidate,
  CheckerInfo,
  CheckOptions,
  Diagnostic,
} from "../../../index.js";
import { addon } from "../addon.js";
import { namesBaseline } from "../baselines.js";
import { Engine, type EngineOptions } from "../engine.js";
import { thrown } from "../errors.js";
import type { Answers, Inventory, Loading, Outcome, Reach, Roots, Share, Sharing } from "../generated/engine.js";
import type { Thrown } from "../generated/stateless.js";
import type { Target } from "../target.js";
import { taskOperations } from "./task-operations.js";

export interface Project extends Omit<EngineOptions, "onLoading"> {
  target: Target;
  cacheDir?: string;
  /** The size of the pool. */
  workers: number;
}

/** A baseline as data, which outlives any worker. */
export interface Baseline {
  info: BaselineInfo;
  stored: Buffer | string;
  diagnostics: Diagnostic[];
}

export interface Task {
  candidate: Candidate;
  options: CheckOptions;
  sharing: Sharing;
  /** Look at the disk first. */
  sync: boolean;
  baseline: { id: string; stored?: Baseline["stored"] };
}

/** What can change while the baseline's id does not. */
export interface Extent {
  files: number;
  /** Both `null` outside a workspace. */
  projects: string[] | null;
  diagnostics: Diagnostic[] | null;
}

export type Judged =
  { needsBaseline: true } | { needsBaseline?: false; outcome: Outcome; info: BaselineInfo; extent?: Extent };

export type Message = { started: true } | { loading: Loading } | { value: unknown } | { error: Thrown };

let engine: Engine;
let knownDrift: string | undefined;

const send = (message: Message): void => void process.send?.(message);

function use({ info, stored }: Baseline): void {
  if (!engine.call("selectBaseline", info.id)) engine.call("importBaseline", stored.toString());
}

function open(project: Project): void {
  engine = new Engine(project.target, { ...project, onLoading: (loading) => send({ loading }) });
}

function extent(): Extent {
  const projects = engine.call("projects", null);
  return { files: engine.call("fileCount", null), projects, diagnostics: projects && engine.call("diagnostics", null) };
}

const operations = {
  ...taskOperations(() => engine),

  begin({ share, ...project }: Project & { share: Share | null }): Answers {
    open(project);
    return engine.begin(share, project.cacheDir, project.workers);
  },

  /** Loads the project without checking it. */
  measure(project: Project): { files: number; loadMs: number } {
    const began = performance.now();
    open(project);
    engine.begin(null);
    return { files: engine.call("fileCount", null), loadMs: performance.now() - began };
  },

  finish(answers: Answers[]): { checker: CheckerInfo; roots: Roots } {
    engine.call("finish", answers);
    return { checker: engine.checker, roots: engine.call("roots", null) };
  },

  /** The disk, or what `options` name, as a baseline; and what a new worker needs to skip its first check. */
  capture(options: BaselineOptions): { baseline: Baseline; seed: Answers; extent: Extent } {
    engine.sync();
    if (!namesBaseline(options)) engine.call("refresh", null);
    engine.applyBaselineOptions(options);
    const baseline = {
      info: engine.call("info", null),
      stored: engine.exportBaseline(),
      diagnostics: engine.call("diagnostics", null),
    };
    return { baseline, seed: engine.call("answers", null), extent: extent() };
  },

  inventory: (_: null): Inventory => engine.call("inventory", null),

  foreign: (files: string[]): string[] => engine.call("foreign", files),

  save({ baseline, file }: { baseline: Baseline; file: string }): void {
    use(baseline);
    engine.applyBaselineOptions({ saveBaseline: file });
  },

  reach({ candidate, cwd, baseline }: { candidate: Candidate; cwd: string; baseline: Baseline }): Reach | null {
    engine.sync();
    use(baseline);
    return engine.call("reach", { candidate, cwd });
  },

  reachedPackages({ candidate, baseline }: { candidate: Candidate; baseline: Baseline }): string[] | null {
    engine.sync();
    use(baseline);
    return engine.call("reachedPackages", candidate);
  },

  judge({ candidate, options, sharing, sync, baseline }: Task): Judged {
    if (sync) engine.sync();
    if (!engine.call("selectBaseline", baseline.id)) {
      if (baseline.stored === undefined) return { needsBaseline: true };
      engine.call("importBaseline", baseline.stored.toString());
    }
    send({ started: true });
    const outcome = engine.call("judge", { candidate, options, sharing });
    const info = engine.call("info", null);
    const drift = `${info.id} ${info.changedFiles} ${info.errorCount}`;
    const hasDrifted = drift !== knownDrift;
    knownDrift = drift;
    return { outcome, info, extent: hasDrifted ? extent() : undefined };
  },
};

export type Operations = typeof operations;

addon().endWithParent(Number(process.argv[2]));
process.on("disconnect", () => process.exit());
process.on("message", ([name, argument]: [keyof Operations, never]) => {
  try {
    send({ value: operations[name](argument) });
  } catch (error) {
    send({ error: thrown(error) });
  }
});
