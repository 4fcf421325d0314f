// The compilers of one engine. Each is loaded when it is first asked something.
import type { Files } from "../addon.js";
import { messageOf } from "../errors.js";
import type { CheckerCall, FoundCompiler } from "../generated/engine.js";
import { loadCompiler } from "./load.js";
import { type Installed, locateCompiler } from "./locate.js";

type Loaded = ReturnType<typeof loadCompiler>;

export class Compilers {
  /** Both by the compiler's folder. */
  private readonly found = new Map<string, Installed>();
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly files: Files,
    private readonly cwd: string,
    /** The folder of a compiler that judges every project. */
    private readonly given: string | undefined,
  ) {}

  locate(config: string): FoundCompiler {
    const installed = locateCompiler(config, this.given);
    if (this.found.get(installed.path)?.version !== installed.version) this.unload(installed.path);
    this.found.set(installed.path, installed);
    return installed;
  }

  load(dir: string): Loaded {
    const compiler = this.loaded.get(dir) ?? loadCompiler(this.found.get(dir) as Installed, this.files, this.cwd);
    this.loaded.set(dir, compiler);
    return compiler;
  }

  private unload(dir: string): void {
    this.loaded.get(dir)?.adapter.close();
    this.loaded.get(dir)?.fixes.close();
    this.loaded.delete(dir);
  }

  answer(dir: string, name: keyof CheckerCall, argument: never): unknown {
    const { adapter, fixes } = this.load(dir);
    try {
      return name === "fixes" ? fixes.suggest(argument) : adapter[name](argument);
    } catch (error) {
      // After a throw, nothing that the compiler holds can be trusted.
      adapter.close();
      throw new Error(messageOf(error).split("\n")[0]);
    }
  }

  /** If one has died, all start again, since the engine then forgets the views of all. Says whether that happened. */
  restartIfLost(): boolean {
    const adapters = [...this.loaded.values()].map(({ adapter }) => adapter);
    if (adapters.every((adapter) => adapter.isAlive())) return false;
    for (const adapter of adapters) adapter.close();
    return true;
  }

  close(): void {
    for (const dir of [...this.loaded.keys()]) this.unload(dir);
  }
}
