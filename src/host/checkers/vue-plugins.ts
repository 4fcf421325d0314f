// `vueCompilerOptions.plugins` are code, which Vue loads while it reads a tsconfig. So it is shown each config with
// only the plugins that may run: none, unless vue-tsc was asked for by name, and never those that a candidate adds.
import fs from "node:fs";
import type * as ts from "typescript";

interface Config {
  vueCompilerOptions?: { plugins?: unknown };
}

export class PluginGuard {
  /** By config, what the disk had when this process first read it. */
  private readonly onDisk = new Map<string, unknown>();

  constructor(
    private readonly api: typeof ts,
    private readonly mayRunCode: boolean,
  ) {}

  /** The text to show Vue, and whether that leaves out a plugin which `text` asks for. */
  screen(file: string, text: string): { text: string; withholds: boolean } {
    const config = this.parse(file, text);
    const wanted = config.vueCompilerOptions?.plugins ?? [];
    const allowed = this.mayRunCode ? this.pluginsOnDisk(file) : undefined;
    if (JSON.stringify(wanted) === JSON.stringify(allowed ?? []) || JSON.stringify(wanted) === "[]")
      return { text, withholds: false };
    const vueCompilerOptions = { ...config.vueCompilerOptions, plugins: allowed };
    return { text: JSON.stringify({ ...config, vueCompilerOptions }), withholds: true };
  }

  private pluginsOnDisk(file: string): unknown {
    if (!this.onDisk.has(file)) {
      const text = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "{}";
      this.onDisk.set(file, this.parse(file, text).vueCompilerOptions?.plugins);
    }
    return this.onDisk.get(file);
  }

  /** As Vue does, which takes what it can from a config with mistakes. */
  private parse(file: string, text: string): Config {
    return this.api.convertToObject(this.api.parseJsonText(file, text), []) ?? {};
  }
}
