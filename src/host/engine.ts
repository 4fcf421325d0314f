// The Rust engine joined to a compiler, in this process. `src/bindings/engine.rs` is the other side.
import fs from "node:fs";
import path from "node:path";
import type { BaselineOptions, CheckerInfo } from "../../index.js";
import { addon, decode, encode, type NativeEngine } from "./addon.js";
import { readSaved, writeSaved } from "./baselines.js";
import type { Adapter } from "./checkers/checker.js";
import type { FixProvider } from "./checkers/fixes.js";
import { loadCompiler } from "./checkers/load.js";
import { type Installed, locateCompiler } from "./checkers/locate.js";
import { messageOf } from "./errors.js";
import type { Answers, CacheSettings, CheckerCall, EngineCall, Share } from "./generated/engine.js";

export class Engine {
  readonly checker: CheckerInfo;
  private readonly installed: Installed;
  private readonly native: NativeEngine;
  private readonly adapter: Adapter;
  private readonly fixes: FixProvider;

  constructor(
    private readonly config: string,
    typescript: string | undefined,
    private readonly compilerOptions?: object,
  ) {
    const { Files, Engine } = addon();
    const files = new Files();
    this.installed = locateCompiler(config, typescript);
    this.checker = { name: "typescript", version: this.installed.version, path: this.installed.path };
    ({ adapter: this.adapter, fixes: this.fixes } = loadCompiler(this.installed, files, path.dirname(config)));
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
    const { version, notes } = this.installed;
    const cache = cacheDir === undefined ? null : this.cacheSettings(cacheDir, workers);
    return this.call("begin", {
      config: this.config,
      version,
      share,
      notes,
      cache,
      compilerOptions: this.compilerOptions,
    });
  }

  private cacheSettings(cacheDir: string, workers: number): CacheSettings {
    const adapters = path.join(__dirname, "checkers");
    const checkerFiles = [
      ...["package.json", "lib/typescript.js"].map((name) => path.join(this.installed.path, name)),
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
    const checkerWasLost = !this.adapter.isAlive();
    if (checkerWasLost) this.adapter.close();
    this.call("sync", { checkerWasLost });
  }

  private answer(request: string): string {
    const [[name, argument]] = Object.entries(JSON.parse(request)) as [[keyof CheckerCall, never]];
    try {
      return encode(name === "fixes" ? this.fixes.suggest(argument) : this.adapter[name](argument));
    } catch (error) {
      // After a throw, nothing that the compiler holds can be trusted.
      this.adapter.close();
      throw new Error(messageOf(error).split("\n")[0]);
    }
  }

  close(): void {
    this.adapter.close();
    this.fixes.close();
    this.native.close();
  }
}
