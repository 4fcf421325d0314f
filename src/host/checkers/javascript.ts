// TypeScript 5 and 6. Each program is built from the one before it, and all share their parsed files.
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import {
  type Adapter,
  categoryOf,
  configsFrom,
  type ImportsOf,
  isEmpty,
  isStructural,
  type Notice,
  type ProjectListing,
  type RawDiagnostic,
  referencedConfig,
  type Stage,
} from "./checker.js";
import { fileHost, parseConfig } from "./javascript-host.js";
import { forgetUses } from "./javascript-symbols.js";

type Resolutions = {
  forEach(visit: (found: ts.ResolvedModuleWithFailedLookupLocations | undefined, name: string) => void): void;
};

/** Resolutions are kept on the program from 5.3, and on each file before. */
interface WithResolutions {
  resolvedModules?: Map<string, Resolutions>;
}

export class JavaScriptAdapter implements Adapter {
  private readonly configs = new Map<string, ts.ParsedCommandLine | undefined>();
  private readonly programs = new Map<string, { program: ts.Program; generation: number }>();
  /** By parse settings and name. A trusted file is known to have the text that is on the disk. */
  private readonly parsed = new Map<string, { file: ts.SourceFile; trusted: boolean }>();
  private readonly parsedInOverlay = new Map<string, ts.SourceFile>();
  private readonly registry: ts.DocumentRegistry;
  private shown: Notice | undefined;
  private overlaid = new Set<string>();
  private generation = 0;
  private reportsUnused = false;

  constructor(
    private readonly api: typeof ts,
    private readonly files: Files,
    private readonly root: string,
  ) {
    this.registry = api.createDocumentRegistry();
  }

  rebase(notice: Notice): void {
    const changed = new Set([...notice.edited, ...notice.created, ...notice.deleted]);
    for (const [key, entry] of this.parsed) {
      if (changed.has(entry.file.fileName) || (notice.reload && !entry.trusted)) this.parsed.delete(key);
      else if (notice.reload) entry.trusted = false;
    }
    // The engine watches only what is looked up with no overlay, so no resolution made under one may be reused.
    if (!notice.sameImports) this.programs.clear();
    this.switchTo(undefined, isStructural(notice));
    // A program holds on to its checker, and so to every type of the baseline.
    if (isEmpty(notice)) for (const config of [...this.programs.keys()]) this.program(config);
  }

  overlay(notice: Notice): void {
    this.switchTo(isEmpty(notice) ? undefined : notice, isStructural(notice));
  }

  private switchTo(notice: Notice | undefined, structural: boolean): void {
    if (structural || (this.shown && isStructural(this.shown))) {
      this.configs.clear();
      this.programs.clear();
    }
    this.shown = notice;
    this.overlaid = new Set(notice ? [...notice.edited, ...notice.created, ...notice.deleted] : []);
    this.parsedInOverlay.clear();
    if (this.reportsUnused) for (const { file } of this.parsed.values()) forgetUses(this.api, file);
    this.generation++;
  }

  private config(config: string): ts.ParsedCommandLine | undefined {
    if (!this.configs.has(config)) this.configs.set(config, parseConfig(this.api, this.files, config));
    return this.configs.get(config);
  }

  private sourceFile(
    settings: string,
    name: string,
    how: ts.ScriptTarget | ts.CreateSourceFileOptions,
  ): ts.SourceFile | undefined {
    const key = `${settings}|${typeof how === "object" ? how.impliedNodeFormat : ""}|${name}`;
    const overlaid = this.overlaid.has(name);
    const known = overlaid ? undefined : this.parsed.get(key);
    const kept = overlaid ? this.parsedInOverlay.get(key) : known?.trusted && known.file;
    if (kept) return kept;
    const text = this.files.readFile(name);
    if (text === null) return undefined;
    const file = known?.file.text === text ? known.file : this.api.createSourceFile(name, text, how);
    if (overlaid) this.parsedInOverlay.set(key, file);
    else this.parsed.set(key, { file, trusted: this.shown === undefined });
    return file;
  }

  private program(config: string): ts.Program {
    const last = this.programs.get(config);
    if (last?.generation === this.generation) return last.program;
    const parsed = this.config(config);
    if (!parsed) throw new Error(`${config} cannot be read`);
    this.reportsUnused ||= Boolean(parsed.options.noUnusedLocals);
    const settings = this.registry.getKeyForCompilationSettings(parsed.options);
    const system = fileHost(this.api, this.files, path.posix.dirname(config));
    const host: ts.CompilerHost = {
      ...system,
      getSourceFile: (name, how) => this.sourceFile(settings, name, how),
      getParsedCommandLine: (referenced) => this.config(referenced),
      getCanonicalFileName: (name) => (system.useCaseSensitiveFileNames() ? name : name.toLowerCase()),
      getDefaultLibLocation: () => path.posix.dirname(system.getDefaultLibFileName({})),
      getNewLine: () => "\n",
      writeFile: () => {},
      jsDocParsingMode: this.api.JSDocParsingMode?.ParseForTypeErrors,
    };
    const program = this.api.createProgram({
      rootNames: parsed.fileNames,
      options: parsed.options,
      projectReferences: parsed.projectReferences,
      configFileParsingDiagnostics: this.api.getConfigFileParsingDiagnostics(parsed),
      oldProgram: last?.program,
      host,
    });
    this.programs.set(config, { program, generation: this.generation });
    return program;
  }

  /** Before 5.6, `tsc` finds declaration errors only while it emits. */
  private emitsDeclarations({ declaration, composite, noEmit }: ts.CompilerOptions): boolean {
    return Boolean(declaration || composite) && !(noEmit && /^5\.[0-5]$/.test(this.api.versionMajorMinor));
  }

  projects(): ProjectListing[] {
    const referencesOf = (config: string): string[] | undefined => {
      const parsed = this.config(config);
      return parsed && (parsed.projectReferences ?? []).map(referencedConfig);
    };
    const libs = `${path.posix.dirname(this.api.getDefaultLibFilePath({}).replaceAll("\\", "/"))}/lib.`;
    return configsFrom(this.root, referencesOf).map((config) => {
      const program = this.program(config);
      const names = program.getSourceFiles().map((file) => file.fileName);
      return {
        config,
        options: program.getCompilerOptions(),
        references: referencesOf(config) ?? [],
        roots: program.getRootFileNames(),
        files: names.filter((name) => !name.startsWith(libs)),
        libs: names.filter((name) => name.startsWith(libs)),
        emitsDeclarations: this.emitsDeclarations(program.getCompilerOptions()),
        resolvesAll: true,
      };
    });
  }

  private file(program: ts.Program, name: string): ts.SourceFile {
    const file = program.getSourceFile(name);
    if (!file) throw new Error(`${name} is not in the program`);
    return file;
  }

  resolve(project: string, imports: ImportsOf[]): string[][][] {
    const program = this.program(project);
    return imports.map(({ file: name, specifiers }) => {
      const file = this.file(program, name) as ts.SourceFile & { path: string; resolvedModules?: Resolutions };
      const found = new Map(specifiers.map((specifier) => [specifier, new Set<string>()]));
      const resolutions = (program as WithResolutions).resolvedModules?.get(file.path) ?? file.resolvedModules;
      resolutions?.forEach((resolution, specifier) => {
        const target = resolution?.resolvedModule?.resolvedFileName;
        if (target) found.get(specifier)?.add(program.getSourceFile(target)?.fileName ?? target);
      });
      return specifiers.map((specifier) => [...(found.get(specifier) ?? [])].sort());
    });
  }

  check(project: string, names: string[], globals: boolean): RawDiagnostic[] {
    const program = this.program(project);
    const files = names.map((name) => this.file(program, name));
    const declares = this.emitsDeclarations(program.getCompilerOptions());
    const stages: [Stage, readonly ts.Diagnostic[]][] = [
      ["project", [...program.getConfigFileParsingDiagnostics(), ...program.getOptionsDiagnostics()]],
      ["syntax", files.flatMap((file) => program.getSyntacticDiagnostics(file))],
      ["semantic", files.flatMap((file) => program.getSemanticDiagnostics(file))],
      ["declaration", declares ? files.flatMap((file) => program.getDeclarationDiagnostics(file)) : []],
      ["global", globals ? program.getGlobalDiagnostics() : []],
    ];
    return stages.flatMap(([stage, found]) => found.map((diagnostic) => this.raw(stage, diagnostic)));
  }

  private raw(stage: Stage, diagnostic: ts.Diagnostic): RawDiagnostic {
    return {
      stage,
      code: diagnostic.code,
      category: categoryOf(diagnostic.category),
      file: diagnostic.file?.fileName ?? null,
      start: diagnostic.start ?? 0,
      length: diagnostic.length ?? 0,
      message: this.api.flattenDiagnosticMessageText(diagnostic.messageText, "\n"),
      related: (diagnostic.relatedInformation ?? []).map((related) => this.raw(stage, related)),
    };
  }

  declarations(project: string, name: string): string | null {
    const program = this.program(project);
    const file = program.getSourceFile(name);
    if (!file || program.getCompilerOptions().outFile) return null;
    let printed: string | null = null;
    const write = (output: string, text: string): void => {
      if (!output.endsWith(".map")) printed = text;
    };
    // The last argument emits declarations whatever the options say, as the builder does for its signatures.
    const emit = program.emit as (...rest: unknown[]) => ts.EmitResult;
    return emit(file, write, undefined, true, undefined, true).diagnostics.length === 0 ? printed : null;
  }

  isAlive(): boolean {
    return true;
  }

  close(): void {
    this.parsed.clear();
    this.switchTo(undefined, true);
  }
}
