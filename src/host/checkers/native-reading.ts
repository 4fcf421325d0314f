// Answers the file callbacks of TypeScript 7.1, with what each request wants shown otherwise, or noted.
import { posix } from "node:path";
import type { Files } from "../addon.js";
import { callbacks } from "./native.js";
import type { LookUps } from "./native-layer.js";

/** A shorter text is sent in less time than it takes to make sure of the disk. */
const LEAST_BYTES_FROM_DISK = 4096;

/** What the file callbacks do besides reading, during one request. */
export interface Reading {
  /** Texts to show in place of the real ones. */
  standIns?: Map<string, string>;
  lookUps?: LookUps;
  /** Gathers the paths whose real path is asked for. */
  resolved?: Set<string>;
  /** Gathers the files that the compiler is left to read from the disk itself. */
  fromDisk?: Set<string>;
  /** The only folders that a listing has. */
  shown?: Set<string>;
  /** Paths to call missing without a look. */
  denied?: Set<string>;
}

export class Reader {
  private reading: Reading = {};

  constructor(
    private readonly files: Files,
    /** The API's words for what the server is to do in place of a callback. */
    private readonly serverFS: Record<string, symbol>,
  ) {}

  callbacks(): Record<string, unknown> {
    const { useOS, error } = this.serverFS;
    const inPlaceOf = (file: string): unknown =>
      this.reading.standIns?.get(file) ?? (this.leavesToDisk(file) ? useOS : undefined);
    return {
      ...callbacks(this.files, useOS, undefined, inPlaceOf),
      fileExists: (path: string) => this.exists(path, "file"),
      directoryExists: (path: string) => this.exists(path, "folder"),
      getAccessibleEntries: (dir: string) => this.entries(dir),
      realpath: (path: string) => {
        this.reading.resolved?.add(path);
        return this.files.realpath(path);
      },
      stat: useOS,
      writeFile: error,
      removeFile: error,
    };
  }

  private exists(path: string, wanted: "file" | "folder"): boolean {
    const { lookUps, denied } = this.reading;
    if (denied?.has(path) || lookUps?.missing.has(path)) return false;
    if (wanted === "file" && this.files.fileExists(path)) return true;
    if (lookUps?.folders.has(path) || this.files.directoryExists(path)) {
      lookUps?.folders.add(path);
      return wanted === "folder";
    }
    if (lookUps && !this.files.fileExists(path)) lookUps.missing.add(path);
    return false;
  }

  private entries(dir: string): object {
    const { shown } = this.reading;
    const { files, directories } = this.files.entries(dir);
    return { files, directories: shown ? directories.filter((name) => shown.has(posix.join(dir, name))) : directories };
  }

  private leavesToDisk(file: string): boolean {
    const { fromDisk } = this.reading;
    if (!fromDisk || !this.files.isAsOnDisk(file, LEAST_BYTES_FROM_DISK)) return false;
    fromDisk.add(file);
    return true;
  }

  during<Result>(reading: Reading, ask: () => Result): Result {
    this.reading = reading;
    try {
      return ask();
    } finally {
      this.reading = {};
    }
  }
}
