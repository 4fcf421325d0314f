// The compilers of one engine. Each is loaded when it is first asked something.
import type { Files } from "../addon.js";
import { messageOf } from "../errors.js";
import type { CheckerCall, FoundCompiler } from "../generated/engine.js";
import type { Assignment } from "../generated/stateless.js";
import { loadCompiler } from "./load.js";
import { type Judging, locateJudging } from "./locate-vue.js";

type Loaded = ReturnType<typeof loadCompiler>;

export class Compilers {
  /** Both by the compiler's id. */
  private readonly found = new Map<string, Judging>();
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly files: Files,
    private readonly cwd: string,
    /** The folder of a compiler that judges every project. */
    private readonly given: string | undefined,
    private readonly choices: readonly Assignment[],
  ) {}

  locate(config: string): FoundCompiler & Judging {
    const installed = locateJudging(config, this.choices, this.given);
    const id = JSON.stringify([installed.path, installed.vue]);
    if (this.found.get(id)?.version !== installed.version) this.unload(id);
    this.found.set(id, installed);
    return { ...installed, id };
  }

  load(id: string): Loaded {
    const compiler = this.loaded.get(id) ?? loadCompiler(this.found.get(id) as Judging, this.files, this.cwd);
    this.loaded.set(id, compiler);
    return compiler;
  }

  private unload(id: string): void {
    this.loaded.get(id)?.adapter.close();
    this.loaded.get(id)?.fixes.close();
    this.loaded.delete(id);
  }

  answer(id: string, name: keyof CheckerCall, argument: never): unknown {
    const { adapter, fixes } = this.load(id);
    try {
      if (name === "fixes") return fixes.suggest(argument);
      if (!adapter[name]) throw new Error("a project lists a component, and vue-tsc does not check it");
      return adapter[name](argument);
    } catch (error) {
      // After a throw, nothing that the compiler holds can be trusted.
      adapter.close();
      throw new Error(messageOf(error).split("\n")[0]);
    }
  }

  /** Asks whether all are alive now. The answer can be fetched later, after other calls. */
  ping(): () => boolean {
    const pings = [...this.loaded.values()].map(({ adapter }) => adapter.ping());
    return () => pings.every((wasAlive) => wasAlive());
  }

  /** Each starts again when it is next asked something. */
  restart(): void {
    for (const { adapter } of this.loaded.values()) adapter.close();
  }

  close(): void {
    for (const id of [...this.loaded.keys()]) this.unload(id);
  }
}
