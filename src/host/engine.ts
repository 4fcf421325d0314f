// The Rust engine joined to a compiler, in this process. `src/bindings/engine.rs` is the other side.
import type { BaselineInfo, Candidate, CandidateResult, CheckerInfo, CheckOptions, Diagnostic } from "../../index.js";
import { addon, decode, encode, type NativeEngine } from "./addon.js";
import type { Adapter } from "./checkers/checker.js";
import type { FixProvider } from "./checkers/fixes.js";
import { loadCompiler } from "./checkers/load.js";
import { type Installed, locateCompiler } from "./checkers/locate.js";
import { messageOf } from "./errors.js";

/** What one process has checked, for another to take over. Only the engine looks inside. */
export type Answers = { readonly fingerprint: string };
export type Share = [index: number, count: number];
export type Sharing = "alone" | "offer" | { part: Share } | { join: Answers[] };
export type Outcome = { result?: CandidateResult; wide?: null; part?: Answers };

/** The files that a candidate can and cannot reach, or `null`. Only the gate looks inside. */
export type Reach = object | null;

export interface Roots {
  project: string;
  git: string | null;
  workspace: string;
}

/** Each request's argument and reply. */
interface Requests {
  begin: [{ config: string; version: string; share: Share | null; notes: unknown[] }, Answers];
  finish: [Answers[], null];
  sync: [{ restart: boolean }, null];
  judge: [{ candidate: Candidate; options: CheckOptions; sharing: Sharing }, Outcome];
  refresh: [null, null];
  rebaseOn: [string, null];
  selectBaseline: [string, boolean];
  importBaseline: [string, null];
  diagnostics: [null, Diagnostic[]];
  answers: [null, Answers];
  info: [null, BaselineInfo];
  fileCount: [null, number];
  roots: [null, Roots];
  foreign: [string[], string[]];
  reach: [{ candidate: Candidate; cwd: string }, Reach];
}

export class Engine {
  readonly checker: CheckerInfo;
  private readonly installed: Installed;
  private readonly native: NativeEngine;
  private readonly adapter: Adapter;
  private readonly fixes: FixProvider;

  constructor(
    private readonly config: string,
    typescript: string | undefined,
  ) {
    const { Files, Engine } = addon();
    const files = new Files();
    this.installed = locateCompiler(config, typescript);
    this.checker = { name: "typescript", version: this.installed.version, path: this.installed.path };
    ({ adapter: this.adapter, fixes: this.fixes } = loadCompiler(this.installed, files, config));
    this.native = new Engine(files);
  }

  call<Name extends keyof Requests>(name: Name, argument: Requests[Name][0]): Requests[Name][1] {
    return decode(this.native.call((request) => this.answer(request), encode({ [name]: argument })));
  }

  /** Loads the project, and checks its `share` of the files. */
  begin(share: Share | null): Answers {
    const { version, notes } = this.installed;
    return this.call("begin", { config: this.config, version, share, notes });
  }

  /** The text that `importBaseline` takes. */
  exportBaseline(): Buffer {
    return this.native.exportBaseline();
  }

  /** Catches up with the disk. A compiler that died while idle is started again, so that no candidate is blamed. */
  sync(): void {
    const restart = !this.adapter.isAlive();
    if (restart) this.adapter.close();
    this.call("sync", { restart });
  }

  private answer(request: string): string {
    const [method, rest] = JSON.parse(request) as [keyof Adapter | "fixes", never[]];
    try {
      if (method === "rebase") this.fixes.diskChanged();
      const value =
        method === "fixes"
          ? Reflect.apply(this.fixes.suggest, this.fixes, rest)
          : Reflect.apply(this.adapter[method], this.adapter, rest);
      return encode({ value: value ?? null });
    } catch (error) {
      // After a throw, nothing that the compiler holds can be trusted.
      this.adapter.close();
      return encode({ error: messageOf(error).split("\n")[0] });
    }
  }

  close(): void {
    this.adapter.close();
    this.fixes.close();
    this.native.close();
  }
}
