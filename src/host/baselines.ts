// Which baseline a caller has chosen, and the file that one is saved in. `src/engine/saved.rs` has what is inside it.
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type { BaselineOptions } from "../../index.js";
import { codeOf, invalid, messageOf, VeredictoError } from "./errors.js";
import { exists, writeAtomically } from "./folders.js";

const CAUSES: Record<string, string> = { ENOENT: "it does not exist", EISDIR: "it is a folder" };
const causeOf = (error: unknown): string => CAUSES[codeOf(error) ?? ""] ?? messageOf(error);

/** The options about the baseline and no others, checked, and with paths that another process can follow. */
export function baselineOptions({ base, sameOptions, baseline, saveBaseline }: BaselineOptions): BaselineOptions {
  if (base !== undefined && baseline !== undefined)
    throw invalid("--base and --baseline each name the baseline: give one of them");
  if (sameOptions && base === undefined)
    throw invalid("--same-options checks a commit under the working tree's options: pass --base REF with it");
  return {
    base,
    sameOptions,
    baseline: absolute("baseline", baseline),
    saveBaseline: absolute("saveBaseline", saveBaseline),
  };
}

function absolute(name: string, file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  if (typeof file !== "string" || file === "") throw invalid(`${name} must be the path of a file`);
  return path.resolve(file);
}

/** Whether they name a commit or a file, and do not leave the baseline as it is. */
export function namesBaseline({ base, baseline }: BaselineOptions): boolean {
  return base !== undefined || baseline !== undefined;
}

/** For a call on a session that was opened with `options`, and so has dealt with these. */
export function withoutBaselineOptions<Options extends BaselineOptions>(options: Options): Options {
  return { ...options, base: undefined, sameOptions: undefined, baseline: undefined, saveBaseline: undefined };
}

export function readSaved(file: string): string {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    throw new VeredictoError("invalid_baseline", `cannot read the baseline ${file}: ${causeOf(error)}`);
  }
  try {
    // Its checksum finds the damage that would still be good JSON.
    return gunzipSync(bytes).toString();
  } catch (error) {
    const message = `the baseline ${file} is damaged, or is no saved baseline (${messageOf(error)}): save it again`;
    throw new VeredictoError("invalid_baseline", message);
  }
}

export function writeSaved(file: string, text: string): void {
  try {
    if (!isFreeToSaveAt(file)) {
      const what = fs.statSync(file).isDirectory() ? "a folder" : "no saved baseline, or a damaged one";
      throw new Error(`it is ${what}: name another file, or remove this one`);
    }
    writeAtomically(file, gzipSync(text, { level: 1 }));
  } catch (error) {
    throw new VeredictoError("io_failed", `cannot save the baseline as ${file}: ${causeOf(error)}`);
  }
}

/** Whether saving at `file` would lose nothing but an earlier baseline. */
export function isFreeToSaveAt(file: string): boolean {
  try {
    if (!exists(file)) return true;
    const found = fs.statSync(file);
    // `mktemp` leaves an empty file.
    return found.isFile() && (found.size === 0 || JSON.parse(readSaved(file)).kind === "veredicto baseline");
  } catch {
    return false;
  }
}
