// The other checkers on real code: their speed, and their agreement with their own commands.
import { errorsOf } from "../__tests__/support/checkers.mjs";
import { library } from "../__tests__/support/product.mjs";
import { random } from "../__tests__/support/random.mjs";
import { differs } from "./agree.mjs";
import { draw, kindsOf, timedKindsOf } from "./checker-edits.mjs";
import { CHECKER_PROJECTS } from "./checker-projects.mjs";
import { apply, whileApplied } from "./edits.mjs";
import { median, ms, quantile, repeat, table, timed, times } from "./measure.mjs";

const sessionOn = ({ root, checker }) => new (library().Session)(root, { checker });

export function checkerSpeed(names, { count, peers, seed }) {
  const rows = names.flatMap((name) => {
    const [project, dice] = [CHECKER_PROJECTS[name](), random(seed)];
    const cold = median(repeat(peers, () => timed(() => errorsOf(project.checker, project.root))));
    let session;
    const start = timed(() => (session = sessionOn(project)));
    const measured = timedKindsOf(project).map((kind) => {
      const spent = repeat(count, (at) => draw(project, kind, at, dice)).map((candidate) =>
        timed(() => {
          const { error } = session.checkCandidate(candidate);
          if (error) throw new Error(`${candidate.id}: ${error.message}`);
        }),
      );
      const middle = median(spent);
      return [name, ms(cold), ms(start), kind, ms(middle), times(cold / middle), ms(quantile(spent, 0.9))];
    });
    session.close();
    return measured;
  });
  const head = ["Project", "Cold run", "Start", "Edit", "Median", "Faster", "90th percentile"];
  table("Other checkers", [head, ...rows]);
}

/**
 * A cold run can take a minute, so one serves a `chain` of edits. Each is judged and then written, and the session
 * follows it by the same step: what it has missed on the way is still missing when the last is held against the tool.
 */
export function checkerAgreement(names, { count, chain, seed }) {
  const rows = names.map((name) => {
    const [project, dice] = [CHECKER_PROJECTS[name](), random(seed)];
    const truth = () => errorsOf(project.checker, project.root);
    const [before, session, kinds] = [truth(), sessionOn(project), kindsOf(project)];
    const [undos, wrong] = [[], []];
    let [runs, errors] = [0, 0];
    for (let at = 0; at < count; at++) {
      const candidate = draw(project, dice.pick(kinds), at, dice);
      const result = session.checkCandidate(candidate);
      if (undos.length + 1 < chain && at + 1 < count) {
        undos.push(apply(candidate));
        continue;
      }
      if (differs(project.root, result, before, whileApplied(candidate, truth))) wrong.push(candidate.id);
      [runs, errors] = [runs + 1, errors + result.summary.newErrors];
      while (undos.length > 0) undos.pop()();
    }
    session.close();
    if (wrong.length > 0) process.exitCode = 1;
    return [name, before.length, count, runs, errors, wrong.join(", ") || "none"];
  });
  const head = ["Project", "Old errors", "Edits", "Cold runs", "New errors", "Disagreements"];
  table("Agreement with each checker's own command", [head, ...rows]);
}
