import type { Candidate, VerifiedCandidate, VerifyReport, VerifyResponse } from "../../../../index.js";
import { namesBaseline } from "../../baselines.js";
import { cacheDirFrom } from "../../cache.js";
import { invalid } from "../../errors.js";
import { DEFAULT_MAX_FILE_BYTES } from "../../generated/stateless.js";
import { inLanes } from "../../pool/lanes.js";
import { renderVerified, wantsColour } from "../../render.js";
import { Verifier, type VerifierOptions } from "../../verifier.js";
import { allKept, verify } from "../../verify.js";
import { withWarnings } from "../../warnings.js";
import type { FlagsOf } from "./commands.js";
import { oneOf } from "./flags.js";
import { type Input, readAllInputs, readInputs } from "./input.js";
import { baselineFrom, compilerOptionsFrom } from "./options.js";
import { print, progress } from "./output.js";
import { interruption } from "./signals.js";

export async function run(flags: FlagsOf<"verify">): Promise<number> {
  const { cwd, typescript, workers, affected } = flags;
  const chosen = baselineFrom(flags);
  const format = oneOf("--format", flags.format ?? (flags.json ? "json" : "pretty"), ["pretty", "json", "ndjson"]);
  const hasCandidates = flags.candidates || flags.patch || namesBaseline(chosen);
  if (flags["compiler-options"] !== undefined && !hasCandidates)
    throw invalid("--compiler-options needs candidates or a baseline: the working tree is checked by its own script");
  const inputs = hasCandidates && format !== "ndjson" ? await readAllInputs(flags) : undefined;
  const candidates = inputs?.map((input) => candidateOf(input, flags["max-file-bytes"] ?? DEFAULT_MAX_FILE_BYTES));
  const { signal, exitCode } = interruption();
  const options = {
    ...{ ...chosen, cwd, typescript, workers, affected, candidates, signal },
    cacheDir: cacheDirFrom(flags),
    project: flags.project,
    workspace: flags.workspace,
    checker: flags.checker,
    compilerOptions: compilerOptionsFrom(flags),
    maxMemory: flags["max-memory"],
    typecheckScript: flags["typecheck-script"],
    testScript: flags["test-script"],
    skipTypecheck: flags["skip-typecheck"],
    skipTests: flags["skip-tests"],
    timeoutMs: flags.timeout,
    testBaseline: flags["test-baseline"],
    protectTests: flags["protect-tests"],
    testPatch: flags["test-patch"],
    mustPass: flags["must-pass"],
    forbidSuppressions: flags["forbid-suppressions"],
    requireCoverage: flags["require-coverage"],
    outputLines: flags["output-lines"],
    outputBytes: flags["output-bytes"],
    maxFileBytes: flags["max-file-bytes"],
  };
  progress("running the gates");
  try {
    if (hasCandidates && format === "ndjson") return await stream(flags, options);
    const reply: VerifyReport | VerifyResponse = await verify(options);
    if (inputs && "results" in reply) addWhatInputsKnow(reply.results as VerifiedCandidate[], inputs);
    await print(
      format !== "pretty"
        ? JSON.stringify(reply, null, format === "json" ? 2 : 0)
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

async function stream(flags: FlagsOf<"verify">, options: VerifierOptions): Promise<number> {
  const verifier = await Verifier.open(options);
  // Ctrl-C must also end a stream that waits for its next line.
  options.signal?.addEventListener("abort", () => process.stdin.destroy());
  let exitCode = 0;
  try {
    await inLanes(verifier.lanes, readInputs(flags), async (input) => {
      const results = await verifier.verifyAll([candidateOf(input, options.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES)]);
      addWhatInputsKnow(results, [input]);
      await print(JSON.stringify(results[0]));
      if (!results[0]?.ok) exitCode = 2;
    });
    return exitCode;
  } finally {
    await verifier.close();
  }
}

/** `verify` takes only candidates, so one that was too large to read is handed over as a patch just over the limit. */
function candidateOf({ candidate, refusal }: Input, maxFileBytes: number): Candidate {
  return refusal ? { id: candidate.id, patch: " ".repeat(maxFileBytes + 1) } : candidate;
}

function addWhatInputsKnow(results: VerifiedCandidate[], inputs: Input[]): void {
  for (const [index, result] of results.entries()) {
    const { warnings, refusal } = inputs[index] as Input;
    result.check = withWarnings(result.check, warnings);
    if (!refusal || !result.check.error) continue;
    // The engine's words give the size of the stand-in.
    const standIn = result.check.error.message;
    result.check.error = refusal;
    for (const gate of result.checks) gate.output = gate.output.replaceAll(standIn, refusal.message);
  }
}
