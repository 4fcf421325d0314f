import path from "node:path";
import type { VerifyReport, VerifyResponse } from "../../../../index.js";
import { renderVerified, wantsColour } from "../../render.js";
import { allKept, verify } from "../../verify.js";
import type { FlagsOf } from "./commands.js";
import { readAllCandidates } from "./input.js";
import { print, progress } from "./output.js";
import { interruption } from "./signals.js";

export async function run(flags: FlagsOf<"verify">): Promise<number> {
  const { cwd, base, typescript, workers, affected } = flags;
  const candidates = flags.candidates || flags.patch || base ? await readAllCandidates(flags) : undefined;
  const { signal, exitCode } = interruption();
  const options = {
    ...{ cwd, base, typescript, workers, affected, candidates, signal },
    project: flags.project && path.resolve(cwd ?? ".", flags.project),
    typecheckScript: flags["typecheck-script"],
    testScript: flags["test-script"],
    skipTypecheck: flags["skip-typecheck"],
    skipTests: flags["skip-tests"],
    timeoutMs: flags.timeout,
    testBaseline: flags["test-baseline"],
    forbidSuppressions: flags["forbid-suppressions"],
    outputLines: flags["output-lines"],
    outputBytes: flags["output-bytes"],
    maxFileBytes: flags["max-file-bytes"],
  };
  progress("running the gates");
  try {
    const reply: VerifyReport | VerifyResponse = await verify(options);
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
