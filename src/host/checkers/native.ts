// What the native compilers, 7.0 and 7.1, have in common. They read every file through the engine, by callbacks:
// that shows them an overlay under any link, and tells the engine what they looked for.
import type { Files } from "../addon.js";
import type { ProjectListing, RawDiagnostic, Stage } from "../generated/engine.js";
import { categoryOf } from "./checker.js";

export interface NativeDiagnostic {
  fileName?: string;
  pos: number;
  end: number;
  code: number;
  category: number;
  text: string;
  messageChain?: NativeDiagnostic[];
  relatedInformation?: NativeDiagnostic[];
}

export interface NativeProgram {
  getCompilerOptions(): object;
  getSourceFileNames(): string[];
  getConfigFileParsingDiagnostics(): NativeDiagnostic[];
  getProgramDiagnostics(): NativeDiagnostic[];
  /** Checks the whole program. */
  getGlobalDiagnostics(): NativeDiagnostic[];
}

export type FileStage = "getSyntacticDiagnostics" | "getSemanticDiagnostics" | "getDeclarationDiagnostics";

const OWN_LIBRARY =
  /(^bundled:\/\/\/libs|\/typescript-[a-z0-9]+-[a-z0-9]+\/lib|\/@tsrs\/[a-z0-9-]+)\/lib(\.[\w.]+)?\.d\.ts$/;

/** `fromDisk` and `missing` are the API's words for "read it yourself" and "there is none". */
export function callbacks(
  files: Files,
  fromDisk: unknown,
  missing: unknown,
  inPlaceOf?: (file: string) => unknown,
): object {
  return {
    readFile: (file: string): unknown => {
      if (OWN_LIBRARY.test(file)) return fromDisk;
      return inPlaceOf?.(file) ?? files.readFile(file) ?? missing;
    },
    fileExists: (file: string): boolean => files.fileExists(file),
    directoryExists: (dir: string): boolean => files.directoryExists(dir),
    getAccessibleEntries: (dir: string): object => files.entries(dir),
    realpath: (file: string): string => files.realpath(file),
  };
}

function flatten({ text, messageChain = [] }: NativeDiagnostic, depth: number): string {
  return [`${"  ".repeat(depth)}${text}`, ...messageChain.map((next) => flatten(next, depth + 1))].join("\n");
}

export function raw(stage: Stage, diagnostic: NativeDiagnostic): RawDiagnostic {
  const start = Math.max(0, diagnostic.pos);
  return {
    stage,
    code: diagnostic.code,
    category: categoryOf(diagnostic.category),
    file: diagnostic.fileName || null,
    start,
    length: Math.max(0, diagnostic.end - start),
    message: flatten(diagnostic, 0),
    related: (diagnostic.relatedInformation ?? []).map((related) => raw(stage, related)),
  };
}

export function projectDiagnostics(program: NativeProgram): NativeDiagnostic[] {
  return [...program.getConfigFileParsingDiagnostics(), ...program.getProgramDiagnostics()];
}

export function rawDiagnostics(byStage: Record<Stage, NativeDiagnostic[]>): RawDiagnostic[] {
  return Object.entries(byStage).flatMap(([stage, found]) => found.map((one) => raw(stage as Stage, one)));
}

export function listing(program: NativeProgram, roots: string[]): ProjectListing {
  const names = program.getSourceFileNames();
  return {
    roots,
    options: program.getCompilerOptions(),
    files: names.filter((name) => !OWN_LIBRARY.test(name)),
    libs: names.filter((name) => OWN_LIBRARY.test(name)),
  };
}

/** Whether `ask` gets an answer. */
export function answers(ask: () => unknown): boolean {
  try {
    ask();
    return true;
  } catch {
    return false;
  }
}
