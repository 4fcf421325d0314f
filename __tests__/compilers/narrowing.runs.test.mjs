// Runs of narrow checks on one session, with changes on disk between them. Each starts from what the last one kept.
import { agreement, harmless, saved, within } from "../support/edits.mjs";
import { BULK } from "../support/programs.mjs";
import { lines } from "../support/project.mjs";

const [A, B, C, D] = [..."abcd"].map((name) => `src/${name}.ts`);
const chain = {
  [A]: "export function read() { return 1 + 1; }\n",
  [B]: lines('import { read } from "./a";', "export const box = { value: read() };"),
  [C]: lines('import { box } from "./b";', "export const n: number = box.value;"),
  [D]: "export const far = 1;\n",
};

agreement("an inferred type is compared with the one on disk, and not with an earlier one", chain, {
  "a candidate keeps it": harmless({ [A]: ["1 + 1", "1 + 2"] }, A),
  "the disk changes it": saved(within({ [A]: ["1 + 1", '"1" + 1'] }, A, B, C)),
  "a candidate changes it back": within({ [A]: ['"1" + 1', "1 + 2"] }, A, B, C),
  "the disk keeps it": saved(harmless({ [A]: ['"1" + 1', '"2" + 1'] }, A, C)),
  "a candidate changes it back, further along": within({ [B]: ["read()", "1"] }, B, C),
  "the disk changes it back": saved(within({ [A]: ['"2" + 1', "3"] }, A, B, C)),
});

agreement("a change follows the imports that the disk has gained, and not those that it has lost", chain, {
  "a new user": saved(harmless({ [D]: lines('import { read } from "./a";', "export const far: number = read();") }, D)),
  "an old user leaves": saved(harmless({ [B]: "export const box = { value: 1 };\n" }, B, C)),
  "a candidate reaches the new one": within({ [A]: ["1 + 1", '""'] }, A, D),
  "the file goes": saved(within({ [A]: null }, D)),
  "a folder takes its name": saved(
    within({ "src/a/index.ts": 'export const read = () => "";\n' }, "src/a/index.ts", D),
  ),
  "a candidate brings the file back": within({ [A]: chain[A] }, A, D),
});

const large = lines(
  'import { read } from "./a";',
  "export function first(): number { return 1; }",
  BULK[0],
  "export function second(): number { return read(); }",
  "export function third(): number { return 3; }",
);
agreement(
  "the errors of a large file outlive checks of its other parts",
  { [A]: chain[A], [B]: large },
  {
    "the last body breaks": saved({ [B]: ["return 3", 'return "3"'] }),
    "lines come above it": saved(harmless({ [B]: ["return 1;", "\n\nreturn 1;"] }, B)),
    "a candidate breaks the first": { [B]: ["return 1;", "return;"] },
    "another file breaks the second": saved({ [A]: ["1 + 1", '""'] }),
    "a candidate mends the last": { [B]: ['return "3"', "return 3"] },
    "the disk mends the second": saved({ [B]: ["return read()", "return +read()"] }),
  },
);
