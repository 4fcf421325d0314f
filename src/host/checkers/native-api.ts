// As much of `typescript/sync` as is used of TypeScript 7.1.
import type { FileStage, NativeDiagnostic, NativeProgram } from "./native.js";
import type { NativeChecker } from "./native-types.js";
import type { Call, Steps } from "./native-wire.js";

type Resolved = { resolvedFileName: string } | undefined;

export interface Program extends NativeProgram, Record<FileStage, Call<[files: string[]], NativeDiagnostic[]>> {
  getRootFileNames(): string[];
  getResolvedModule: Call<[file: string, specifier: string, mode: number], Resolved>;
  getDeclarationEmit(files: string[]): {
    diagnostics?: NativeDiagnostic[];
    outputFiles: Map<string, { text: string; sourceFileName?: string }>;
  };
}

export interface Project {
  program: Program;
  checker: NativeChecker;
}

export interface Snapshot {
  getConfiguredProject(config: string): Project | undefined;
  update(changes: object): Snapshot;
  dispose: Call<[], void>;
}

export interface Api {
  createSnapshot(changes: object): Snapshot;
  batch<Result>(...steps: Steps<Result>[]): Result[];
  parseCommandLine: Call<[words: string[]], unknown>;
  parseConfigFile(config: string): { fileNames: string[] };
  close(): void;
}
