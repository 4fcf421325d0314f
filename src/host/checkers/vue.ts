// What vue-tsc adds to TypeScript 5 and 6: components as roots, as the targets of imports, and as source files.
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import { fileHost, parseConfig } from "./javascript-host.js";
import { Generator, isComponent, type Placer, type VirtualCode, type VueCore } from "./vue-code.js";
import { PluginGuard } from "./vue-plugins.js";

/** TypeScript looks for `./Card.vue` under this ending. */
const AS_DECLARATION = /\.d\.vue\.ts$/;

export type Resolver = NonNullable<ts.CompilerHost["resolveModuleNameLiterals"]>;

export class Vue {
  private readonly guard: PluginGuard;
  /** By config, the generator of its latest options and that of those before. */
  private readonly generators = new Map<string, { options: string; generator: Generator }[]>();

  constructor(
    private readonly api: typeof ts,
    private readonly core: VueCore,
    private readonly files: Files,
    mayRunCode: boolean,
  ) {
    this.guard = new PluginGuard(api, mayRunCode);
  }

  parseConfig(config: string): ts.ParsedCommandLine | undefined {
    const components = { extension: "vue", isMixedContent: true, scriptKind: this.api.ScriptKind.Deferred };
    const parsed = parseConfig(this.api, this.files, config, [components]);
    if (parsed) Object.assign(parsed.options, { allowNonTsExtensions: true, allowArbitraryExtensions: true });
    return parsed;
  }

  /** The components of one project, as the files that are now shown configure them. */
  componentsOf(config: string, compilerOptions: ts.CompilerOptions): Components {
    const { api, core, files } = this;
    let withholdsPlugins = false;
    const readFile = (file: string): string | undefined => {
      const text = files.readFile(file);
      if (text === null || path.posix.basename(file) === "package.json") return text ?? undefined;
      const screened = this.guard.screen(file, text);
      withholdsPlugins ||= screened.withholds;
      return screened.text;
    };
    const caseSensitive = { useCaseSensitiveFileNames: api.sys.useCaseSensitiveFileNames };
    const host = { ...fileHost(api, files, path.posix.dirname(config)), ...caseSensitive, readFile };
    const { vueOptions } = core.createParsedCommandLine(api, host, config);
    const plugins = (vueOptions.plugins as { __moduleConfig?: unknown }[]).map((it) => it.__moduleConfig ?? true);
    const otherExtensions = core.getAllExtensions(vueOptions).filter((extension) => !isComponent(extension));
    const described = { ...vueOptions, plugins, typesRoot: undefined, withholdsPlugins, otherExtensions };

    const options = JSON.stringify([described, vueOptions.typesRoot, compilerOptions]);
    const known = this.generators.get(config) ?? [];
    const used = known.find((it) => it.options === options) ?? {
      options,
      generator: new Generator(api, core, compilerOptions, vueOptions),
    };
    this.generators.set(config, [used, ...known.filter((it) => it !== used).slice(0, 1)]);
    return new Components(api, files, used.generator, described);
  }
}

export class Components {
  constructor(
    private readonly api: typeof ts,
    private readonly files: Files,
    readonly generator: Generator,
    /** The `vueCompilerOptions` in force, as data. `src/typescript/project.rs` reads what is added to them. */
    readonly options: object,
  ) {}

  /** Nothing for any other file, or one that is missing. */
  codeOf(file: string): VirtualCode | undefined {
    const text = isComponent(file) ? this.files.readFile(file) : null;
    return text === null ? undefined : this.generator.codeOf(file, text);
  }

  placer(file: string): Placer {
    return this.generator.placer(file, this.files.readFile(file) ?? "");
  }

  resolver(cwd: string, options: ts.CompilerOptions): Resolver {
    const { api, files } = this;
    const fileExists = (file: string): boolean =>
      files.fileExists(file) || (AS_DECLARATION.test(file) && files.fileExists(file.replace(AS_DECLARATION, ".vue")));
    const host = { ...fileHost(api, files, cwd), fileExists };
    const canonical = (name: string): string => (api.sys.useCaseSensitiveFileNames ? name : name.toLowerCase());
    const cache = api.createModuleResolutionCache(cwd, canonical, options);
    return (literals, from, reference, inForce, source) => {
      // Under `node16` a component imports as a `.ts` file in its place would, and is no such module to its importers.
      const format = source.impliedNodeFormat;
      if (isComponent(from))
        source.impliedNodeFormat ??= api.getImpliedNodeFormatForFile(`${from}.ts`, undefined, host, inForce);
      const resolved = literals.map((literal) => {
        const mode = api.getModeForUsageLocation(source, literal, reference?.commandLine.options ?? inForce);
        return this.toComponent(
          literal.text,
          inForce,
          api.resolveModuleName(literal.text, from, inForce, host, cache, reference, mode),
        );
      });
      source.impliedNodeFormat = format;
      return resolved;
    };
  }

  private toComponent(
    specifier: string,
    options: ts.CompilerOptions,
    resolution: ts.ResolvedModuleWithFailedLookupLocations,
  ): ts.ResolvedModuleWithFailedLookupLocations {
    const { files, api } = this;
    const found = resolution.resolvedModule;
    if (!found || !AS_DECLARATION.test(found.resolvedFileName) || files.fileExists(found.resolvedFileName))
      return resolution;
    let file = found.resolvedFileName.replace(AS_DECLARATION, ".vue");
    let extension = this.codeOf(file)?.extension ?? ".ts";
    if (extension.startsWith(".js") && files.fileExists(`${file}.d.ts`)) [file, extension] = [`${file}.d.ts`, ".ts"];
    const isPackage = found.isExternalLibraryImport && !api.isExternalModuleNameRelative(specifier);
    if (isPackage && !options.preserveSymlinks) file = files.realpath(file);
    return { ...resolution, resolvedModule: { ...found, resolvedFileName: file, extension } };
  }
}
