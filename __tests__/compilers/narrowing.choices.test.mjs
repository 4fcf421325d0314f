// Each twin of `twins.mjs` and each choice of `motifs.mjs` in turn, with each probe in a file of its own.
import assert from "node:assert/strict";
import test from "node:test";
import { comparing } from "../support/comparison.mjs";
import { MOTIFS, SUITE, USES } from "../support/motifs.mjs";
import { choicesOf, render } from "../support/programs.mjs";
import { random } from "../support/random.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";
import { TWINS } from "../support/twins.mjs";

const SUBJECT = { name: "D", file: "src/subject.ts", kind: "export", literal: 0 };

const probing = (probes, more) =>
  probes.map((probe, at) => ({
    name: `p${at}`,
    file: `src/probe${at}.ts`,
    probe,
    from: "D",
    route: "named",
    literal: 0,
    ...more,
  }));

/** Puts each of `others` in the place of `subject`. Returns the outcomes, once all agree with `tsc`. */
function outcomesOf(subject, others, probes, options) {
  const textsWith = (item) =>
    render({ items: [item, ...probes], files: [item.file], hasSmallLib: true, javascript: true, options });
  const files = textsWith(subject);
  return comparing(files, smallLibCompiler(), async (comparison) => {
    const outcomes = [{ edit: "none", ...(await comparison.start()) }];
    for (const other of others) {
      const edit = Object.entries(textsWith({ ...subject, ...other })).filter(([name, text]) => text !== files[name]);
      if (edit.length > 0)
        outcomes.push({ edit: JSON.stringify(other), ...(await comparison.step({ edit: Object.fromEntries(edit) })) });
    }
    const wrong = outcomes
      .filter(({ agrees }) => !agrees)
      .map(({ edit, missed, invented }) => ({ edit, missed, invented }));
    assert.deepEqual(wrong, []);
    return outcomes.slice(1);
  });
}

const isTelling = ({ changedErrors, widened }) => changedErrors && widened.length === 0;

for (const [name, family] of Object.entries(TWINS)) {
  test(`twins: ${name}`, async () => {
    const subject = { ...SUBJECT, family, carrier: ["export const $N = $E;", "@"] };
    const others = family.values.map((_, literal) => ({ literal }));
    assert.ok((await outcomesOf(subject, others, probing(family.probes))).some(isTelling));
  });
}

const otherChoices = (item) =>
  choicesOf(item).flatMap((count, choice) =>
    Array.from({ length: count - 1 }, (_, at) => ({ picks: { [choice]: at + 1 } })),
  );

const UNUSED = { noUnusedLocals: true, noUnusedParameters: true };

for (const [at, motif] of MOTIFS.entries()) {
  test(`motif ${at}: ${motif.code.split("\n")[0]}`, async () => {
    const subject = {
      ...SUBJECT,
      kind: motif.isGlobal ? "global" : "export",
      motif,
      carrier: [motif.code, motif.access],
    };
    const outcomes = await outcomesOf(
      subject,
      otherChoices(subject),
      probing(motif.readers, { isReader: true }),
      UNUSED,
    );
    // A change of a global may widen.
    assert.ok(outcomes.some(motif.isGlobal ? ({ changedErrors }) => changedErrors : isTelling));
  });
}

for (const [name, options] of Object.entries({
  "a large test file": {},
  "one whose unused names are errors": UNUSED,
})) {
  test(name, async () => {
    const subject = { ...SUBJECT, probe: SUITE };
    assert.ok((await outcomesOf(subject, otherChoices(subject), [], options)).some(isTelling));
  });
}

// One choice makes a use that can be blanked into a seeming one, and a second takes the other use away.
test("names that are used, or only seem to be", async () => {
  const choices = otherChoices({ ...SUBJECT, probe: USES });
  const dice = random(6133);
  let telling = 0;
  for (const { picks } of choices.filter(() => dice.chance(0.3))) {
    const others = choices.map((other) => ({ picks: { ...picks, ...other.picks } }));
    telling += (await outcomesOf({ ...SUBJECT, probe: USES, picks }, others, [], UNUSED)).filter(isTelling).length;
  }
  assert.ok(telling > 20);
});
