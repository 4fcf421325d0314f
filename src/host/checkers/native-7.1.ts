// TypeScript 7.1 and later. One snapshot stands for the disk, and each overlay is derived from it.
import path from "node:path";
import { parseTree } from "jsonc-parser";
import type { Files } from "../addon.js";
import {
  type Adapter,
  configsFrom,
  type ImportsOf,
  isEmpty,
  isStructural,
  type Notice,
  type ProjectListing,
  type RawDiagnostic,
  referencedConfig,
} from "./checker.js";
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

type Resolved = { resolvedFileName: string } | undefined;

interface Program extends NativeProgram, Record<FileStage, (files: string[]) => NativeDiagnostic[]> {
  getRootFileNames(): string[];
  getProjectReferences(): { path: string }[] | undefined;
  getResolvedModule: { gen(file: string, specifier: string, mode: number): unknown };
  getDeclarationEmit(files: string[]): { diagnostics?: unknown[]; outputFiles: Map<string, { text: string }> };
}

interface Snapshot {
  getConfiguredProject(config: string): { program: Program } | undefined;
  update(changes: object): Snapshot;
  dispose(): void;
}

interface Api {
  createSnapshot(changes: object): Snapshot;
  batch(...requests: unknown[]): Resolved[];
  parseCommandLine(words: string[]): unknown;
  parseConfigFile(config: string): { fileNames: string[] };
  close(): void;
}

/** `ModuleKind.ESNext`, `CommonJS` and `None`. */
const MODES = [99, 1, 0];
/** One edited file is patched into a program; more make it start again. Up to here, a chain of single edits is faster. */
const LONGEST_CHAIN = 56;
const BATCH = 5000;

export class Native71Adapter implements Adapter {
  private readonly start: () => Api;
  private api: Api | undefined;
  private disk: Snapshot | undefined;
  private shown: Snapshot | undefined;
  /** The key of the shown overlay, until a check has used its checker. */
  private unchecked: string | undefined;
  /** The overlay shown before. Printing goes back and forth between two, and each can cost a new program. */
  private spare: { key: string; snapshot: Snapshot } | undefined;
  private likeliestModes = MODES;
  /** Texts that the compiler is shown for one step, in place of the real ones. */
  private standIns = new Map<string, string>();
  /** A checker keeps every node that it has printed, and the disk's lives long. So no file is printed twice. */
  private readonly printed = new WeakMap<Snapshot, Map<string, string | null>>();

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    private readonly root: string,
  ) {
    const { API } = load("typescript/sync") as { API: new (options: object) => Api };
    const { serverFS } = load("typescript/fs") as { serverFS: Record<string, symbol> };
    const refused = { stat: serverFS.useOS, writeFile: serverFS.error, removeFile: serverFS.error };
    const fs = { ...callbacks(files, serverFS.useOS, undefined, (file) => this.standIns.get(file)), ...refused };
    this.start = () => new API({ cwd: path.dirname(root), fs });
  }

  rebase(notice: Notice): void {
    this.release();
    this.dropSpare();
    const old = this.disk;
    this.disk =
      old && isEmpty(notice) ? this.withoutCheckers(old) : this.derive({ ...notice, reload: isStructural(notice) });
    if (old !== this.disk) old?.dispose();
  }

  overlay(notice: Notice, key: string): void {
    const kept = !notice.reload && this.spare?.key === key ? this.spare.snapshot : undefined;
    if (kept) this.spare = undefined;
    if (this.shown && this.shown !== this.disk && this.unchecked) {
      this.dropSpare();
      this.spare = { key: this.unchecked, snapshot: this.shown };
      this.shown = undefined;
    }
    this.release();
    this.shown = kept ?? this.derive(notice);
    this.unchecked = key;
  }

  private release(): void {
    if (this.shown !== this.disk) this.shown?.dispose();
    this.shown = undefined;
  }

  private dropSpare(): void {
    this.spare?.snapshot.dispose();
    this.spare = undefined;
  }

  private derive(notice: Notice): Snapshot {
    const { edited } = notice;
    if (notice.reload || !this.disk) return this.open();
    if (isEmpty(notice)) return this.disk;
    if (isStructural(notice)) return this.relisted(this.disk, notice) ?? this.open();
    const steps = notice.sameImports && edited.length <= LONGEST_CHAIN ? edited.map((file) => [file]) : [edited];
    return steps.reduce((snapshot, changed) => this.step(snapshot, { fileNotifications: { changed } }), this.disk);
  }

  /** Without `ensurePrograms`, a snapshot silently answers for its parent. */
  private step(snapshot: Snapshot, changes: object): Snapshot {
    const next = snapshot.update({ ...changes, ensurePrograms: true });
    if (next !== snapshot && snapshot !== this.disk) snapshot.dispose();
    return next;
  }

  private stepWith(
    snapshot: Snapshot,
    standIns: Map<string, string>,
    { edited, created, deleted }: Partial<Notice> = {},
  ): Snapshot {
    this.standIns = standIns;
    try {
      return this.step(snapshot, {
        fileNotifications: { changed: [...(edited ?? []), ...standIns.keys()], created, deleted },
      });
    } finally {
      this.standIns = new Map();
    }
  }

  /**
   * A derived snapshot globs over its cache: the roots come in a random order, and a `.d.ts` hides a `.js`. So each config
   * is shown with its roots spelt out. That would reword a project's own errors, so one that has any starts afresh.
   */
  private relisted(disk: Snapshot, notice: Notice): Snapshot | undefined {
    const configs = this.configs();
    const spelt = configs.map((config): [string, string] => [
      config,
      withRoots(this.files.readFile(config) ?? "", this.api?.parseConfigFile(config).fileNames ?? []),
    ]);
    const snapshot = this.stepWith(disk, new Map(spelt), notice);
    const isPlain = (config: string): boolean => {
      const program = snapshot.getConfiguredProject(config)?.program;
      return (
        program !== undefined && !program.getCompilerOptions().composite && projectDiagnostics(program).length === 0
      );
    };
    if (configs.every(isPlain)) return snapshot;
    if (snapshot !== disk) snapshot.dispose();
    return undefined;
  }

  /** A program holds on to its checker, and so to every type of the baseline, until one of its files changes. */
  private withoutCheckers(disk: Snapshot): Snapshot {
    const sources = this.configs().map((config) =>
      this.program(config)
        .getRootFileNames()
        .find((file) => /\.tsx?$/.test(file)),
    );
    const renew = (snapshot: Snapshot, file: string): Snapshot => {
      const changed = this.stepWith(snapshot, new Map([[file, `${this.files.readFile(file)} `]]));
      return this.step(changed, { fileNotifications: { changed: [file] } });
    };
    return sources.filter((file) => file !== undefined).reduce(renew, disk);
  }

  /** A new snapshot, because invalidating an old one misses `extends`. References are not opened for us. */
  private open(): Snapshot {
    this.api ??= this.start();
    let snapshot = this.api.createSnapshot({});
    configsFrom(this.root, (config) => {
      if (this.files.fileExists(config)) snapshot = this.step(snapshot, { openProjects: [config] });
      return referencesOf(snapshot, config);
    });
    return snapshot;
  }

  private current(): Snapshot {
    const snapshot = this.shown ?? this.disk;
    if (!snapshot) throw new Error("its process has ended");
    return snapshot;
  }

  private program(config: string): Program {
    const project = this.current().getConfiguredProject(config);
    if (!project) throw new Error(`${config} is not open`);
    return project.program;
  }

  private configs(): string[] {
    return configsFrom(this.root, (config) => referencesOf(this.current(), config));
  }

  projects(): ProjectListing[] {
    return this.configs().map((config) => {
      const program = this.program(config);
      return listing(program, {
        config,
        references: referencesOf(this.current(), config) ?? [],
        roots: program.getRootFileNames(),
        resolvesAll: true,
      });
    });
  }

  /** The API wants the mode of each import, which only its syntax tree tells. Trying the three is far cheaper. */
  resolve(project: string, imports: ImportsOf[]): string[][][] {
    const program = this.program(project);
    const wanted = imports.map(({ file, specifiers, mixedModes }) =>
      specifiers.map((specifier) => ({ file, specifier, mixedModes, found: new Set<string>() })),
    );
    const hits = new Map<number, number>();
    for (const mode of this.likeliestModes) {
      const open = wanted.flat().filter(({ found, mixedModes }) => mixedModes || found.size === 0);
      for (let at = 0; at < open.length; at += BATCH) {
        const part = open.slice(at, at + BATCH);
        const replies =
          this.api?.batch(...part.map(({ file, specifier }) => program.getResolvedModule.gen(file, specifier, mode))) ??
          [];
        for (const [index, reply] of replies.entries()) if (reply) part[index]?.found.add(reply.resolvedFileName);
        hits.set(mode, (hits.get(mode) ?? 0) + replies.filter(Boolean).length);
      }
    }
    this.likeliestModes = this.likeliestModes.toSorted((one, other) => (hits.get(other) ?? 0) - (hits.get(one) ?? 0));
    return wanted.map((ofFile) => ofFile.map(({ found }) => [...found].sort()));
  }

  check(project: string, files: string[], globals: boolean): RawDiagnostic[] {
    this.dropSpare();
    this.unchecked = undefined;
    const program = this.program(project);
    return diagnose(program, (stage) => (files.length > 0 ? program[stage](files) : []), globals);
  }

  declarations(project: string, file: string): string | null {
    const [snapshot, key] = [this.current(), `${project}\0${file}`];
    const known = this.printed.get(snapshot) ?? new Map<string, string | null>();
    this.printed.set(snapshot, known);
    if (!known.has(key)) known.set(key, declarationsOf(this.program(project), file));
    return known.get(key) ?? null;
  }

  isAlive(): boolean {
    return answers(() => this.api?.parseCommandLine([]));
  }

  close(): void {
    answers(() => this.api?.close());
    this.api = this.disk = this.shown = this.spare = undefined;
  }
}

function declarationsOf(program: Program, file: string): string | null {
  const { diagnostics = [], outputFiles } = program.getDeclarationEmit([file]);
  const printed = [...outputFiles].find(([name]) => !name.endsWith(".map"));
  return diagnostics.length === 0 && printed ? printed[1].text : null;
}

/** A tsconfig's text, listing exactly `roots`. Of two equal keys, the later counts. */
function withRoots(text: string, roots: string[]): string {
  const last = parseTree(text)?.children?.at(-1);
  const at = last ? last.offset + last.length : text.lastIndexOf("}");
  return `${text.slice(0, at)}${last ? "," : ""}"include":[],"files":${JSON.stringify(roots)}${text.slice(at)}`;
}

function referencesOf(snapshot: Snapshot, config: string): string[] | undefined {
  const program = snapshot.getConfiguredProject(config)?.program;
  return program && (program.getProjectReferences() ?? []).map(referencedConfig);
}
