// Stryker's `Checker`. It lives in a process of Stryker's, which is replaced if it dies, so a plain `Session` serves.
import path from "node:path";
import type { CandidateResult, Diagnostic } from "../../../../index.js";
import type { StrykerCheckerOptions } from "../../../../stryker.js";
import { invalid, VeredictoError } from "../../errors.js";
import { Session } from "../../session.js";
import { candidateOf, type Mutant } from "./mutant.js";

export interface StrykerOptions {
  tsconfigFile: string;
  inPlace?: boolean;
  veredicto?: StrykerCheckerOptions;
}

export interface Logger {
  warn(format: string, ...values: unknown[]): void;
}

type CheckResult = { status: "passed" } | { status: "compileError"; reason: string };

/** Mutants leave code unused or unreachable, and must be tested all the same. Stryker's own checker sets these too. */
const LENIENT = { allowUnreachableCode: true, noUnusedLocals: false, noUnusedParameters: false };
/** The disk is swept once for a group, and its mutants wait for each other before their tests can start. */
const GROUP_SIZE = 16;

function describe({ file, position, code, message }: Diagnostic): string {
  const place = position ? `${path.relative(".", file)}(${position.line},${position.col}): ` : "";
  return `${place}error ${code}: ${message}`;
}

export class MutantChecker {
  #session: Session | undefined;
  readonly #said = new Set<string>();

  constructor(
    private readonly options: StrykerOptions,
    private readonly log: Logger,
  ) {}

  async init(): Promise<void> {
    const { tsconfigFile, inPlace, veredicto = {} } = this.options;
    if (inPlace)
      throw invalid("veredicto checks mutants against the files on disk, which inPlace rewrites: turn inPlace off");
    const { project = tsconfigFile, typescript, compilerOptions } = veredicto;
    this.#session = new Session(project, { typescript, compilerOptions: { ...LENIENT, ...compilerOptions } });
  }

  async group(mutants: Mutant[]): Promise<string[][]> {
    const ids = mutants.map(({ id }) => id);
    const length = Math.ceil(ids.length / GROUP_SIZE);
    return Array.from({ length }, (_, at) => ids.slice(at * GROUP_SIZE, (at + 1) * GROUP_SIZE));
  }

  async check(mutants: Mutant[]): Promise<Record<string, CheckResult>> {
    if (!this.#session) throw invalid("the checker has not been started");
    // No mutant is to blame for what has been written since the start, such as Stryker's sandbox.
    const { results } = this.#session.checkAll(mutants.map(candidateOf), { failFast: true, refresh: true });
    return Object.fromEntries(results.map((result) => [result.id, this.#conclude(result)]));
  }

  async dispose(): Promise<void> {
    this.#session?.close();
  }

  /** Stryker has no word for "not checked". Such a mutant goes on to the tests, and the log says so. */
  #conclude({ error, gaps, warnings, newDiagnostics }: CandidateResult): CheckResult {
    if (error?.code === "checker_crashed") throw new VeredictoError(error.code, error.message);
    if (error) this.#warnOnce(`Mutants go to the tests unchecked: ${error.message}`);
    for (const { file, message } of gaps) this.#warnOnce(`${path.relative(".", file)} is not checked: ${message}`);
    for (const { message } of warnings) this.#warnOnce(message);
    if (newDiagnostics.length === 0) return { status: "passed" };
    return { status: "compileError", reason: newDiagnostics.map(describe).join("\n") };
  }

  #warnOnce(message: string): void {
    if (!this.#said.has(message)) this.log.warn("%s", message);
    this.#said.add(message);
  }
}
