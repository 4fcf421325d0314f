import { labelOf } from "./compilers.mjs";

/** What must be equal in two results. The compiler orders a union by what it met first, so a message is taken as a set of words. */
export function essence(root, result) {
  const words = ({ message }) => message.split("\n")[0].match(/\w+/g).sort().join(" ");
  const listed = (diagnostics) => diagnostics.map((it) => `${labelOf(root, it)} ${words(it)}`).sort();
  const { checkedFiles, checkedMs, ...counts } = result.summary;
  const reworded = result.changedDiagnostics.filter(({ before, after }) => words(before) !== words(after));
  return {
    ...counts,
    error: result.error,
    added: listed(result.newDiagnostics),
    fixed: listed(result.fixedDiagnostics),
    reworded: listed(reworded.map(({ after }) => after)),
  };
}
