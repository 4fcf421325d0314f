// Makes the snapshots of TypeScript 7.1, each from its parent's where that gives the same program as loading would.
import { isDeepStrictEqual } from "node:util";
import { parseTree } from "jsonc-parser";
import type { Files } from "../addon.js";
import type { Heap, Notice } from "../generated/engine.js";
import { changesNames } from "./checker.js";
import { type NativeDiagnostic, projectDiagnostics } from "./native.js";
import type { Api, Program, Project, Snapshot } from "./native-api.js";
import { isSpeltOtherwise, type Layer, LookUps, layerOfEntries, layerOfTexts } from "./native-layer.js";
import { Reader, type Reading } from "./native-reading.js";
import { foldersToShow, spliced } from "./native-roots.js";
import { type Server, startServer } from "./native-server.js";

/** One edited file is patched into a program; more make it start again. Up to here, a chain of single edits is faster. */
const LONGEST_CHAIN = 56;
const LONGEST_CHAIN_WITH_LAYER = 12;
/** With more files that come or go, few folders would stay hidden. */
const MOST_SPLICED = 100;
/** Each snapshot of a chain keeps the texts that were sent with the ones before. */
const MOST_SENT = 64;
const MOST_SPENT = 8;

/** One project in one snapshot. */
export interface Opened {
  config: string;
  snapshot: Snapshot;
  lookUps: LookUps;
  /** The paths that its layer answers for, once it has one. A change to one has to be laid over that. */
  laid: Set<string> | undefined;
  /** The edited files whose text was sent as a layer, and not asked for. The same holds for them. */
  sent: ReadonlySet<string>;
  /**
   * Set where the compiler was shown the config with its roots spelt out, and would quote that in an error. These are the
   * project's own errors with the real config, and only they can be believed.
   */
  errorsWithRealConfig: NativeDiagnostic[] | undefined;
}

type Notifications = { changed: string[]; created?: string[]; deleted?: string[] };

export class Snapshots {
  readonly server: Server<Api>;
  private readonly reader: Reader;
  /** For each project that has been built again, the paths whose real path that asked for. */
  private readonly rebuilt = new Map<string, Set<string>>();
  private readonly spent: Snapshot[] = [];

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    cwd: string,
    readonly heap: Heap,
  ) {
    const { serverFS } = load("typescript/fs") as { serverFS: Record<string, symbol> };
    this.reader = new Reader(files, serverFS);
    this.server = startServer(load, cwd, this.reader.callbacks(), heap);
  }

  /** While the compiler frees a snapshot, it starts no other request. So that waits for `free`. */
  dispose(snapshot: Snapshot): void {
    this.spent.push(snapshot);
    if (this.spent.length > MOST_SPENT) this.free();
  }

  /** Nothing waits for this. */
  free(): void {
    for (const snapshot of this.spent.splice(0)) this.server.begin(snapshot.dispose.gen());
  }

  /**
   * A new snapshot, because invalidating an old one misses `extends`. Sending a long text takes about as long as parsing
   * it, so the compiler reads those itself. That counts only if none has been written to by the time that it is done.
   */
  load(config: string): Opened {
    const fromDisk = new Set<string>();
    const opened = this.loadReading(config, fromDisk);
    if ([...fromDisk].every((file) => this.files.isAsOnDisk(file, 0))) return opened;
    this.dispose(opened.snapshot);
    return this.loadReading(config, undefined);
  }

  private loadReading(config: string, fromDisk: Set<string> | undefined): Opened {
    const lookUps = new LookUps();
    const changes = { openProjects: [config], ensurePrograms: true };
    const snapshot = this.reader.during({ lookUps, fromDisk }, () => this.server.api.createSnapshot(changes));
    return { config, snapshot, lookUps, laid: undefined, sent: new Set(), errorsWithRealConfig: undefined };
  }

  derive(parent: Opened, notice: Notice): Opened {
    const { edited, created, importsDiffer } = notice;
    const isHidden = (file: string): boolean => parent.lookUps.hides(file) || isSpeltOtherwise(file, parent.sent);
    if (created.some(isHidden)) return this.load(parent.config);
    const longest = parent.laid ? LONGEST_CHAIN_WITH_LAYER : LONGEST_CHAIN;
    if (!changesNames(notice) && !importsDiffer && edited.length <= longest) return this.patched(parent, edited);
    const resolved = this.rebuilt.get(parent.config) ?? new Set();
    this.rebuilt.set(parent.config, resolved);
    const reading = { resolved, lookUps: new LookUps() };
    if (changesNames(notice)) return this.withOtherFiles(parent, notice, reading);
    return this.update(parent, { changed: edited }, reading);
  }

  private patched(parent: Opened, edited: string[]): Opened {
    let latest = parent;
    for (const file of edited) {
      const next = this.withText(latest, file);
      if (latest !== parent) this.dispose(latest.snapshot);
      latest = next;
    }
    return { ...latest };
  }

  /** The compiler would ask twice for the text of a changed file. A layer calls each of its paths real, so it takes no other. */
  private withText(parent: Opened, file: string, reading: Reading = {}): Opened {
    const isSent = parent.sent.size < MOST_SENT && this.files.fileExists(file) && this.files.realpath(file) === file;
    const sent = isSent ? new Set(parent.sent).add(file) : parent.sent;
    return this.update({ ...parent, sent }, { changed: [file] }, reading);
  }

  private update(
    parent: Opened,
    { changed, created = [], deleted = [] }: Notifications,
    reading: Reading = {},
  ): Opened {
    const isLaid = (file: string): boolean => parent.sent.has(file) || (parent.laid?.has(file) ?? false);
    const unlaid = (paths: string[]): string[] => paths.filter((file) => !isLaid(file));
    const fileNotifications = { changed: unlaid(changed), created: unlaid(created), deleted: unlaid(deleted) };
    const laid = [...changed, ...created, ...deleted].filter(isLaid);
    const textOf = (file: string): string | null => reading.standIns?.get(file) ?? this.files.readFile(file);
    const fileSystem = laid.length > 0 ? layerOfTexts(laid, textOf) : undefined;
    // Without `ensurePrograms`, a snapshot silently answers for its parent.
    const changes = { fileNotifications, fileSystem, ensurePrograms: true };
    const snapshot = this.reader.during(reading, () => parent.snapshot.update(changes));
    return { ...parent, snapshot, lookUps: reading.lookUps ? parent.lookUps.and(reading.lookUps) : parent.lookUps };
  }

  /**
   * Gives the snapshot its layer. The compiler asks for each path once more, one at a time, so this waits until the
   * project has been built again once. The files on show must be the snapshot's own.
   */
  expectRebuild(opened: Opened): void {
    const resolved = this.rebuilt.get(opened.config);
    if (opened.laid || !resolved) return;
    opened.laid = new Set();
    this.lay(opened, opened.lookUps.layer(this.files));
    this.lay(opened, layerOfEntries(resolved, this.files));
  }

  /** A layer only saves time, so one that leads to another program is dropped. */
  private lay(opened: Opened, fileSystem: Layer): void {
    const paths = [...Object.keys(fileSystem.files), ...fileSystem.removedPaths];
    if (paths.length === 0) return;
    const reading = { denied: new Set(fileSystem.removedPaths) };
    const snapshot = this.reader.during(reading, () => opened.snapshot.update({ fileSystem, ensurePrograms: true }));
    const isSame = isDeepStrictEqual(outlineOf(opened), outlineOf({ ...opened, snapshot }));
    if (snapshot !== opened.snapshot) this.dispose(isSame ? opened.snapshot : snapshot);
    if (!isSame) return;
    opened.snapshot = snapshot;
    for (const path of paths) opened.laid?.add(path);
  }

  /**
   * A derived snapshot globs over its cache: the roots come in a random order, and a `.d.ts` hides a `.js`. So the config
   * is shown with its roots spelt out. That can reword a project's own errors, or hide one, so if they differ it is loaded afresh.
   */
  private withOtherFiles(parent: Opened, { edited, created, deleted }: Notice, reading: Reading): Opened {
    const { config } = parent;
    const spelt = withRoots(this.files.readFile(config) ?? "", this.rootsAfter(parent, [...created, ...deleted]));
    const standIns = new Map([[config, spelt]]);
    const derived = this.update(parent, { changed: [...edited, config], created, deleted }, { ...reading, standIns });
    const program = derived.snapshot.getConfiguredProject(config)?.program;
    const errorsWithRealConfig = parent.errorsWithRealConfig ?? projectDiagnostics(programOf(parent));
    if (program && isDeepStrictEqual(projectDiagnostics(program), errorsWithRealConfig))
      return { ...derived, errorsWithRealConfig };
    const loaded = this.load(config);
    this.dispose(derived.snapshot);
    return loaded;
  }

  private rootsAfter(parent: Opened, changed: string[]): string[] {
    const glob = (): string[] => this.server.api.parseConfigFile(parent.config).fileNames;
    if (changed.length > MOST_SPLICED) return glob();
    const old = programOf(parent).getRootFileNames();
    const shown = foldersToShow(old, changed);
    return spliced(old, this.reader.during({ shown }, glob), shown) ?? glob();
  }

  /**
   * The same files, with a new checker each. A program holds on to its checker, and so to every type that it has worked
   * out, until one of its files changes. So one is changed, and changed back.
   */
  twinsOf(opened: Opened, count: number): Opened[] {
    const file = programOf(opened)
      .getRootFileNames()
      .find((name) => /\.[cm]?[jt]sx?$/.test(name) && this.files.fileExists(name));
    if (file === undefined) return Array.from({ length: count }, () => this.load(opened.config));
    const touched = this.withText(opened, file, { standIns: new Map([[file, `${this.files.readFile(file)} `]]) });
    const twins = Array.from({ length: count }, () => this.withText(touched, file));
    this.dispose(touched.snapshot);
    return twins;
  }
}

/** The roots and the files of its program, in their order. */
function outlineOf({ snapshot, config }: Opened): unknown {
  const program = snapshot.getConfiguredProject(config)?.program;
  return program && [program.getRootFileNames(), program.getSourceFileNames()];
}

export function programOf(opened: Opened): Program {
  return projectOf(opened).program;
}

export function projectOf({ snapshot, config }: Opened): Project {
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
