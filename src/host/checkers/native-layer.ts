// Whenever an import changes, TypeScript 7.1 builds the program again and asks once more about thousands of paths. Most
// of that time goes to the callbacks. A snapshot with a layer that holds the answers gives them to itself.
// The engine has seen each of these questions, so it gives notice when an answer changes.
import type { Files } from "../addon.js";

/** The API's form of a layer. */
export interface Layer {
  kind: "layer";
  files: Record<string, string>;
  removedPaths: string[];
}

/** A project's own `name.ts` is the likeliest to be written next, so a layer is ready to take that absence back. */
const LIKELY_NEW = /(?<!\.d)\.tsx?$/;
/** A layer knows of a folder only by a file in it. No glob of a tsconfig matches this one. */
const PLACEHOLDER = ".veredicto.keep";
/** The compiler takes more changes than a thousand at once for a reason to forget all that it has read. */
const MOST_TEXTS = 900;

const isInstalled = (path: string): boolean => path.includes("/node_modules/");

/** The disk may ignore case. */
const keyOf = (path: string): string => path.toLowerCase();

/** Whether one of `paths` could be this one in another case, and so hide it. */
export function isSpeltOtherwise(path: string, paths: Iterable<string>): boolean {
  return [...paths].some((other) => other !== path && keyOf(other) === keyOf(path));
}

/** What the compiler asked while it built a program. */
export class LookUps {
  private missingKeys: Set<string> | undefined;

  constructor(
    readonly missing = new Set<string>(),
    readonly folders = new Set<string>(),
  ) {}

  /** These, and those of a later build. */
  and({ missing, folders }: LookUps): LookUps {
    if ([...missing].every((path) => this.missing.has(path))) return this;
    return new LookUps(new Set([...this.missing, ...missing]), new Set([...this.folders, ...folders]));
  }

  /** Whether the project has to be loaded afresh for the compiler to find this new file. */
  hides(file: string): boolean {
    this.missingKeys ??= new Set([...this.missing].map(keyOf));
    const key = keyOf(file);
    const isExpected = this.missing.has(file) && LIKELY_NEW.test(file) && !isInstalled(file);
    for (let end = isExpected ? key.lastIndexOf("/") : key.length; end > 0; end = key.lastIndexOf("/", end - 1))
      if (this.missingKeys.has(key.slice(0, end))) return true;
    return false;
  }

  /** The answers that `files` still give. A layer calls each of its paths real, so none leads through a link. */
  layer(files: Files): Layer {
    const folders = [...this.folders].filter((dir) => files.directoryExists(dir) && files.realpath(dir) === dir);
    return {
      kind: "layer",
      files: Object.fromEntries(folders.map((dir) => [`${dir}/${PLACEHOLDER}`, ""])),
      removedPaths: [...this.missing].filter((path) => !files.fileExists(path) && !files.directoryExists(path)),
    };
  }
}

/** The compiler asks for the real path of a package's entry at each import. A layer can tell that only of a file that it holds. */
export function layerOfEntries(asked: Iterable<string>, files: Files): Layer {
  const isEntry = (path: string): boolean =>
    isInstalled(path) && /\.[cm]?ts$/.test(path) && files.fileExists(path) && files.realpath(path) === path;
  return layerOfTexts([...asked].filter(isEntry).slice(0, MOST_TEXTS), (file) => files.readFile(file));
}

/** A path without a text is missing. */
export function layerOfTexts(paths: string[], textOf: (file: string) => string | null): Layer {
  const layer: Layer = { kind: "layer", files: {}, removedPaths: [] };
  for (const path of paths) {
    const text = textOf(path);
    if (text === null) layer.removedPaths.push(path);
    else layer.files[path] = text;
  }
  return layer;
}
