import path from "node:path";
import type { Candidate, VerifyReport, VerifyResponse } from "../../../../index.js";
import { namesBaseline } from "../../baselines.js";
import { cacheDirFrom } from "../../cache.js";
import { DEFAULT_MAX_FILE_BYTES } from "../../generated/stateless.js";
import { renderVerified, wantsColour } from "../../render.js";
import { allKept, verify } from "../../verify.js";
import { withWarnings } from "../../warnings.js";
import type { FlagsOf } from "./commands.js";
import { type Input, readAllInputs } from "./input.js";
import { baselineFrom } from "./options.js";
import { print, progress } from "./output.js";
import { interruption } from "./signals.js";

export async function run(flags: FlagsOf<"verify">): Promise<number> {
  const { cwd, typescript, workers, affected } = flags;
  const chosen = baselineFrom(flags);
  const inputs = flags.candidates || flags.patch || namesBaseline(chosen) ? await readAllInputs(flags) : undefined;
  const candidates = inputs?.map((input) => candidateOf(input, flags["max-file-bytes"] ?? DEFAULT_MAX_FILE_BYTES));
  const { signal, exitCode } = interruption();
  const options = {
    ...{ ...chosen, cwd, typescript, workers, affected, candidates, signal },
    cacheDir: cacheDirFrom(flags),
    project: flags.project && path.resolve(cwd ?? ".", flags.project),
    typecheckScript: flags["typecheck-script"],
    testScript: flags["test-script"],
    skipTypecheck: flags["skip-typecheck"],
    skipTests: flags["skip-tests"],
    timeoutMs: flags.timeout,
    testBaseline: flags["test-baseline"],
    forbidSuppressions: flags["forbid-suppressions"],
    requireCoverage: flags["require-coverage"],
    outputLines: flags["output-lines"],
    outputBytes: flags["output-bytes"],
    maxFileBytes: flags["max-file-bytes"],
  };
  progress("running the gates");
  try {
    const reply: VerifyReport | VerifyResponse = await verify(options);
    if (inputs) addWhatInputsKnow(reply, inputs);
    await print(
      flags.json
        ? JSON.stringify(reply, null, 2)
        : renderVerified(reply, { base: process.cwd(), colour: wantsColour(process.stdout) }),
    );
    return allKept(reply) ? 0 : 2;
  } catch (error) {
    if (signal.aborted) return exitCode();
    throw error;
  } finally {
    progress("");
  }
}

/** `verify` takes only candidates, so one that was too large to read is handed over as a patch just over the limit. */
function candidateOf({ candidate, refusal }: Input, maxFileBytes: number): Candidate {
  return refusal ? { id: candidate.id, patch: " ".repeat(maxFileBytes + 1) } : candidate;
}

function addWhatInputsKnow(reply: VerifyReport | VerifyResponse, inputs: Input[]): void {
  if (!("results" in reply)) return;
  for (const [index, result] of reply.results.entries()) {
    const { warnings, refusal } = inputs[index] as Input;
    result.check = withWarnings(result.check, warnings);
    if (!refusal || !result.check.error) continue;
    // The engine's words give the size of the stand-in.
    const standIn = result.check.error.message;
    result.check.error = refusal;
    for (const gate of result.checks) gate.output = gate.output.replaceAll(standIn, refusal.message);
  }
}
