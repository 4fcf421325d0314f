// Writes one candidate. `src/apply.rs` does the writing.
import type * as api from "../../index.js";
import { Engine } from "./engine.js";
import { invalid, positiveInteger } from "./errors.js";
import { Family } from "./family.js";
import type { Roots } from "./generated/engine.js";
import { validateCandidates } from "./requests.js";
import { askRust } from "./stateless.js";
import { findTarget } from "./target.js";
import { candidateWarnings } from "./warnings.js";

/** Paths must mean what they meant to `check`, so the project is loaded. It is not checked. */
function rootsOf({ project, workspace, checker, typescript }: api.ApplyOptions): Roots {
  const engine = new Engine(findTarget(project, workspace, ".", { checker }), { typescript });
  try {
    engine.begin(null);
    return engine.call("roots", null);
  } finally {
    engine.close();
  }
}

export function apply(given: readonly api.Candidate[], id: string, options: api.ApplyOptions = {}): api.ApplyResult {
  const family = new Family();
  for (const candidate of validateCandidates(given)) {
    const { whole } = family.add(candidate);
    if (candidate.id !== id) continue;
    const maxFileBytes = positiveInteger("maxFileBytes", options.maxFileBytes);
    const result = askRust("apply", { candidate: whole(), roots: rootsOf(options), maxFileBytes });
    return { ...result, warnings: [...candidateWarnings(candidate), ...result.warnings] };
  }
  throw invalid(`there is no candidate with the id ${JSON.stringify(id)}`);
}
