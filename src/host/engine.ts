// The Rust engine joined to a compiler, in this process. `src/bindings/engine.rs` is the other side.
import fs from "node:fs";
import path from "node:path";
import type { BaselineOptions, CheckerInfo } from "../../index.js";
import { addon, decode, encode, type NativeEngine } from "./addon.js";
import { readSaved, writeSaved } from "./baselines.js";
import { Compilers } from "./checkers/compilers.js";
import type { Judging } from "./checkers/locate-vue.js";
import type { Answers, CacheSettings, EngineCall, Judge, Loading, Outcome, Share } from "./generated/engine.js";
import { checkerOf, type Target } from "./target.js";

export interface EngineOptions {
  /** The folder of the compiler, if it is not each project's own. */
  typescript?: string;
  compilerOptions?: object;
  maxMemory?: number;
  onLoading?: (loading: Loading) => void;
}

export class Engine {
  readonly checker: CheckerInfo;
  private readonly native: NativeEngine;
  private readonly compilers: Compilers;
  private readonly main: Judging | undefined;

  constructor(
    private readonly target: Target,
    private readonly options: EngineOptions,
  ) {
    const { Files, Engine } = addon();
    const files = new Files();
    this.compilers = new Compilers(files, path.dirname(target.mainConfig), options.typescript, target.compilers);
    this.checker = checkerOf(target, options.typescript);
    const main = target.hasTsconfigs ? this.compilers.locate(target.mainConfig) : undefined;
    this.main = main;
    // One that cannot be loaded is refused here, with an error of its own.
    if (main && !target.isWorkspace) this.compilers.load(main.id);
    this.native = new Engine(files);
  }

  call<Name extends keyof EngineCall>(
    name: Name,
    argument: Parameters<EngineCall[Name]>[0],
  ): ReturnType<EngineCall[Name]> {
    return decode(this.native.call((request) => this.answer(request), encode({ [name]: argument })));
  }

  /** Loads the project, and checks its `share` of the files. */
  begin(share: Share | null, cacheDir?: string, workers = 1): Answers {
    const { compilerOptions, maxMemory = null } = this.options;
    // What an external checker finds also depends on what no snapshot shows, such as the system's Python.
    const main = this.target.external.length === 0 ? this.main : undefined;
    const cache = cacheDir === undefined || !main ? null : this.cacheSettings(main, cacheDir, workers);
    return this.call("begin", { target: this.target, share, cache, compilerOptions, maxMemory });
  }

  private cacheSettings(main: Judging, cacheDir: string, workers: number): CacheSettings {
    const adapters = path.join(__dirname, "checkers");
    const checkerFiles = [
      ...["package.json", "lib/typescript.js"].map((name) => path.join(main.path, name)),
      ...(main.vue ? [path.join(main.vue.path, "package.json")] : []),
      ...fs.readdirSync(adapters).map((name) => path.join(adapters, name)),
    ];
    return {
      dir: path.join(cacheDir, "checks"),
      workers,
      checkerFiles: checkerFiles.map((file) => file.replaceAll("\\", "/")),
    };
  }

  /** Takes the baseline that `options` name, if any, and saves the baseline if they ask for that. */
  applyBaselineOptions({ base, sameOptions, baseline, saveBaseline }: BaselineOptions): void {
    if (base !== undefined) this.call("useCommit", { reference: base, sameOptions: Boolean(sameOptions) });
    if (baseline !== undefined) this.call("useSaved", { file: baseline, text: readSaved(baseline) });
    if (saveBaseline !== undefined) writeSaved(saveBaseline, this.call("save", null));
  }

  /** The text that `importBaseline` takes. */
  exportBaseline(): Buffer {
    return this.native.exportBaseline();
  }

  /** Catches up with the disk. A compiler that died while idle is started again, so that no candidate is blamed. */
  sync(): void {
    const wereAlive = this.compilers.ping();
    if (wereAlive()) this.call("sync", { checkerWasLost: false });
    else this.syncAfterLoss();
  }

  /** All compilers start again, since the engine forgets the views of all. */
  private syncAfterLoss(): void {
    this.compilers.restart();
    this.call("sync", { checkerWasLost: true });
  }

  /** Nothing where it takes a `sync` first. It does not wait to hear that the compilers are alive. */
  judgeDuringSweep(request: Judge): Outcome | null {
    const wereAlive = this.compilers.ping();
    const outcome = this.call("judgeDuringSweep", request);
    if (wereAlive()) return outcome;
    this.syncAfterLoss();
    return null;
  }

  /** A request names its compiler, unless it is a `ToolboxCall`. */
  private answer(request: string): string {
    const [compiler, call] = JSON.parse(request) as [string | null, object];
    const [[name, argument]] = Object.entries(call) as [[never, never]];
    if (compiler !== null) return encode(this.compilers.answer(compiler, name, argument));
    return encode(name === "locate" ? this.compilers.locate(argument) : this.options.onLoading?.(argument));
  }

  close(): void {
    this.compilers.close();
    this.native.close();
  }
}
