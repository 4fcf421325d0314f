// TypeScript 5 and 6. Each view's program is built from its parent's, and all share their parsed files.
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import type {
  CheckFiles,
  GenerateCode,
  Generated,
  NamesInFile,
  OpenView,
  Printed,
  PrintFiles,
  ProjectListing,
  RawDiagnostic,
  ResolveRequest,
  Stage,
  TypeQuestions,
  TypeTable,
  ViewId,
} from "../generated/engine.js";
import { type Adapter, categoryOf, changesNames, viewIn } from "./checker.js";
import { fileHost, parseConfig } from "./javascript-host.js";
import { forgetUses } from "./javascript-symbols.js";
import { printedTypesIn, typesIn } from "./javascript-types.js";
import type { Components, Vue } from "./vue.js";
import { forEngine, isComponent, type Placer } from "./vue-code.js";

type Resolutions = {
  forEach(visit: (found: ts.ResolvedModuleWithFailedLookupLocations | undefined, name: string) => void): void;
};

/** Resolutions are kept on the program from 5.3, and on each file before. */
interface WithResolutions {
  resolvedModules?: Map<string, Resolutions>;
}

interface Parsed {
  /** The file's name, and all settings that parsing depends on. */
  key: string;
  file: ts.SourceFile;
}

interface View {
  config: string;
  commandLine?: ts.ParsedCommandLine;
  /** Under vue-tsc, once they are needed. */
  components?: Components;
  /** By name, the files that are known to have this view's text. */
  parsed: Map<string, Parsed>;
  program?: ts.Program;
  /** Until it has a program: one with the same files, whose resolutions it takes over. */
  similar?: ts.Program;
  /** Its program's checker has worked, and so would not meet things in the order of `tsc`. */
  isUsed: boolean;
  /** The file that its checker began with. The program has kept that file's errors, as a new checker would find them. */
  checkedFirst?: string;
}

/** Whether a component's `lang` is no longer what it was in `parent`. Its importers must then resolve it again. */
function changesLanguage({ components, program, similar }: View, name: string): boolean {
  const code = components?.codeOf(name);
  const before = (program ?? similar)?.getSourceFile(name) as { scriptKind?: ts.ScriptKind } | undefined;
  return code !== undefined && code.scriptKind !== before?.scriptKind;
}

export class JavaScriptAdapter implements Adapter {
  private readonly views = new Map<ViewId, View>();
  /** The latest version of each file that any view has parsed. */
  private readonly latest = new Map<string, WeakRef<ts.SourceFile>>();
  private readonly registry: ts.DocumentRegistry;

  constructor(
    private readonly api: typeof ts,
    private readonly files: Files,
    private readonly vue?: Vue,
  ) {
    this.registry = api.createDocumentRegistry();
  }

  open({ view: id, config, from, released }: OpenView): void {
    const view: View = { config, parsed: new Map(), isUsed: false };
    if (from) {
      const { edited, created, deleted } = from.notice;
      const parent = viewIn(this.views, from.parent);
      view.parsed = new Map(parent.parsed);
      for (const name of [...edited, ...created, ...deleted]) view.parsed.delete(name);
      if (!changesNames(from.notice)) {
        view.commandLine = parent.commandLine;
        view.components = parent.components;
        view.similar = edited.some((name) => changesLanguage(parent, name))
          ? undefined
          : (parent.program ?? parent.similar);
      }
    }
    for (const old of released) this.views.delete(old);
    this.views.set(id, view);
  }

  private sourceFile(
    view: View,
    settings: string,
    name: string,
    how: ts.ScriptTarget | ts.CreateSourceFileOptions,
  ): ts.SourceFile | undefined {
    const key = `${settings}|${typeof how === "object" ? how.impliedNodeFormat : ""}|${name}`;
    const known = view.parsed.get(name);
    if (known?.key === key) return known.file;
    const code = view.components?.codeOf(name);
    const text = code?.text ?? this.files.readFile(name);
    if (text === null) return undefined;
    const keyWithLanguage = key + (code?.extension ?? "");
    let file = this.latest.get(keyWithLanguage)?.deref();
    if (file?.text !== text) {
      file = this.api.createSourceFile(name, text, how, undefined, code?.scriptKind);
      this.latest.set(keyWithLanguage, new WeakRef(file));
    }
    view.parsed.set(name, { key, file });
    return file;
  }

  private parseConfig(config: string): ts.ParsedCommandLine | undefined {
    return this.vue ? this.vue.parseConfig(config) : parseConfig(this.api, this.files, config);
  }

  private configure(view: View): ts.ParsedCommandLine {
    view.commandLine ??= this.parseConfig(view.config);
    if (!view.commandLine) throw new Error(`${view.config} cannot be read`);
    view.components ??= this.vue?.componentsOf(view.config, view.commandLine.options);
    return view.commandLine;
  }

  private program(view: View): ts.Program {
    if (view.program) return view.program;
    const commandLine = this.configure(view);
    const { similar } = view;
    if (!similar) this.forgetOverwrittenResolutions(view.config);
    const settings = this.registry.getKeyForCompilationSettings(commandLine.options);
    const system = fileHost(this.api, this.files, path.posix.dirname(view.config));
    const host: ts.CompilerHost = {
      ...system,
      getSourceFile: (name, how) => this.sourceFile(view, settings, name, how),
      getParsedCommandLine: (referenced) => this.referencedConfig(similar, referenced),
      getCanonicalFileName: (name) => (system.useCaseSensitiveFileNames() ? name : name.toLowerCase()),
      getDefaultLibLocation: () => path.posix.dirname(system.getDefaultLibFileName({})),
      resolveModuleNameLiterals: view.components?.resolver(system.getCurrentDirectory(), commandLine.options),
      getNewLine: () => "\n",
      writeFile: () => {},
      jsDocParsingMode: this.api.JSDocParsingMode?.ParseForTypeErrors,
    };
    view.program = this.api.createProgram({
      rootNames: commandLine.fileNames,
      options: commandLine.options,
      projectReferences: commandLine.projectReferences,
      configFileParsingDiagnostics: this.api.getConfigFileParsingDiagnostics(commandLine),
      oldProgram: similar,
      host,
    });
    view.similar = undefined;
    return view.program;
  }

  /** A program is reused only if each config that it references is the very same object. */
  private referencedConfig(similar: ts.Program | undefined, config: string): ts.ParsedCommandLine | undefined {
    const references = new Set(similar?.getResolvedProjectReferences());
    for (const reference of references) {
      if (reference?.sourceFile.fileName === config) return reference.commandLine;
      for (const further of reference?.references ?? []) references.add(further);
    }
    return this.parseConfig(config);
  }

  /** Before 5.3 a program writes its resolutions on the parsed files, over those of any other that shares them. */
  private forgetOverwrittenResolutions(config: string): void {
    if (!/^5\.[0-2]$/.test(this.api.versionMajorMinor)) return;
    for (const other of this.views.values()) {
      if (other.config === config)
        Object.assign(other, { program: undefined, similar: undefined, isUsed: false, checkedFirst: undefined });
    }
  }

  /** A program holds on to its checker, and so to every type that it has worked out. */
  freeChecker(id: ViewId): void {
    const view = viewIn(this.views, id);
    if (!view.isUsed) return;
    Object.assign(view, { similar: view.program, program: undefined, isUsed: false, checkedFirst: undefined });
    this.program(view);
  }

  warmUp(id: ViewId): void {
    this.freeChecker(id);
    this.program(viewIn(this.views, id));
  }

  expectRebuild(): void {}

  expectTypes(): void {}

  listing(id: ViewId): ProjectListing {
    const view = viewIn(this.views, id);
    const program = this.program(view);
    const libs = `${path.posix.dirname(this.api.getDefaultLibFilePath({}).replaceAll("\\", "/"))}/lib.`;
    const names = program.getSourceFiles().map((file) => file.fileName);
    return {
      options: { ...program.getCompilerOptions(), vueCompilerOptions: view.components?.options },
      roots: [...program.getRootFileNames()],
      files: names.filter((name) => !name.startsWith(libs)),
      libs: names.filter((name) => name.startsWith(libs)),
    };
  }

  private file(program: ts.Program, name: string): ts.SourceFile {
    const file = program.getSourceFile(name);
    if (!file) throw new Error(`${name} is not in the program`);
    return file;
  }

  resolve({ view, imports }: ResolveRequest): string[][][] {
    const program = this.program(viewIn(this.views, view));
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

  /** The view's program, with a checker that has done nothing yet. */
  private unusedProgram(id: ViewId): ts.Program {
    this.freeChecker(id);
    const view = viewIn(this.views, id);
    const program = this.program(view);
    if (program.getCompilerOptions().noUnusedLocals) {
      for (const file of program.getSourceFiles()) forgetUses(this.api, file);
    }
    view.isUsed = true;
    return program;
  }

  check({ view, files: names, declarations, globals }: CheckFiles): RawDiagnostic[] {
    const isKept = !declarations && names.every((name) => name === viewIn(this.views, view).checkedFirst);
    const needsChecker = (names.length > 0 && !isKept) || globals;
    const program = needsChecker ? this.unusedProgram(view) : this.program(viewIn(this.views, view));
    const files = names.map((name) => this.file(program, name));
    const stages: [Stage, readonly ts.Diagnostic[]][] = [
      ["project", [...program.getConfigFileParsingDiagnostics(), ...program.getOptionsDiagnostics()]],
      ["syntax", files.flatMap((file) => program.getSyntacticDiagnostics(file))],
      ["semantic", files.flatMap((file) => program.getSemanticDiagnostics(file))],
      ["declaration", declarations ? files.flatMap((file) => program.getDeclarationDiagnostics(file)) : []],
      ["global", globals ? program.getGlobalDiagnostics() : []],
    ];
    const place = this.placerFor(viewIn(this.views, view));
    return stages.flatMap(([stage, found]) => found.flatMap((diagnostic) => this.raw(stage, diagnostic, place)));
  }

  private placerFor({ components }: View): Placer {
    const placers = new Map<string, Placer>();
    return (diagnostic) => {
      const { file, start = 0, length = 0 } = diagnostic;
      if (!components || !file || !isComponent(file.fileName)) return { start, length };
      const place = placers.get(file.fileName) ?? components.placer(file.fileName);
      placers.set(file.fileName, place);
      return place(diagnostic);
    };
  }

  /** Nothing for an error in code that Vue has made up. */
  private raw(stage: Stage, diagnostic: ts.Diagnostic, place: Placer): RawDiagnostic[] {
    const related = (diagnostic.relatedInformation ?? []).flatMap((note) => this.raw(stage, note, place));
    const span = place(diagnostic);
    if (!span) return [];
    return [
      {
        stage,
        code: diagnostic.code,
        category: categoryOf(diagnostic.category),
        file: diagnostic.file?.fileName ?? null,
        ...span,
        message: this.api.flattenDiagnosticMessageText(diagnostic.messageText, "\n"),
        related,
      },
    ];
  }

  generate({ view: id, components }: GenerateCode): Generated[] {
    const view = viewIn(this.views, id);
    this.configure(view);
    const generator = view.components?.generator;
    if (!generator) throw new Error(`${view.config} is not checked by vue-tsc, and lists a component`);
    return components.map(([file, text]) => forEngine(generator.codeOf(file, text)));
  }

  declarations({ view: id, files, by }: PrintFiles): Printed[] {
    const view = viewIn(this.views, id);
    // An edited component is printed and then checked. In the other order, one checker does for both.
    const [only = "", ...others] = files;
    if ((!view.isUsed || by === "newChecker") && isComponent(only) && others.length === 0) {
      const unused = this.unusedProgram(id);
      unused.getSemanticDiagnostics(this.file(unused, only));
      view.checkedFirst = only;
    }
    const program = this.program(view);
    view.isUsed = true;
    // The last argument emits declarations whatever the options say, as the builder does for its signatures.
    const emit = program.emit as (...rest: unknown[]) => ts.EmitResult;
    return files.flatMap((source) => {
      const file = program.getSourceFile(source);
      const printed: Printed[] = [];
      const write = (output: string, text: string): void => {
        if (!output.endsWith(".map") && !output.endsWith(".tsbuildinfo")) printed.push({ source, output, text });
      };
      return file && emit(file, write, undefined, true, undefined, true).diagnostics.length === 0 ? printed : [];
    });
  }

  types({ view: id, questions }: TypeQuestions): TypeTable[] {
    const view = viewIn(this.views, id);
    const program = this.program(view);
    view.isUsed = true;
    return typesIn(this.api, program, questions);
  }

  printTypes(request: NamesInFile): string[] {
    const view = viewIn(this.views, request.view);
    const program = this.program(view);
    view.isUsed = true;
    return printedTypesIn(this.api, program, request);
  }

  ping(): () => boolean {
    return () => true;
  }

  close(): void {
    this.views.clear();
    this.latest.clear();
  }
}
