// The TypeScript that the project's own `@vue/language-core` makes of a component, and the way back from it.
import type * as ts from "typescript";
import type { Generated } from "../generated/engine.js";

interface Mapping {
  sourceOffsets: number[];
  generatedOffsets: number[];
  lengths: number[];
  generatedLengths?: number[];
  data: { verification?: unknown };
}

interface ServiceScript {
  code: { snapshot: ts.IScriptSnapshot; mappings: Mapping[] };
  extension: string;
  scriptKind: ts.ScriptKind;
}

interface LanguagePlugin {
  createVirtualCode(file: string, language: string, text: ts.IScriptSnapshot): object | undefined;
  disposeVirtualCode?(file: string, root: object): void;
  typescript: { getServiceScript(root: object): ServiceScript | undefined };
}

type Filter = (data: Mapping["data"]) => boolean;

/** What is used of `@vue/language-core`. */
export interface VueCore {
  createParsedCommandLine(api: typeof ts, host: object, config: string): { vueOptions: Record<string, unknown> };
  getAllExtensions(options: object): string[];
  createVueLanguagePlugin(api: typeof ts, compiler: object, vue: object, name: (id: string) => string): LanguagePlugin;
  shouldReportDiagnostics(data: Mapping["data"], source: string, code: string): boolean;
  SourceMap: new (
    mappings: Mapping[],
  ) => { toSourceRange(start: number, end: number, anyMatch: true, filter: Filter): Iterable<[number, number]> };
}

export interface VirtualCode {
  text: string;
  /** `.ts`, `.tsx`, `.js` or `.jsx`. */
  extension: string;
  scriptKind: ts.ScriptKind;
  mappings: Mapping[];
}

/** The place in the component of an error in its virtual code. None means that vue-tsc drops the error. */
export type Placer = (error: ts.Diagnostic) => { start: number; length: number } | undefined;

/** The disk's text, a candidate's, and that of a fix on top. */
const TEXTS_KEPT_OF_A_FILE = 3;

export const isComponent = (file: string): boolean => file.endsWith(".vue");

/** Makes virtual code under one set of options. */
export class Generator {
  private readonly plugin: LanguagePlugin;
  /** By file and by text, with the most recently used last. */
  private readonly known = new Map<string, Map<string, VirtualCode>>();

  constructor(
    private readonly api: typeof ts,
    private readonly core: VueCore,
    compilerOptions: ts.CompilerOptions,
    vueOptions: object,
  ) {
    this.plugin = core.createVueLanguagePlugin(api, compilerOptions, vueOptions, (id) => id);
  }

  codeOf(file: string, text: string): VirtualCode {
    const texts = this.known.get(file) ?? new Map<string, VirtualCode>();
    const code = texts.get(text) ?? this.generate(file, text);
    texts.delete(text);
    this.known.set(file, texts.set(text, code));
    if (texts.size > TEXTS_KEPT_OF_A_FILE) texts.delete(texts.keys().next().value as string);
    return code;
  }

  /** For all errors of one check of the file, in their order. */
  placer(file: string, text: string): Placer {
    // This directive's mapping counts the errors that it has swallowed, and never starts again.
    const { mappings } = text.includes("@vue-expect-error") ? this.generate(file, text) : this.codeOf(file, text);
    const map = new this.core.SourceMap(mappings);
    return ({ start = 0, length = 0, source, code }) => {
      const isReported: Filter = (data) => this.core.shouldReportDiagnostics(data, String(source), String(code));
      const [range] = map.toSourceRange(start, start + length, true, isReported);
      return range && { start: range[0], length: range[1] - range[0] };
    };
  }

  private generate(file: string, text: string): VirtualCode {
    // Some releases load what a `<!-- @plugins [...] -->` names, though it has no effect on the code.
    const harmless = text.replace(/^(<!--\s*)@plugins\b/gm, "$1 plugins");
    const root = this.plugin.createVirtualCode(file, "vue", this.api.ScriptSnapshot.fromString(harmless));
    if (!root) throw new Error(`vue-tsc does not take ${file} for a component: add .vue to its \`extensions\``);
    try {
      const script = this.plugin.typescript.getServiceScript(root);
      if (!script) throw new Error(`vue-tsc makes no code of ${file}`);
      const { code, extension, scriptKind } = script;
      return {
        text: code.snapshot.getText(0, code.snapshot.getLength()),
        mappings: code.mappings,
        extension,
        scriptKind,
      };
    } finally {
      this.plugin.disposeVirtualCode?.(file, root);
    }
  }
}

/** The code as plain data: only the stretches that are checked, and are copied as they are. */
export function forEngine({ text, extension, mappings }: VirtualCode): Generated {
  const copies = mappings
    .filter(({ data }) => data.verification)
    .flatMap(({ sourceOffsets, generatedOffsets, lengths, generatedLengths = lengths }) =>
      lengths.flatMap((length, at) =>
        length > 0 && length === generatedLengths[at]
          ? [{ original: sourceOffsets[at] ?? 0, generated: generatedOffsets[at] ?? 0, length }]
          : [],
      ),
    );
  return { text, extension, copies };
}
