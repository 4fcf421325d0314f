// The `Checker` trait of `src/typescript/checker.rs`, which documents each method.
import type { Category } from "../../../index.js";

export interface Notice {
  edited: string[];
  created: string[];
  deleted: string[];
  reload: boolean;
  sameImports: boolean;
}

export interface ProjectListing {
  config: string;
  options: object;
  references: string[];
  roots: readonly string[];
  files: string[];
  libs: string[];
  emitsDeclarations: boolean;
  resolvesAll: boolean;
}

export interface ImportsOf {
  file: string;
  specifiers: string[];
  mixedModes: boolean;
}

export type Stage = "syntax" | "project" | "global" | "semantic" | "declaration";

export interface RawDiagnostic {
  stage: Stage;
  code: number;
  category: Category;
  file: string | null;
  start: number;
  length: number;
  message: string;
  related: RawDiagnostic[];
}

export interface Adapter {
  rebase(notice: Notice): void;
  overlay(notice: Notice, key: string): void;
  projects(): ProjectListing[];
  resolve(project: string, imports: ImportsOf[]): string[][][];
  check(project: string, files: string[], globals: boolean): RawDiagnostic[];
  declarations(project: string, file: string): string | null;
  /** False once the compiler's process has died. */
  isAlive(): boolean;
  /** Frees all that it holds. A `rebase` with `reload` starts it again. */
  close(): void;
}

export function categoryOf(category: number): Category {
  return (["warning", "error", "suggestion", "message"] as const)[category] ?? "error";
}

export function isStructural({ created, deleted, reload }: Notice): boolean {
  return reload || created.length > 0 || deleted.length > 0;
}

export function isEmpty(notice: Notice): boolean {
  return !isStructural(notice) && notice.edited.length === 0;
}

/** The tsconfig that a project reference names. */
export function referencedConfig({ path }: { path: string }): string {
  return path.endsWith(".json") ? path : `${path.replace(/\/$/, "")}/tsconfig.json`;
}

/** `root` and all that it references, nearest first. `referencesOf` gives nothing for a config that is missing. */
export function configsFrom(root: string, referencesOf: (config: string) => string[] | undefined): string[] {
  const seen = new Set([root]);
  const found: string[] = [];
  for (const config of seen) {
    const references = referencesOf(config);
    if (references) found.push(config);
    for (const reference of references ?? []) seen.add(reference);
  }
  return found;
}
