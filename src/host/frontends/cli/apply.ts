import path from "node:path";
import type { ApplyResult } from "../../../../index.js";
import { apply } from "../../apply.js";
import { codeOf, invalid, messageOf, VeredictoError } from "../../errors.js";
import type { FlagsOf } from "./commands.js";
import { type Input, readAllInputs } from "./input.js";
import { print } from "./output.js";
import { interruption } from "./signals.js";

/** The candidate's own failures, for which `check` exits with 2 as well. */
const DID_NOT_APPLY = ["patch_failed", "invalid_path", "parent_failed", "too_large"];

export async function run(flags: FlagsOf<"apply">): Promise<number> {
  if (!flags.candidates && !flags.patch)
    throw invalid("there is nothing to apply: pass --candidates FILE or --patch FILE");
  const inputs = await readAllInputs(flags);
  const id = flags.id ?? onlyId(inputs);
  // With handlers in place, a signal waits until the writing is over.
  interruption();
  try {
    const { project, workspace, checker, typescript, "max-file-bytes": maxFileBytes } = flags;
    const result = apply(readable(inputs, id), id, { project, workspace, checker, typescript, maxFileBytes });
    for (const { message } of result.warnings) console.error(`veredicto: warning: ${message}`);
    await print(flags.json ? JSON.stringify(result, null, 2) : describe(result));
    return 0;
  } catch (error) {
    if (!DID_NOT_APPLY.includes(codeOf(error) ?? "")) throw error;
    console.error(`veredicto: ${JSON.stringify(id)} was not applied: ${messageOf(error)}`);
    return 2;
  }
}

function onlyId([first, ...others]: Input[]): string {
  if (!first || others.length > 0) throw invalid("there are several candidates: pass --id with the one to write");
  return first.candidate.id;
}

function readable(inputs: Input[], id: string): Input["candidate"][] {
  const refusal = inputs.find(({ candidate }) => candidate.id === id)?.refusal;
  if (refusal) throw new VeredictoError(refusal.code, refusal.message);
  return inputs.filter((input) => !input.refusal).map((input) => input.candidate);
}

function describe({ written, deleted }: ApplyResult): string {
  const line = (verb: string) => (file: string) => `${verb} ${JSON.stringify(path.relative(".", file)).slice(1, -1)}`;
  return [...written.map(line("wrote")), ...deleted.map(line("deleted"))].join("\n") || "nothing to change";
}
