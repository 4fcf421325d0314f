// TypeScript 7.1 and later. Each view is one of the compiler's own snapshots, derived from its parent's.
import { parseTree } from "jsonc-parser";
import type { Files } from "../addon.js";
import type {
  CheckFiles,
  Notice,
  OpenView,
  Printed,
  PrintFiles,
  ProjectListing,
  RawDiagnostic,
  ResolveRequest,
  TypeQuestions,
  TypeTable,
  ViewId,
} from "../generated/engine.js";
import { type Adapter, changesNames, viewIn } from "./checker.js";
import type { Enums } from "./describe.js";
import {
  answers,
  callbacks,
  diagnose,
  type FileStage,
  listing,
  type NativeDiagnostic,
  type NativeProgram,
  projectDiagnostics,
} from "./native.js";
import { type Server, startServer } from "./native-server.js";
import { type NativeChecker, typesIn } from "./native-types.js";
import type { Steps } from "./native-wire.js";
import { deal } from "./runs.js";

type Resolved = { resolvedFileName: string } | undefined;

/** A call of the API, which can also be made step by step. */
interface Call<Arguments extends unknown[], Result> {
  (...args: Arguments): Result;
  gen(...args: Arguments): Steps<Result>;
}

interface Program extends NativeProgram, Record<FileStage, Call<[files: string[]], NativeDiagnostic[]>> {
  getRootFileNames(): string[];
  getResolvedModule: Call<[file: string, specifier: string, mode: number], Resolved>;
  getDeclarationEmit(files: string[]): {
    diagnostics?: NativeDiagnostic[];
    outputFiles: Map<string, { text: string; sourceFileName?: string }>;
  };
}

interface Project {
  program: Program;
  checker: NativeChecker;
}

interface Snapshot {
  getConfiguredProject(config: string): Project | undefined;
  update(changes: object): Snapshot;
  dispose: Call<[], void>;
}

interface Api {
  createSnapshot(changes: object): Snapshot;
  batch<Result>(...steps: Steps<Result>[]): Result[];
  parseCommandLine(words: string[]): unknown;
  parseConfigFile(config: string): { fileNames: string[] };
  close(): void;
}

/** `ModuleKind.ESNext`, `CommonJS` and `None`. */
const MODES = [99, 1, 0];
/** One edited file is patched into a program; more make it start again. Up to here, a chain of single edits is faster. */
const LONGEST_CHAIN = 56;
const BATCH = 5000;

interface View {
  config: string;
  snapshot: Snapshot;
  /** Its checker has worked, and so would not meet things in the order of `tsc`. */
  isUsed: boolean;
}

type Notifications = { changed: string[]; created?: string[]; deleted?: string[] };

export class Native71Adapter implements Adapter {
  private readonly start: () => Server<Api>;
  private readonly enums: Enums;
  private running: Server<Api> | undefined;
  private readonly views = new Map<ViewId, View>();
  private likeliestModes = MODES;
  /** Texts that the compiler is shown for one update, in place of the real ones. */
  private standIns = new Map<string, string>();

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    cwd: string,
  ) {
    this.enums = load("typescript/sync") as Enums;
    const { serverFS } = load("typescript/fs") as { serverFS: Record<string, symbol> };
    const refused = { stat: serverFS.useOS, writeFile: serverFS.error, removeFile: serverFS.error };
    const fs = { ...callbacks(files, serverFS.useOS, undefined, (file) => this.standIns.get(file)), ...refused };
    this.start = () => startServer(load, cwd, fs);
  }

  private get server(): Server<Api> {
    this.running ??= this.start();
    return this.running;
  }

  /** Nothing waits for this. */
  private dispose(snapshot: Snapshot): void {
    this.server.begin(snapshot.dispose.gen());
  }

  open({ view, config, from, released }: OpenView): void {
    const derived = from && this.derive(viewIn(this.views, from.parent), from.notice);
    this.views.set(view, { config, snapshot: derived ?? this.load(config), isUsed: false });
    // The compiler keeps a parsed file only while some snapshot has it, so the old ones go last.
    for (const old of released) {
      const snapshot = this.views.get(old)?.snapshot;
      if (snapshot) this.dispose(snapshot);
      this.views.delete(old);
    }
  }

  /** A new snapshot, because invalidating an old one misses `extends`. */
  private load(config: string): Snapshot {
    return this.server.api.createSnapshot({ openProjects: [config], ensurePrograms: true });
  }

  private derive(parent: View, notice: Notice): Snapshot | undefined {
    if (changesNames(notice)) return this.withOtherFiles(parent, notice);
    const { edited, importsDiffer } = notice;
    const updates = importsDiffer || edited.length > LONGEST_CHAIN ? [edited] : edited.map((file) => [file]);
    let snapshot = parent.snapshot;
    for (const changed of updates) {
      const next = this.update(snapshot, { changed });
      if (snapshot !== parent.snapshot) this.dispose(snapshot);
      snapshot = next;
    }
    return snapshot;
  }

  private update(snapshot: Snapshot, fileNotifications: Notifications, standIns = new Map<string, string>()): Snapshot {
    this.standIns = standIns;
    try {
      // Without `ensurePrograms`, a snapshot silently answers for its parent.
      return snapshot.update({ fileNotifications, ensurePrograms: true });
    } finally {
      this.standIns = new Map();
    }
  }

  /**
   * A derived snapshot globs over its cache: the roots come in a random order, and a `.d.ts` hides a `.js`. So the config
   * is shown with its roots spelt out. That would reword a project's own errors, so one that has any is loaded afresh.
   */
  private withOtherFiles(parent: View, { edited, created, deleted }: Notice): Snapshot | undefined {
    const { config } = parent;
    if (programOf(parent).getCompilerOptions().composite) return undefined;
    const spelt = withRoots(this.files.readFile(config) ?? "", this.server.api.parseConfigFile(config).fileNames);
    const snapshot = this.update(
      parent.snapshot,
      { changed: [...edited, config], created, deleted },
      new Map([[config, spelt]]),
    );
    const program = snapshot.getConfiguredProject(config)?.program;
    if (program && projectDiagnostics(program).length === 0) return snapshot;
    this.dispose(snapshot);
    return undefined;
  }

  freeChecker(id: ViewId): void {
    const view = viewIn(this.views, id);
    if (!view.isUsed) return;
    const used = view.snapshot;
    [view.snapshot] = this.twinsOf(view, 1) as [Snapshot];
    this.dispose(used);
    view.isUsed = false;
  }

  /**
   * Snapshots of the same files, with a new checker each. A program holds on to its checker, and so to every type that it
   * has worked out, until one of its files changes. So one is changed, and changed back.
   */
  private twinsOf(view: View, count: number): Snapshot[] {
    const file = programOf(view)
      .getRootFileNames()
      .find((name) => /\.[cm]?[jt]sx?$/.test(name) && this.files.fileExists(name));
    if (file === undefined) return Array.from({ length: count }, () => this.load(view.config));
    const touched = this.update(view.snapshot, { changed: [file] }, new Map([[file, `${this.files.readFile(file)} `]]));
    const twins = Array.from({ length: count }, () => this.update(touched, { changed: [file] }));
    this.dispose(touched);
    return twins;
  }

  listing(id: ViewId): ProjectListing {
    const program = programOf(viewIn(this.views, id));
    return listing(program, program.getRootFileNames());
  }

  /** The API wants the mode of each import, which only its syntax tree tells. Trying the three is far cheaper. */
  resolve({ view, imports }: ResolveRequest): string[][][] {
    const program = programOf(viewIn(this.views, view));
    const wanted = imports.map(({ file, specifiers, mixedModes }) =>
      specifiers.map((specifier) => ({ file, specifier, mixedModes, found: new Set<string>() })),
    );
    const hits = new Map<number, number>();
    for (const mode of this.likeliestModes) {
      const open = wanted.flat().filter(({ found, mixedModes }) => mixedModes || found.size === 0);
      for (let at = 0; at < open.length; at += BATCH) {
        const part = open.slice(at, at + BATCH);
        const replies = this.server.api.batch(
          ...part.map(({ file, specifier }) => program.getResolvedModule.gen(file, specifier, mode)),
        );
        for (const [index, reply] of replies.entries()) if (reply) part[index]?.found.add(reply.resolvedFileName);
        hits.set(mode, (hits.get(mode) ?? 0) + replies.filter(Boolean).length);
      }
    }
    this.likeliestModes = this.likeliestModes.toSorted((one, other) => (hits.get(other) ?? 0) - (hits.get(one) ?? 0));
    return wanted.map((ofFile) => ofFile.map(({ found }) => [...found].sort()));
  }

  check(request: CheckFiles): RawDiagnostic[] {
    const { files, globals } = request;
    const view = viewIn(this.views, request.view);
    if (files.length > 0 || globals) {
      this.freeChecker(request.view);
      view.isUsed = true;
    }
    const program = programOf(view);
    if (request.lanes.count > 1 && this.server.isConcurrent) {
      const found = this.checkInLanes(view, request);
      return diagnose(program, (stage) => found[stage], request);
    }
    return diagnose(program, (stage) => (files.length > 0 ? program[stage](files) : []), request);
  }

  /** The view's own checker is at work while the snapshots for the others are made. */
  private checkInLanes(view: View, { files, declarations, lanes }: CheckFiles): Record<FileStage, NativeDiagnostic[]> {
    const semantic: NativeDiagnostic[][] = [];
    const ofDeclarations: NativeDiagnostic[][] = [];
    function* lane(snapshot: Snapshot, portions: Iterable<string[]>): Steps {
      const program = programOf({ ...view, snapshot });
      for (const portion of portions) {
        semantic.push(yield* program.getSemanticDiagnostics.gen(portion));
        if (declarations) ofDeclarations.push(yield* program.getDeclarationDiagnostics.gen(portion));
      }
    }
    const [own = [], ...others] = deal(files, lanes);
    this.server.begin(lane(view.snapshot, own));
    const twins = this.twinsOf(view, others.length);
    for (const [index, twin] of twins.entries()) this.server.begin(lane(twin, others[index] ?? []));
    const syntactic = programOf(view).getSyntacticDiagnostics(files);
    this.server.finish();
    for (const twin of twins) this.dispose(twin);
    return {
      getSyntacticDiagnostics: syntactic,
      getSemanticDiagnostics: semantic.flat(),
      getDeclarationDiagnostics: ofDeclarations.flat(),
    };
  }

  declarations({ view: id, files }: PrintFiles): Printed[] {
    const view = viewIn(this.views, id);
    view.isUsed = true;
    const { diagnostics = [], outputFiles } = programOf(view).getDeclarationEmit(files);
    const failed = new Set(diagnostics.map(({ fileName }) => fileName));
    return [...outputFiles].flatMap(([output, { text, sourceFileName: source }]) =>
      source === undefined || output.endsWith(".map") || failed.has(source) ? [] : [{ source, output, text }],
    );
  }

  /** The API answers these from a checker of its own, so they leave the order of a check alone. */
  types({ view, questions }: TypeQuestions): TypeTable[] {
    return typesIn(projectOf(viewIn(this.views, view)).checker, this.enums, questions);
  }

  isAlive(): boolean {
    return answers(() => this.running?.api.parseCommandLine([]));
  }

  close(): void {
    answers(() => this.running?.close());
    this.running = undefined;
    this.views.clear();
  }
}

function programOf(view: View): Program {
  return projectOf(view).program;
}

function projectOf({ snapshot, config }: View): Project {
  const project = snapshot.getConfiguredProject(config);
  if (!project) throw new Error(`${config} is not open`);
  return project;
}

/** A tsconfig's text, listing exactly `roots`. Of two equal keys, the later counts. */
function withRoots(text: string, roots: string[]): string {
  const last = parseTree(text)?.children?.at(-1);
  const at = last ? last.offset + last.length : text.lastIndexOf("}");
  return `${text.slice(0, at)}${last ? "," : ""}"include":[],"files":${JSON.stringify(roots)}${text.slice(at)}`;
}
