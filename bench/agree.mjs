// Holds our results on real code against a cold `tsc` on the patched tree.
import { labelOf, tscErrors } from "../__tests__/support/compilers.mjs";
import { library } from "../__tests__/support/product.mjs";
import { candidates, KINDS, whileApplied } from "./edits.mjs";
import { table } from "./measure.mjs";

const byFile = (labels) =>
  labels
    .map((label) => label.replace(/(:\d+:\d+)? \S+$/, ""))
    .sort()
    .join();

/** Whether a result disagrees with the errors that the tool gave `before` and `after` its candidate. */
export function differs(root, { newDiagnostics, fixedDiagnostics, summary, error }, before, after) {
  const [added, fixed] = [newDiagnostics, fixedDiagnostics].map((all) => all.map((it) => labelOf(root, it)));
  const balances = summary.hiddenErrors > 0 || byFile([...before, ...added]) === byFile([...after, ...fixed]);
  return error || summary.totalErrors !== after.length || !added.every((it) => after.includes(it)) || !balances;
}

export function agree(projects, { peers, seed }) {
  const rows = [...projects()].map((project) => {
    const truth = () => tscErrors(project.root, ["-p", "."]);
    const [before, batch] = [truth(), Object.keys(KINDS).flatMap((kind) => candidates(project, kind, peers, seed))];
    const session = new (library().Session)(project.config, { typescript: project.typescript });
    const { results } = session.checkAll(batch);
    session.close();
    const wrong = batch.filter((candidate, at) =>
      differs(project.root, results[at], before, whileApplied(candidate, truth)),
    );
    if (wrong.length > 0) process.exitCode = 1;
    return [project.name, batch.length, wrong.map(({ id }) => id).join(", ") || "none"];
  });
  table("Agreement with `tsc`", [["Project", "Edits", "Disagreements"], ...rows]);
}
