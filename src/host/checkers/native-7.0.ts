// TypeScript 7.0. It has one snapshot at a time, no declaration emit and no call for resolved modules, so the engine
// widens more often. Each project has a process of its own, which is moved to the view that is asked.
import type { Files } from "../addon.js";
import type {
  CheckFiles,
  NamesInFile,
  OpenView,
  Printed,
  ProjectListing,
  RawDiagnostic,
  ResolveRequest,
  TypeQuestions,
  TypeTable,
  ViewId,
} from "../generated/engine.js";
import { type Adapter, changesNames, viewIn } from "./checker.js";
import {
  answers,
  callbacks,
  type FileStage,
  listing,
  type NativeDiagnostic,
  type NativeProgram,
  projectDiagnostics,
  rawDiagnostics,
} from "./native.js";

interface Project {
  rootFiles: string[];
  program: NativeProgram & Record<FileStage, (file: string) => NativeDiagnostic[]>;
  checker: {
    getSymbolAtPosition(
      file: string,
      positions: number[],
    ): ({ declarations: { kind: number; path: string }[] } | undefined)[];
  };
}

interface Snapshot {
  getProject(config: string): Project | undefined;
  dispose(): void;
}

interface Api {
  updateSnapshot(changes: object): Snapshot;
  close(): void;
}

/** A source that is in no program, which makes the engine treat its importer as depending on everything. */
const UNKNOWN = "/(unknown).ts";

const MOST_PROCESSES = 8;

interface View {
  config: string;
  /** The nearest view, itself included, in which files came or went or imports changed. */
  layout: ViewId;
  /** The layout from which a process can move to that one without starting again. */
  enteredFrom?: ViewId;
  /** For each file that was edited since the project was loaded, the view that did so last. */
  edits: Map<string, ViewId>;
}

interface Process {
  api: Api;
  snapshot: Snapshot;
  view: View;
  /** Its checker has worked, and so would not meet things in the order of `tsc`. */
  isUsed: boolean;
}

export class Native70Adapter implements Adapter {
  private readonly start: () => Api;
  private readonly sourceFileKind: number;
  private readonly views = new Map<ViewId, View>();
  /** By config, the least recently used first. */
  private readonly processes = new Map<string, Process>();

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    cwd: string,
  ) {
    const { API } = load("typescript/unstable/sync") as { API: new (options: object) => Api };
    this.sourceFileKind = (
      load("typescript/unstable/ast") as { SyntaxKind: { SourceFile: number } }
    ).SyntaxKind.SourceFile;
    this.start = () => new API({ cwd, fs: callbacks(files, undefined, null) });
  }

  open({ view: id, config, from, released }: OpenView): void {
    let view: View = { config, layout: id, edits: new Map() };
    if (from && !changesNames(from.notice)) {
      const parent = viewIn(this.views, from.parent);
      const edits = new Map([...parent.edits, ...from.notice.edited.map((file) => [file, id] as const)]);
      view = from.notice.importsDiffer
        ? { config, layout: id, enteredFrom: parent.layout, edits }
        : { ...parent, edits };
    }
    for (const old of released) this.views.delete(old);
    this.views.set(id, view);
  }

  /** Undoing a change of files does not restore a project, and what an import once found is never read again. */
  private processAt(view: View): Process {
    const { config } = view;
    let process = this.processes.get(config);
    if (process && process.view.layout !== view.layout && process.view.layout !== view.enteredFrom) {
      this.stop(config);
      process = undefined;
    }
    if (!process) {
      const api = this.start();
      process = { api, snapshot: api.updateSnapshot({ openProjects: [config] }), view, isUsed: false };
    } else if (process.view !== view) {
      const [shown, wanted] = [process.view.edits, view.edits];
      const changed = [...new Set([...shown.keys(), ...wanted.keys()])].filter(
        (file) => shown.get(file) !== wanted.get(file),
      );
      // It would keep the old resolution of a specifier that goes from `import()` to `require()`.
      if (process.view.layout !== view.layout) changed.push(config);
      const snapshot = process.api.updateSnapshot({ fileChanges: { changed }, openProjects: [config] });
      process.snapshot.dispose();
      process = { api: process.api, snapshot, view, isUsed: false };
    }
    this.processes.delete(config);
    this.processes.set(config, process);
    for (const idle of [...this.processes.keys()].slice(0, -MOST_PROCESSES)) this.stop(idle);
    return process;
  }

  private stop(config: string): void {
    answers(() => this.processes.get(config)?.api.close());
    this.processes.delete(config);
  }

  private project(id: ViewId): Project {
    const view = viewIn(this.views, id);
    const project = this.processAt(view).snapshot.getProject(view.config);
    if (!project) throw new Error(`${view.config} is not open`);
    return project;
  }

  /** The next edit frees it, and only a new process could do so sooner. */
  freeChecker(): void {}

  /** It has one state at a time, so nothing that is done now would last. */
  warmUp(): void {}

  expectRebuild(): void {}

  expectTypes(): void {}

  listing(id: ViewId): ProjectListing {
    const { program, rootFiles } = this.project(id);
    return listing(program, rootFiles ?? []);
  }

  /** Asks which module each quoted occurrence of a specifier names. */
  resolve({ view, imports }: ResolveRequest): string[][][] {
    const { checker } = this.project(view);
    return imports.map(({ file, specifiers }) => {
      const text = this.files.readFile(file) ?? "";
      const places = specifiers.map((specifier) => occurrences(text, specifier));
      const symbols = places.some((found) => found.length > 0) ? checker.getSymbolAtPosition(file, places.flat()) : [];
      return places.map((found) => {
        const declarations = symbols.splice(0, found.length).flatMap((symbol) => symbol?.declarations ?? []);
        const targets = declarations
          .filter(({ kind }) => kind === this.sourceFileKind)
          .map((declaration) => declaration.path);
        // An implied import has no place in the text, and one in JSDoc may have no symbol.
        const unseen = found.length === 0 || (declarations.length === 0 && /\.[cm]?jsx?$/.test(file));
        return unseen ? [UNKNOWN] : [...new Set(targets)].sort();
      });
    });
  }

  check(request: CheckFiles): RawDiagnostic[] {
    const view = viewIn(this.views, request.view);
    if (request.files.length > 0) {
      if (this.processAt(view).isUsed) this.stop(view.config);
      this.processAt(view).isUsed = true;
    }
    const { program } = this.project(request.view);
    const ofFiles = (stage: FileStage): NativeDiagnostic[] => request.files.flatMap((file) => program[stage](file));
    return rawDiagnostics({
      project: projectDiagnostics(program),
      syntax: ofFiles("getSyntacticDiagnostics"),
      semantic: ofFiles("getSemanticDiagnostics"),
      declaration: request.declarations ? ofFiles("getDeclarationDiagnostics") : [],
      global: request.globals ? program.getGlobalDiagnostics() : [],
    });
  }

  declarations(): Printed[] {
    return [];
  }

  types({ questions }: TypeQuestions): TypeTable[] {
    return questions.map(() => []);
  }

  printTypes({ names }: NamesInFile): string[] {
    return names.map(() => "");
  }

  ping(): () => boolean {
    const isAlive = [...this.processes].every(([config, { snapshot }]) =>
      answers(() => snapshot.getProject(config)?.program.getConfigFileParsingDiagnostics()),
    );
    return () => isAlive;
  }

  close(): void {
    for (const config of [...this.processes.keys()]) this.stop(config);
    this.views.clear();
  }
}

function occurrences(text: string, specifier: string): number[] {
  const found: number[] = [];
  for (const quote of "\"'`") {
    const quoted = quote + specifier + quote;
    for (let at = text.indexOf(quoted); at >= 0; at = text.indexOf(quoted, at + 1)) found.push(at + 1);
  }
  return found;
}
