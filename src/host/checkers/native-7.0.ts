// TypeScript 7.0. It has one snapshot at a time, no declaration emit and no call for resolved modules, so the engine
// widens more often.
import path from "node:path";
import { parse } from "jsonc-parser";
import type { Files } from "../addon.js";
import {
  type Adapter,
  configsFrom,
  type ImportsOf,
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

export class Native70Adapter implements Adapter {
  private readonly start: () => Api;
  private readonly sourceFileKind: number;
  private api: Api | undefined;
  private snapshot: Snapshot | undefined;
  private shown: Notice | undefined;

  constructor(
    load: (name: string) => unknown,
    private readonly files: Files,
    private readonly root: string,
  ) {
    const { API } = load("typescript/unstable/sync") as { API: new (options: object) => Api };
    this.sourceFileKind = (
      load("typescript/unstable/ast") as { SyntaxKind: { SourceFile: number } }
    ).SyntaxKind.SourceFile;
    this.start = () => new API({ cwd: path.dirname(root), fs: callbacks(files, undefined, null) });
  }

  rebase(notice: Notice): void {
    // The engine watches only what is looked up with no overlay, so no resolution made under one may be reused.
    this.overlay({ ...notice, reload: notice.reload || !notice.sameImports });
    this.shown = undefined;
  }

  overlay(notice: Notice): void {
    const { api, shown, snapshot } = this;
    // Undoing a change of configs or files does not restore a project, so the process starts again.
    if (!api || isStructural(notice) || (shown && isStructural(shown))) {
      this.close();
      this.api = this.start();
      this.snapshot = this.api.updateSnapshot({ openProjects: this.configs() });
    } else {
      const changed = [...new Set([...(shown?.edited ?? []), ...notice.edited])];
      this.snapshot = api.updateSnapshot({ fileChanges: { changed }, openProjects: this.configs() });
      snapshot?.dispose();
    }
    this.shown = notice;
  }

  private referencesOf(config: string): string[] | undefined {
    const text = this.files.readFile(config);
    if (text === null) return undefined;
    const written: unknown = parse(text)?.references;
    const paths = (Array.isArray(written) ? written : [])
      .map((reference) => reference?.path)
      .filter((name) => typeof name === "string");
    return paths.map((name) =>
      referencedConfig({ path: path.resolve(path.dirname(config), name.replaceAll("\\", "/")).replaceAll("\\", "/") }),
    );
  }

  private configs(): string[] {
    return configsFrom(this.root, (config) => this.referencesOf(config));
  }

  private project(config: string): Project {
    const project = this.snapshot?.getProject(config);
    if (!project) throw new Error(`${config} is not open`);
    return project;
  }

  projects(): ProjectListing[] {
    return this.configs().map((config) => {
      const { program, rootFiles } = this.project(config);
      return listing(program, {
        config,
        references: this.referencesOf(config) ?? [],
        roots: rootFiles ?? [],
        resolvesAll: false,
      });
    });
  }

  /** Asks which module each quoted occurrence of a specifier names. */
  resolve(config: string, imports: ImportsOf[]): string[][][] {
    const { checker } = this.project(config);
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

  check(config: string, files: string[], globals: boolean): RawDiagnostic[] {
    const { program } = this.project(config);
    return diagnose(program, (stage) => files.flatMap((file) => program[stage](file)), globals);
  }

  declarations(): null {
    return null;
  }

  isAlive(): boolean {
    return answers(() => this.snapshot?.getProject(this.root)?.program.getConfigFileParsingDiagnostics());
  }

  close(): void {
    answers(() => this.api?.close());
    this.api = this.snapshot = this.shown = undefined;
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
