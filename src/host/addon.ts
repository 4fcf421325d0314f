// Loads the Rust addon, and speaks its JSON. `src/bindings` is the other side.
import fs from "node:fs";
import path from "node:path";
import { codeOf, messageOf, VeredictoError } from "./errors.js";
import { platform } from "./platform.js";

/** The files of the question that the compiler is answering. At any other time, each method throws. */
export interface Files {
  readFile(file: string): string | null;
  isAsOnDisk(file: string, leastBytes: number): boolean;
  version(file: string): string;
  fileExists(file: string): boolean;
  directoryExists(dir: string): boolean;
  realpath(file: string): string;
  entries(dir: string): { files: string[]; directories: string[] };
}

export interface NativeEngine {
  call(checker: (request: string) => string, request: string): string;
  exportBaseline(): Buffer;
  close(): void;
}

export interface NativeGate {
  run(request: string): Promise<string>;
  cancel(): void;
}

/** What outlives one call of `verify`: scratch copies and runs of the baseline's tests. */
export interface NativeWarm {
  close(): void;
}

interface Addon {
  Files: new () => Files;
  Engine: new (files: Files) => NativeEngine;
  Warm: new () => NativeWarm;
  Gate: new (warm: NativeWarm) => NativeGate;
  compute(request: string): string;
  endWithParent(parent: number): void;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  loaded ??= load(platform());
  return loaded;
}

function load(name: string): Addon {
  const built = path.join(__dirname, "..", `veredicto.${name}.node`);
  try {
    return require(fs.existsSync(built) ? built : `@veredicto/${name}`);
  } catch (error) {
    const cause = codeOf(error) === "MODULE_NOT_FOUND" ? "is not installed" : `cannot be loaded (${messageOf(error)})`;
    throw new VeredictoError(
      "missing_binary",
      `the binary of veredicto for ${name} ${cause}. It comes in the optional dependency @veredicto/${name}: install again ` +
        "without --omit=optional, and with a lock file that lists it. Where no such package exists, install veredicto " +
        "from its git URL, which builds it with Rust.",
    );
  }
}

const LONE_SURROGATE = /\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})/gi;

/** JSON text that Rust can read: half a surrogate pair becomes U+FFFD, as it does when it is written to a file. */
export function wellFormed(json: string): string {
  return /\\ud/i.test(json) ? json.replace(LONE_SURROGATE, (text, lone) => (lone ? "\\ufffd" : text)) : json;
}

export function encode(value: unknown): string {
  return wellFormed(JSON.stringify(value) ?? "null");
}

export function decode<T>(reply: string): T {
  const { value, error } = JSON.parse(reply) as { value: T; error?: { code: string; message: string } };
  if (error) throw new VeredictoError(error.code, error.message);
  return value;
}

/** One of the requests of `src/stateless.rs`. */
export function compute<T>(name: string, argument: unknown): T {
  return decode(addon().compute(encode({ [name]: argument })));
}
