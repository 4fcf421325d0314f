// One session and one oracle, taken through the same edits.
//
// The session starts on an empty project, and the program reaches it as a change on disk. So every error is new, and a
// result lists them all at their present places, those kept from earlier checks too. Pairing has no part in it.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { compilerDir } from "./compilers.mjs";
import { Oracle } from "./oracle.mjs";
import { library } from "./product.mjs";
import { json, project, tsconfig, write } from "./project.mjs";

const START = { "tsconfig.json": tsconfig({ lib: ["es5"] }, { files: ["empty.ts"] }), "empty.ts": "export {};\n" };

/** `files` after `edit`, in which `null` deletes. */
export function applied(files, edit) {
  return Object.fromEntries(Object.entries({ ...files, ...edit }).filter(([, text]) => text !== null));
}

const shown = ({ file, line, col, code, message }) =>
  `${file ? `${file}:${line}:${col}` : "(project)"} ${code} ${message}`;

/** The compiler orders a union by what it met first, and then cuts a long type short. */
function stable(error) {
  const words = /\.\.\.(?![\w[])/.test(error.message) ? [] : error.message.match(/\w+/g).sort();
  return shown({ ...error, message: words.join(" ") });
}

/** Those of `errors` that `others` lacks. */
function without(errors, others) {
  const left = others.map(stable);
  return errors.filter((error) => {
    const at = left.indexOf(stable(error));
    return at < 0 || !left.splice(at, 1);
  });
}

export class Comparison {
  /** `compiler` is the folder of the `typescript` package that both sides use. */
  constructor(files, compiler = compilerDir()) {
    this.oracle = new Oracle(compiler);
    this.root = project(START, { "node_modules/typescript": compiler });
    this.session = new (library().Session)(path.join(this.root, "tsconfig.json"));
    this.files = START;
    this.errors = [];
    this.program = { "empty.ts": null, "tsconfig.json": tsconfig(), "package.json": json({ private: true }), ...files };
  }

  /** Writes the program. Its check is a wide one. */
  start() {
    return this.step({ edit: this.program, onDisk: true });
  }

  /** Changes the disk with no check, so that the next step has to catch up. */
  write(edit, errors) {
    write(this.root, edit);
    this.files = applied(this.files, edit);
    this.errors = errors;
  }

  /**
   * Judges `edit` as a candidate, or as a change on disk, which stays.
   *
   * `expected` and `got` are the errors of `tsc` and of the product, `missed` and `invented` those that only one has.
   */
  async step({ edit, onDisk = false, full = false }) {
    const before = this.errors;
    const truth = await this.oracle.errors(applied(this.files, edit));
    if (onDisk) this.write(edit, truth);
    const result = this.#judge(onDisk ? {} : edit, { explain: true, full });
    const found = result.newDiagnostics.map((diagnostic) => this.#errorOf(diagnostic));
    // `tsc -b` repeats an error for each project that holds its file, and the product gives it once.
    const isRepeat = (error) => "lib/tsconfig.json" in this.files && found.some((it) => stable(it) === stable(error));
    const missed = without(truth, found)
      .filter((error) => !isRepeat(error))
      .map(shown);
    const invented = (await this.#inCheckedProjects(without(found, truth))).map(shown);
    if (result.error) invented.push(`${result.error.code}: ${result.error.message}`);
    return {
      expected: truth.map(shown).sort(),
      got: found.map(shown).sort(),
      missed,
      invented,
      agrees: missed.length + invented.length === 0,
      changedErrors: !isDeepStrictEqual(
        ...[before, truth].map((errors) => errors.map((it) => stable({ ...it, line: 0, col: 0 })).sort()),
      ),
      widened: result.explanation?.widened.map(({ reason }) => reason) ?? [],
      checked: result.explanation?.files.map(({ file }) => path.relative(this.root, file)).sort() ?? [],
    };
  }

  close() {
    this.session.close();
    this.oracle.close();
    fs.rmSync(this.root, { recursive: true });
  }

  /** A fault that the disk causes is thrown, where that of a candidate is a result. */
  #judge(files, options) {
    try {
      return this.session.checkCandidate({ id: "edit", files }, options);
    } catch (error) {
      if (!(error instanceof library().VeredictoError)) throw error;
      return { newDiagnostics: [], error };
    }
  }

  #errorOf({ file, position, code, message }) {
    const place = position && { file: path.relative(this.root, file), ...position };
    return { ...place, code, message: message.split("\n")[0].replaceAll(this.root, "") };
  }

  /** `tsc` checks no types in a project with a syntax error, while the product does. */
  async #inCheckedProjects(errors) {
    // An error about the library's own list of files can stand in a file of the app that it imports.
    const isLibrarys = ({ file, message }) => file?.startsWith("lib/") || /'\/lib(\/tsconfig\.json)?'/.test(message);
    const configOf = (error) => (this.files["lib/tsconfig.json"] && isLibrarys(error) ? "lib" : ".");
    const stopped = [];
    for (const config of new Set(errors.map(configOf))) if (await this.oracle.stopsEarly(config)) stopped.push(config);
    return errors.filter((error) => !stopped.includes(configOf(error)));
  }
}

/** Runs `work` with a comparison that has not started. */
export async function comparing(files, compiler, work) {
  const comparison = new Comparison(files, compiler);
  try {
    return await work(comparison);
  } finally {
    comparison.close();
  }
}
