// The flags that several commands share, as the library's options.
import type { BaselineOptions } from "../../../../index.js";
import { baselineOptions } from "../../baselines.js";
import { invalid, messageOf } from "../../errors.js";
import type { FlagsOf } from "./commands.js";

export function baselineFrom(flags: FlagsOf<"check" | "verify" | "serve" | "mcp">): BaselineOptions {
  const { base, baseline, "same-options": sameOptions, "save-baseline": saveBaseline } = flags;
  return baselineOptions({ base, baseline, sameOptions, saveBaseline });
}

export function compilerOptionsFrom(flags: { "compiler-options"?: string }): Record<string, unknown> | undefined {
  const written = flags["compiler-options"];
  try {
    return written === undefined ? undefined : JSON.parse(written);
  } catch (error) {
    throw invalid(`--compiler-options must be JSON, such as '{"noUnusedLocals": false}': ${messageOf(error)}`);
  }
}
