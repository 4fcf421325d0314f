// Makes the snapshots of TypeScript 7.1, each from its parent's where that gives the same program as loading would.
import { parseTree } from "jsonc-parser";
import type { Files } from "../addon.js";
import type { Notice } from "../generated/engine.js";
import { changesNames } from "./checker.js";
import { callbacks, projectDiagnostics } from "./native.js";
import { Absences } from "./native-absences.js";
import type { Api, Program, Project, Snapshot } from "./native-api.js";
import { type Server, startServer } from "./native-server.js";

/** One edited file is patched into a program; more make it start again. Up to here, a chain of single edits is faster. */
const LONGEST_CHAIN = 56;

/** One project in one snapshot. */
export interface Opened {
  config: string;
  snapshot: Snapshot;
  /** What the compiler missed when it loaded the project, all of which is still missing. */
  absences: Absences;
  knowsAbsences: boolean;
  /** The compiler was shown the config with its roots spelt out, and would quote that in an error. */
  hasSpeltRoots: boolean;
}

type Notifications = { changed: string[]; created?: string[]; deleted?: string[] };

/** What the file callbacks do besides reading, during one request. */
interface Reading {
  /** Texts to show in place of the real ones. */
  standIns?: Map<string, string>;
  /** Gathers the paths at which there is nothing. */
  missed?: Set<string>;
  /** Paths to call missing without a look. */
  denied?: Set<string>;
}

export class Snapshots {
  readonly server: Server<Api>;
  private reading: Reading = {};

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    cwd: string,
  ) {
    const { serverFS } = load("typescript/fs") as { serverFS: Record<string, symbol> };
    const isFile = (path: string): boolean => files.fileExists(path);
    const isFolder = (path: string): boolean => files.directoryExists(path);
    this.server = startServer(load, cwd, {
      ...callbacks(files, serverFS.useOS, undefined, (file) => this.reading.standIns?.get(file)),
      fileExists: (path: string) => this.exists(path, isFile, isFolder),
      directoryExists: (path: string) => this.exists(path, isFolder, isFile),
      stat: serverFS.useOS,
      writeFile: serverFS.error,
      removeFile: serverFS.error,
    });
  }

  private exists(path: string, isWanted: (path: string) => boolean, isOther: (path: string) => boolean): boolean {
    const { missed, denied } = this.reading;
    if (denied?.has(path) || missed?.has(path)) return false;
    if (isWanted(path)) return true;
    if (missed && !isOther(path)) missed.add(path);
    return false;
  }

  private whileReading<Result>(reading: Reading, ask: () => Result): Result {
    this.reading = reading;
    try {
      return ask();
    } finally {
      this.reading = {};
    }
  }

  /** Nothing waits for this. */
  dispose(snapshot: Snapshot): void {
    this.server.begin(snapshot.dispose.gen());
  }

  /** A new snapshot, because invalidating an old one misses `extends`. */
  load(config: string): Opened {
    const missed = new Set<string>();
    const changes = { openProjects: [config], ensurePrograms: true };
    const snapshot = this.whileReading({ missed }, () => this.server.api.createSnapshot(changes));
    return { config, snapshot, absences: new Absences(missed), knowsAbsences: false, hasSpeltRoots: false };
  }

  derive(parent: Opened, notice: Notice): Opened {
    const { edited, created, importsDiffer } = notice;
    if (created.some((file) => parent.absences.deny(file))) return this.load(parent.config);
    if (!changesNames(notice) && !importsDiffer && edited.length <= LONGEST_CHAIN) return this.patched(parent, edited);
    this.tellAbsences(parent);
    if (changesNames(notice)) return this.withOtherFiles(parent, notice);
    return { ...parent, snapshot: this.update(parent.snapshot, { changed: edited }) };
  }

  private patched(parent: Opened, edited: string[]): Opened {
    let { snapshot } = parent;
    for (const file of edited) {
      const next = this.update(snapshot, { changed: [file] });
      if (snapshot !== parent.snapshot) this.dispose(snapshot);
      snapshot = next;
    }
    return { ...parent, snapshot };
  }

  private update(snapshot: Snapshot, fileNotifications: Notifications, standIns?: Map<string, string>): Snapshot {
    // Without `ensurePrograms`, a snapshot silently answers for its parent.
    return this.whileReading({ standIns }, () => snapshot.update({ fileNotifications, ensurePrograms: true }));
  }

  /**
   * The compiler asks for each path once more, so this waits for a refresh or for a program to be built again. The files
   * on show may be a child's, and the parent's program must stay as it is.
   */
  tellAbsences(parent: Opened): void {
    if (parent.knowsAbsences) return;
    const { paths } = parent.absences;
    const fileSystem = { kind: "layer", files: {}, removedPaths: paths };
    const told = this.whileReading({ denied: new Set(paths) }, () => parent.snapshot.update({ fileSystem }));
    if (told.getConfiguredProject(parent.config)?.dirty) {
      this.dispose(told);
    } else if (told !== parent.snapshot) {
      this.dispose(parent.snapshot);
      parent.snapshot = told;
    }
    parent.knowsAbsences = true;
  }

  /**
   * A derived snapshot globs over its cache: the roots come in a random order, and a `.d.ts` hides a `.js`. So the config
   * is shown with its roots spelt out. That would reword a project's own errors, so one that has any is loaded afresh.
   */
  private withOtherFiles(parent: Opened, { edited, created, deleted }: Notice): Opened {
    const { config } = parent;
    const spelt = withRoots(this.files.readFile(config) ?? "", this.server.api.parseConfigFile(config).fileNames);
    const notifications = { changed: [...edited, config], created, deleted };
    const snapshot = this.update(parent.snapshot, notifications, new Map([[config, spelt]]));
    const program = snapshot.getConfiguredProject(config)?.program;
    if (program && projectDiagnostics(program).length === 0) return { ...parent, snapshot, hasSpeltRoots: true };
    const loaded = this.load(config);
    this.dispose(snapshot);
    return loaded;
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
    const changed = [file];
    const touched = this.update(opened.snapshot, { changed }, new Map([[file, `${this.files.readFile(file)} `]]));
    const twins = Array.from({ length: count }, () => ({ ...opened, snapshot: this.update(touched, { changed }) }));
    this.dispose(touched);
    return twins;
  }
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
