// The file system of the JavaScript API, over the engine's files.
import type * as ts from "typescript";
import type { Files } from "../addon.js";

/** Present in 5.0 to 6.0, though absent from their declarations. */
interface Internals {
  matchFiles(
    dir: string,
    extensions: readonly string[] | undefined,
    excludes: readonly string[] | undefined,
    includes: readonly string[] | undefined,
    caseSensitive: boolean,
    cwd: string,
    depth: number | undefined,
    entries: (dir: string) => { files: string[]; directories: string[] },
    realpath: (file: string) => string,
  ): string[];
}

export function fileHost(api: typeof ts, files: Files, cwd: string) {
  const caseSensitive = api.sys.useCaseSensitiveFileNames;
  const realpath = (file: string): string => files.realpath(file);
  return {
    realpath,
    getCurrentDirectory: (): string => cwd,
    readFile: (file: string): string | undefined => files.readFile(file) ?? undefined,
    fileExists: (file: string): boolean => files.fileExists(file),
    directoryExists: (dir: string): boolean => files.directoryExists(dir),
    getDirectories: (dir: string): string[] => files.entries(dir).directories,
    readDirectory: (
      dir: string,
      extensions?: readonly string[],
      excludes?: readonly string[],
      includes?: readonly string[],
      depth?: number,
    ): string[] =>
      (api as unknown as Internals).matchFiles(
        dir,
        extensions,
        excludes,
        includes,
        caseSensitive,
        cwd,
        depth,
        (at) => files.entries(at),
        realpath,
      ),
    getDefaultLibFileName: (options: ts.CompilerOptions): string =>
      api.getDefaultLibFilePath(options).replaceAll("\\", "/"),
    useCaseSensitiveFileNames: (): boolean => caseSensitive,
  };
}

export function parseConfig(
  api: typeof ts,
  files: Files,
  config: string,
  extensions?: ts.FileExtensionInfo[],
): ts.ParsedCommandLine | undefined {
  const host = {
    ...fileHost(api, files, config.slice(0, config.lastIndexOf("/") + 1)),
    useCaseSensitiveFileNames: api.sys.useCaseSensitiveFileNames,
    onUnRecoverableConfigFileDiagnostic: (): void => {},
  };
  const parsed = files.fileExists(config)
    ? api.getParsedCommandLineOfConfigFile(config, undefined, host, undefined, undefined, extensions)
    : undefined;
  // This option is for editors. The engine decides whether a referenced project is read as output or as sources.
  if (parsed) delete parsed.options.disableSourceOfProjectReferenceRedirect;
  return parsed;
}
