// Whenever an import changes, TypeScript 7.1 builds the program again and looks once more for thousands of files that
// were not there. Most of that time goes to the callbacks. A snapshot that was told of these paths answers for itself.
// The engine has seen each of them looked up, so it gives notice when one comes to be.

/** A project's own `name.ts` is the likeliest to be written next, and what a snapshot was told cannot be taken back. */
const LIKELY_NEW = /(?<!\.d)\.tsx?$/;

export class Absences {
  readonly paths: string[];
  /** In lower case, since the disk may ignore case. */
  private readonly keys: Set<string>;

  /** At none of `missing` is there a file or a folder. */
  constructor(missing: Iterable<string>) {
    this.paths = [...missing].filter((path) => path.includes("/node_modules/") || !LIKELY_NEW.test(path));
    this.keys = new Set(this.paths.map((path) => path.toLowerCase()));
  }

  /** Whether `file`, or a folder above it, is among them. */
  deny(file: string): boolean {
    const key = file.toLowerCase();
    for (let end = key.length; end > 0; end = key.lastIndexOf("/", end - 1))
      if (this.keys.has(key.slice(0, end))) return true;
    return false;
  }
}
