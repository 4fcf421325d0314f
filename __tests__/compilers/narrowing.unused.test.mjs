// Under noUnusedLocals, blanking makes names look unused. The part is believed where they plainly are used, and only there.
import { lines } from "../support/project.mjs";
import { BALLAST, row, WEIGHT } from "../support/tables.mjs";

const options = { noUnusedLocals: true, noUnusedParameters: true };
const SHOP = "export class Cart { size = 1 }\nexport interface Price { cents: number }\nexport const one = 1;\n";
const GLOBALS = "declare namespace Space { interface Inner { a: 1 } }\ndeclare const Thing: 1;\n";
const RUN = "declare function run(task: () => void): void;";
const ONCE = { once: true };

function part(name, code, change, demands = {}) {
  const sources = { "a.ts": lines(...code) + BALLAST, "shop.ts": SHOP, "globals.d.ts": GLOBALS };
  row(name, sources, change, { options, inPart: true, ...demands });
}

const idle = (code) => `export function idle(): void { ${code} ${WEIGHT} }`;
const edited = (code) => `export function edited(): void { ${code} }`;
const IMPORT_ONE = 'import { one } from "./shop";';
const BREAKS = "const wrong: string = 1; void wrong;";
const dropsUse = ["void one; /* here */", BREAKS];

part(
  "an import loses one of its uses",
  [IMPORT_ONE, idle("void one;"), edited("void one; /* here */")],
  dropsUse,
  ONCE,
);
part(
  "all imports of a statement look unused, and the edit names one as a property",
  ['import { one, type Price } from "./shop";', idle("const p: Price = { cents: one }; void p;"), edited("void 0;")],
  ["void 0;", "void {}.one;"],
  ONCE,
);
part(
  "a suite's constant loses one of its uses",
  [
    RUN,
    "run(() => {",
    "  const one = 1;",
    `  run(() => { void one; ${WEIGHT} });`,
    "  run(() => { void one; /* here */ });",
    "});",
  ],
  dropsUse,
  ONCE,
);

const NO_USES = {
  "a property": "void { one: 1 }.one;",
  "a local": "const one = 1; void one;",
  "a parameter": "void ((one: 1) => one);",
  "an index signature's parameter": "let a!: { [one: string]: typeof one }; void a;",
  "a label": "one: for (;;) break one;",
  "a type": "type one = 1; const a: one = 1; void a;",
  "a member of an enum that merges": "enum E { one } enum E { two = one + 1 } void E;",
};
for (const [what, code] of Object.entries(NO_USES))
  part(
    `an import loses its last use, and blanked code has ${what} of that name`,
    [IMPORT_ONE, idle(code), edited("void one; /* here */")],
    ["void one; /* here */", ""],
  );

part(
  "a variable loses its last read, and blanked code writes it",
  ["let one = 1;", idle("one = 2; [one] = [3];"), edited("void one; /* here */")],
  ["void one; /* here */", ""],
);
part(
  "a function loses its last caller but itself",
  [`function again(): void { again(); ${WEIGHT} }`, edited("again(); /* here */")],
  ["again(); /* here */", ""],
);
part(
  "a type loses its last use, and blanked code reads the value of that name",
  ["const Size = 1;", "interface Size { a: 1 }", idle("void Size;"), edited("const s: Size = { a: 1 }; void s;")],
  ["const s: Size = { a: 1 }; void s;", BREAKS],
);
part(
  "a constant loses its last use, and a namespace reads its own of that name",
  [
    "const one = 1;",
    "export namespace N { export const one = 2; }",
    `export namespace N { ${idle("void one;")} }`,
    edited("void one; /* here */"),
  ],
  ["void one; /* here */", ""],
);
part(
  "an import loses its last use but one that fails under a directive",
  [
    'import { Price } from "./shop";',
    idle("\n// @ts-ignore\nvoid Price;\n"),
    edited("const p: Price = { cents: 1 }; void p;"),
  ],
  ["const p: Price = { cents: 1 }; void p;", BREAKS],
);

const NAMESAKES_OF_GLOBALS = {
  "an imported value, and the global type": [
    'import { one as Array } from "./shop";',
    "let d!: Array<1>; void d;",
    "void Array;",
  ],
  "an imported type, and the global value": [
    'import { Price as Thing } from "./shop";',
    "void Thing;",
    "let t!: Thing; void t;",
  ],
  "a namespace, and the global type": [
    "namespace Array { export type A = 1 }",
    "let d!: Array<1>; void d;",
    "let d!: Array.A; void d;",
  ],
  "a constant, and the global namespace": ["const Space = 1;", "let c!: Space.Inner; void c;", "void Space;"],
};
for (const [what, [declaration, seeming, use]] of Object.entries(NAMESAKES_OF_GLOBALS))
  part(`${what} that blanked code means`, [declaration, idle(seeming), edited(use)], [use, ""]);
row(
  "an import that has the name of its ambient module loses one of its uses",
  {
    "a.ts": lines('import path from "path";', idle("void path;"), edited("void path; /* here */")) + BALLAST,
    "node.d.ts": 'declare module "path" { const path: 1; export default path; }',
  },
  ["void path; /* here */", BREAKS],
  { options, inPart: true, ...ONCE },
);
part(
  "a constant loses its last use but one in a decorator that the checker skips",
  ["const one: any = 1;", idle("\n// @ts-ignore\nclass K { m(@(\none) _a: 1) {} } void K;\n"), edited("void one;")],
  ["void one;", ""],
);

// Private members.
const classWith = (member, idleCode, editedCode) => [
  "export class Box {",
  `  ${member}`,
  `  idle(): void { ${idleCode} ${WEIGHT} }`,
  `  edited(): void { ${editedCode} }`,
  "}",
];
for (const [declared, read] of [
  ["private secret = 1;", "this.secret"],
  ["#secret = 1;", "this.#secret"],
  ["constructor(private secret: 1) {}", "this.secret"],
]) {
  part(
    `a method breaks beside ${declared}`,
    classWith(declared, `void ${read};`, "void 0;"),
    ["void 0;", BREAKS],
    ONCE,
  );
  const dropsRead = [`void ${read}; /* here */`, BREAKS];
  if (!declared.startsWith("constructor"))
    part(`${declared} loses one of its reads`, classWith(declared, `void ${read};`, dropsRead[0]), dropsRead, ONCE);
  const NO_READS = {
    writes: `${read} = 1; [${read}] = [1];`,
    "reads of another `this`": "void function (this: { secret: 1 }) { return this.secret; };",
  };
  for (const [what, code] of Object.entries(NO_READS))
    part(
      `${declared} loses a computed read, and has only ${what}`,
      [
        'const KEY = "secret";',
        "export const key = KEY;",
        ...classWith(declared, code, declared.startsWith("#") ? `void ${read};` : "void this[KEY];"),
      ],
      [declared.startsWith("#") ? `void ${read};` : "void this[KEY];", ""],
    );
}
part(
  "a private method loses a computed call, and only calls itself",
  [
    'export const KEY = "again";',
    ...classWith(`private again(): void { this.again(); ${WEIGHT} }`, "", "this[KEY]();"),
  ],
  ["this[KEY]();", ""],
);
row(
  "a private member that its class reads is also read as a key in its cycle",
  {
    "a.ts": lines('import "./b";', "export class Box { private secret = 1; size(): number { return this.secret; } }"),
    "b.ts": lines('import type { Box } from "./a";', 'export const peek = (box: Box): number => box["secret"];'),
  },
  ['number => box["secret"]', 'string => box["secret"]'],
  { options },
);

// Expected errors.
const EXPECTS = "\n// @ts-expect-error\nconst wrong: string = 1;\nvoid wrong;\n";
part(
  "a function breaks beside one that expects an error",
  [idle(EXPECTS), edited("void 0;")],
  ["void 0;", BREAKS],
  ONCE,
);
part("a function's expected error goes", [idle(""), edited(EXPECTS)], ["wrong: string", "wrong: number"]);
part(
  "a suite's expected error goes, on a line with a name that only a blanked test uses",
  [
    RUN,
    "run(() => {",
    "  // @ts-expect-error",
    "  const spare = 1, used = 2;",
    `  run(() => { void used; ${WEIGHT} });`,
    "  run(() => { void 0; });",
    "});",
  ],
  ["void 0;", "void spare;"],
  { inPart: false },
);
part(
  "an expected error of the top level goes, and only blanked code uses its name",
  ["// @ts-expect-error", "const wrong: string = 1;", idle("void wrong;")],
  ["wrong: string", "wrong: number"],
  { inPart: false },
);

// Escapes.
part(
  "a function breaks beside one with an escape",
  [idle('void "\\u0061";'), edited("void 0;")],
  ["void 0;", BREAKS],
  ONCE,
);
part(
  "a name that is declared with an escape loses its use",
  ["const \\u006fne = 1;", edited("void one;")],
  ["void one;", ""],
);
