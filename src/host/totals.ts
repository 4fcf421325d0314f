// In a workspace, the baseline gains errors as projects load. These keep what one response says of it consistent.
import type { BaselineInfo, CandidateResult, CheckResponse, Diagnostic } from "../../index.js";

/** The errors of both, each once. Two workers can have loaded different projects. */
export function unionOf(known: Diagnostic[], more: Diagnostic[]): Diagnostic[] {
  const keyOf = ({ file, position, length, code, message }: Diagnostic): string =>
    JSON.stringify([file, position, length, code, message.split(/\W+/).sort()]);
  const seen = new Set(known.map(keyOf));
  return [...known, ...more.filter((diagnostic) => !seen.has(keyOf(diagnostic)))];
}

/** A project that loaded after a candidate was judged is one that it does not reach, so its errors stay. */
function withTotal(result: CandidateResult, { errorCount }: BaselineInfo): CandidateResult {
  const { newErrors, fixedErrors, hiddenErrors } = result.summary;
  return {
    ...result,
    summary: { ...result.summary, totalErrors: errorCount + newErrors - fixedErrors - hiddenErrors },
  };
}

/** `projects` is `null` outside a workspace. */
export function withProjects(response: CheckResponse, projects: string[] | null): CheckResponse {
  if (projects === null) return response;
  const { results, ...heading } = response;
  return { ...heading, projects, results: results.map((result) => withTotal(result, response.baseline)) };
}
