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
import { Engine } from "../engine.js";
import { thrown } from "../errors.js";
import type { Answers, Outcome, Reach, Roots, Share, Sharing } from "../generated/engine.js";
import type { Thrown } from "../generated/stateless.js";

export interface Project {
  config: string;
  /** The folder of the compiler, if it is not the project's own. */
  typescript?: string;
  compilerOptions?: object;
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

export type Judged =
  { needsBaseline: true } | { needsBaseline?: false; outcome: Outcome; info: BaselineInfo; files?: number };

export type Message = { started: true } | { value: unknown } | { error: Thrown };

let engine: Engine;
let knownDrift: string | undefined;

const send = (message: Message): void => void process.send?.(message);

function use({ info, stored }: Baseline): void {
  if (!engine.call("selectBaseline", info.id)) engine.call("importBaseline", stored.toString());
}

const operations = {
  begin({ config, typescript, compilerOptions, cacheDir, workers, share }: Project & { share: Share | null }): Answers {
    engine = new Engine(config, typescript, compilerOptions);
    return engine.begin(share, cacheDir, workers);
  },

  /** Loads the project without checking it. */
  measure({ config, typescript }: Project): { files: number; loadMs: number } {
    const began = performance.now();
    engine = new Engine(config, typescript);
    engine.begin(null);
    return { files: engine.call("fileCount", null), loadMs: performance.now() - began };
  },

  finish(answers: Answers[]): { checker: CheckerInfo; roots: Roots } {
    engine.call("finish", answers);
    return { checker: engine.checker, roots: engine.call("roots", null) };
  },

  /** The disk, or what `options` name, as a baseline; and what a new worker needs to skip its first check. */
  capture(options: BaselineOptions): { baseline: Baseline; seed: Answers; files: number } {
    engine.sync();
    if (!namesBaseline(options)) engine.call("refresh", null);
    engine.applyBaselineOptions(options);
    const baseline = {
      info: engine.call("info", null),
      stored: engine.exportBaseline(),
      diagnostics: engine.call("diagnostics", null),
    };
    return { baseline, seed: engine.call("answers", null), files: engine.call("fileCount", null) };
  },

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

  judge({ candidate, options, sharing, sync, baseline }: Task): Judged {
    if (sync) engine.sync();
    if (!engine.call("selectBaseline", baseline.id)) {
      if (baseline.stored === undefined) return { needsBaseline: true };
      engine.call("importBaseline", baseline.stored.toString());
    }
    send({ started: true });
    const outcome = engine.call("judge", { candidate, options, sharing });
    const info = engine.call("info", null);
    const drift = `${info.id} ${info.changedFiles}`;
    const files = drift === knownDrift ? undefined : engine.call("fileCount", null);
    knownDrift = drift;
    return { outcome, info, files };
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
