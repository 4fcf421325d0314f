// The flags that several commands share, as the library's options.
import type { BaselineOptions } from "../../../../index.js";
import { baselineOptions } from "../../baselines.js";
import type { FlagsOf } from "./commands.js";

export function baselineFrom(flags: FlagsOf<"check" | "verify" | "serve" | "mcp">): BaselineOptions {
  const { base, baseline, "same-options": sameOptions, "save-baseline": saveBaseline } = flags;
  return baselineOptions({ base, baseline, sameOptions, saveBaseline });
}
