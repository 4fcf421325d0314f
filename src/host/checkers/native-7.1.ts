// TypeScript 7.1 and later. Each view is one of the compiler's own snapshots, derived from its parent's.
import { isDeepStrictEqual } from "node:util";
import type { Files } from "../addon.js";
import type {
  CheckFiles,
  Heap,
  NamesInFile,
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
import { type Adapter, viewIn } from "./checker.js";
import type { Enums } from "./describe.js";
import { answers, listing, type NativeDiagnostic, projectDiagnostics, raw, rawDiagnostics } from "./native.js";
import type { Api } from "./native-api.js";
import type { Server } from "./native-server.js";
import { type Opened, programOf, projectOf, Snapshots } from "./native-snapshots.js";
import { infer, printed, typesIn } from "./native-types.js";
import type { Steps, Task } from "./native-wire.js";
import { deal } from "./runs.js";

/** `ModuleKind.ESNext`, `CommonJS` and `None`. */
const MODES = [99, 1, 0];
const BATCH = 5000;
/** A check of more files needs the memory of the old snapshots more than the moment that it takes to free them. */
const FEW_FILES = 8;

interface View {
  opened: Opened;
  /** Its checker has worked, and so would not meet things in the order of `tsc`. */
  isUsed: boolean;
  /** The work on the types that it is about to be asked for. */
  inferring?: Task;
}

export class Native71Adapter implements Adapter {
  private readonly start: (heap: Heap) => Snapshots;
  private readonly enums: Enums;
  private running: Snapshots | undefined;
  private readonly views = new Map<ViewId, View>();
  private likeliestModes = MODES;

  constructor(load: (name: string) => unknown, files: Files, cwd: string) {
    this.enums = load("typescript/sync") as Enums;
    this.start = (heap) => new Snapshots(load, files, cwd, heap);
  }

  private get snapshots(): Snapshots {
    if (!this.running) throw new Error("no view is open");
    return this.running;
  }

  private opened(id: ViewId): Opened {
    return viewIn(this.views, id).opened;
  }

  open({ view, config, from, released, heap }: OpenView): void {
    if (this.running?.heap !== heap) this.close();
    this.running ??= this.start(heap);
    const opened = from ? this.snapshots.derive(this.opened(from.parent), from.notice) : this.snapshots.load(config);
    this.views.set(view, { opened, isUsed: false });
    // The compiler keeps a parsed file only while some snapshot has it, so the old ones go last.
    this.release(released);
    if (!from) this.snapshots.free();
  }

  private release(ids: ViewId[]): void {
    for (const id of ids) {
      if (this.views.has(id)) this.snapshots.dispose(this.opened(id).snapshot);
      this.views.delete(id);
    }
  }

  freeChecker(id: ViewId): void {
    this.renewChecker(viewIn(this.views, id));
    this.snapshots.free();
  }

  private renewChecker(view: View): void {
    if (view.isUsed) this.replace(view, this.snapshots.twinsOf(view.opened, 1)[0] as Opened);
  }

  warmUp(id: ViewId): void {
    this.freeChecker(id);
    this.expectRebuild(id);
    this.snapshots.free();
  }

  expectRebuild(id: ViewId): void {
    this.snapshots.expectRebuild(this.opened(id));
  }

  private replace(view: View, unused: Opened): void {
    this.snapshots.dispose(view.opened.snapshot);
    view.opened = unused;
    view.isUsed = false;
  }

  listing(id: ViewId): ProjectListing {
    const program = programOf(this.opened(id));
    return listing(program, program.getRootFileNames());
  }

  /** The API wants the mode of each import, which only its syntax tree tells. Trying the three is far cheaper. */
  resolve({ view, imports }: ResolveRequest): string[][][] {
    const program = programOf(this.opened(view));
    const wanted = imports.map(({ file, specifiers, mixedModes }) =>
      specifiers.map((specifier) => ({ file, specifier, mixedModes, found: new Set<string>() })),
    );
    const hits = new Map<number, number>();
    for (const mode of this.likeliestModes) {
      const open = wanted.flat().filter(({ found, mixedModes }) => mixedModes || found.size === 0);
      for (let at = 0; at < open.length; at += BATCH) {
        const part = open.slice(at, at + BATCH);
        const replies = this.snapshots.server.api.batch(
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
    const view = viewIn(this.views, request.view);
    if (request.files.length > 0 || request.globals) {
      this.renewChecker(view);
      view.isUsed = true;
    }
    if (request.files.length > FEW_FILES || request.globals) this.snapshots.free();
    const found = this.diagnose(view.opened, request);
    this.snapshots.free();
    if (!mayQuoteStandInConfig(view.opened, found)) return found;
    this.replace(view, this.snapshots.load(view.opened.config));
    return this.check(request);
  }

  /** The view's own checker is at work while those of the other lanes are made, and the rest is asked. */
  private diagnose(opened: Opened, { files, declarations, globals, lanes }: CheckFiles): RawDiagnostic[] {
    const { server } = this.snapshots;
    const semantic: NativeDiagnostic[][] = [];
    const declaration: NativeDiagnostic[][] = [];
    function* lane(of: Opened, portions: Iterable<string[]> = []): Steps {
      for (const portion of portions) {
        semantic.push(yield* programOf(of).getSemanticDiagnostics.gen(portion));
        if (declarations) declaration.push(yield* programOf(of).getDeclarationDiagnostics.gen(portion));
      }
    }
    const [own, ...others] = deal(files, server.isConcurrent ? lanes : { ...lanes, count: 1 });
    const tasks = [server.begin(lane(opened, own))];
    const twins = others.length > 0 ? this.snapshots.twinsOf(opened, others.length) : [];
    tasks.push(...twins.map((twin, index) => server.begin(lane(twin, others[index]))));
    const program = programOf(opened);
    const project = projectDiagnostics(program);
    const syntax = files.length > 0 ? program.getSyntacticDiagnostics(files) : [];
    for (const task of tasks) task.wait();
    for (const twin of twins) this.snapshots.dispose(twin.snapshot);
    const global = globals ? program.getGlobalDiagnostics() : [];
    return rawDiagnostics({ project, syntax, semantic: semantic.flat(), declaration: declaration.flat(), global });
  }

  declarations({ view: id, files }: PrintFiles): Printed[] {
    const view = viewIn(this.views, id);
    view.isUsed = true;
    this.snapshots.free();
    const { diagnostics = [], outputFiles } = programOf(view.opened).getDeclarationEmit(files);
    const failed = new Set(diagnostics.map(({ fileName }) => fileName));
    return [...outputFiles].flatMap(([output, { text, sourceFileName: source }]) =>
      source === undefined || output.endsWith(".map") || failed.has(source) ? [] : [{ source, output, text }],
    );
  }

  expectTypes({ view: id, questions }: TypeQuestions): void {
    const [{ server }, view] = [this.snapshots, viewIn(this.views, id)];
    if (server.isConcurrent) view.inferring = server.begin(infer(projectOf(view.opened).checker, questions));
  }

  /** The API answers these from a checker of its own, so they leave the order of a check alone. */
  types({ view, questions }: TypeQuestions): TypeTable[] {
    viewIn(this.views, view).inferring?.wait();
    return typesIn(projectOf(this.opened(view)).checker, this.enums, questions);
  }

  printTypes({ view, file, names }: NamesInFile): string[] {
    const { checker } = projectOf(this.opened(view));
    const types = checker.getTypeAtPosition(file, names);
    return this.snapshots.server.api.batch(...types.map((type) => printed(checker, type)));
  }

  ping(): () => boolean {
    const server = this.running?.server;
    if (!server) return () => true;
    let hasAnswered = false;
    function* question({ api }: Server<Api>): Steps {
      yield* api.parseCommandLine.gen([]);
      hasAnswered = true;
    }
    let task: Task | undefined;
    const isSent = answers(() => {
      task = server.begin(question(server));
    });
    return () => hasAnswered || (isSent && answers(() => task?.wait()));
  }

  close(): void {
    answers(() => this.running?.server.close());
    this.running = undefined;
    this.views.clear();
  }
}

function mayQuoteStandInConfig({ config, errorsWithRealConfig }: Opened, found: RawDiagnostic[]): boolean {
  if (!errorsWithRealConfig) return false;
  const ofProject = found.filter(({ stage }) => stage === "project");
  const believed = errorsWithRealConfig.map((error) => raw("project", error));
  const pointsAtConfig = ({ stage, related }: RawDiagnostic): boolean =>
    stage !== "project" && related.some(({ file }) => file === config);
  return !isDeepStrictEqual(ofProject, believed) || found.some(pointsAtConfig);
}
