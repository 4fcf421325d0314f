// Edits whose effect depends on the order of checking or on the flow of a file's top level, or shows only in a message.
import { agreement, harmless, inFull, saved, widens } from "../support/edits.mjs";
import { BULK } from "../support/programs.mjs";
import { lines, tsconfig } from "../support/project.mjs";

const guarded = lines(
  "declare const x: unknown;",
  'const ok = typeof x === "string";',
  "if (!ok) throw 0;",
  "export const text = x;",
);
const unused = { "tsconfig.json": tsconfig({ noUnusedLocals: true }) };
const box = "export class Box { private size = 1; }";
const reader = lines('import { Box } from "./a";', 'export const read = () => new Box()["size"];');

const keyed = lines('const key = "k";', "export const y = { [key]: 1 };");
const shows = (value) => lines('import * as a from "./a";', `export const shown: { type: 0 } = [${value}];`);

/** `code` follows a call, which stops returning; or it follows a new `throw`. */
const cutOff = (code) => [
  {
    "src/stop.ts": "export declare function stop(): void;\n",
    "src/a.ts": lines('import { stop } from "./stop";', "stop();", code),
    "src/b.ts": shows("a.y.k"),
  },
  { "src/stop.ts": "export declare function stop(): never;\n" },
  { "src/a.ts": lines('import { stop } from "./stop";', "stop();", "throw 0;", code) },
];

/** `typeof v` prints the same for each of these declarations of `v`. */
const queried = (first, ...others) => {
  const text = (code) => ({ "src/a.ts": lines(code, "export type T = typeof v;") });
  return [{ ...text(first), "src/b.ts": shows("null! as a.T") }, ...others.map(text)];
};

const BY_ORDER = /order of checking/;
const noted = { "src/b.ts": `${reader}// note` };

/** Each program, and then its edits. */
const SUBTLE = {
  "a circle closes through a default, and through inferred types that stay the same": [
    {
      "src/a.ts": "export declare const a: { k: 1; j: number };\n",
      "src/make.ts": lines("const seed = made;", "export declare function make<X = typeof seed>(): { k: X };"),
      "src/read.ts": lines(
        'import { a } from "./a";',
        "function read() { return a.j; }",
        "const got = read();",
        "export type Got = typeof got;",
      ),
      "src/globals.d.ts": 'declare const made: import("./read").Got;\n',
    },
    widens(
      { "src/a.ts": lines('import { make } from "./make";', "export const a = { k: make().k, j: 1 };") },
      BY_ORDER,
    ),
  ],
  "a private member that only a file in its cycle reads": [
    { ...unused, "src/a.ts": lines('import "./b";', box), "src/b.ts": reader },
    widens({ "src/b.ts": 'import "./a";\n' }, BY_ORDER),
    widens(harmless({ "src/a.ts": lines('import "./b";', box, "// note") }), BY_ORDER),
  ],
  "a private member that is read through a barrel, which lists the reader first": [
    {
      ...unused,
      "src/0.ts": lines('export * from "./b";', 'export * from "./a";'),
      "src/a.ts": box,
      "src/b.ts": reader.replace("./a", "./0"),
    },
    widens(harmless({ "src/a.ts": lines(box, "// note") }), BY_ORDER),
    widens({ "src/0.ts": lines('export * from "./a";', 'export * from "./b";') }, BY_ORDER),
    widens({ "src/b.ts": "export {};\n" }, BY_ORDER),
  ],
  "a private member whose key in its cycle has a cast": [
    { ...unused, "src/a.ts": lines('import "./b";', box), "src/b.ts": reader.replace('"]', '" as const]') },
    widens(harmless({ "src/a.ts": lines('import "./b";', box, "// note") }), BY_ORDER),
  ],
  "an import elsewhere changes which of two globals is suggested": [
    {
      "src/0.ts": "export {};\n",
      "src/a.ts": "export {};\ndeclare global { var firstCount1: 1 }\n",
      "src/b.ts": "export {};\ndeclare global { var firstCount2: 1 }\n",
      "src/c.ts": "export const count = firstCount3;\n",
    },
    { "src/0.ts": 'import "./b";\n' },
  ],
  "an import elsewhere enters a cycle from its other side": [
    { ...unused, "src/0.ts": 'import "./a";\n', "src/a.ts": lines('import "./b";', box), "src/b.ts": reader },
    widens({ "src/0.ts": 'import "./b";\n' }, BY_ORDER),
    harmless({ "src/0.ts": null }),
  ],
  "an import elsewhere reorders the files of a circular type": [
    {
      "src/0.ts": 'import "./a";\n',
      "src/a.ts": lines('import { b } from "./b";', "export const a = { size: b().length, all: [1] };"),
      "src/b.ts": lines('import { a } from "./a";', "export function b() { return a.all.map((n) => n); }"),
    },
    widens(harmless({ "src/0.ts": 'import "./b";\n' }), /another order/),
  ],
  "a file comes and goes whose name differs only in case from an imported one": [
    { "src/Button.ts": "export const size = 1;\n", "src/main.ts": 'export * from "./Button";\n' },
    widens({ "src/button.ts": "export {};\n" }, /only in case|came or went/),
    saved({ "src/button.ts": "export {};\n" }),
    widens({ "src/button.ts": null }, /only in case|came or went/),
  ],
  "a full check after a narrow one of the same edit": [
    { ...unused, "src/a.ts": box, "src/b.ts": reader },
    harmless(noted, "src/a.ts", "src/b.ts"),
    inFull(harmless(noted)),
  ],
  "an empty array stops evolving once it is exported": [
    {
      "src/a.ts": lines("const all = [];", "all.push(1);", "export const first = all[0];"),
      "src/b.ts": lines('import { first } from "./a";', "export const s: string = first;"),
    },
    { "src/a.ts": lines("export const all = [];", "all.push(1);", "export const first = all[0];") },
  ],
  "a named condition may stop narrowing once it is exported": [
    { "src/a.ts": guarded, "src/b.ts": lines('import { text } from "./a";', "export const s: string = text;") },
    { "src/a.ts": guarded.replace("const ok", "export const ok") },
  ],
  "a static block that cannot be reached types no field": cutOff("export class y { static k; static { this.k = 1; } }"),
  "an initializer that cannot be reached narrows nothing": cutOff("const k: 1 | 2 = 1;\nexport const y = { k };"),
  "nor does one with no written type": cutOff("let k = true;\nexport const y = { k } as const;"),
  "an assertion that consults a later declaration makes it circular": [
    {
      "tsconfig.json": tsconfig({ noImplicitAny: false }),
      "src/a.ts": keyed,
      "src/b.ts": lines('import { y } from "./a";', "export const known: 0 extends 1 & typeof y ? never : 1 = 1;"),
    },
    { "src/a.ts": lines("const z = y.k;", "declare function is(x: unknown): asserts x is typeof z;", "is(0);", keyed) },
  ],
  "an import that becomes a type is unused, and a global takes its place": [
    {
      ...unused,
      "src/a.ts": "export const Date = 1;\n",
      "src/b.ts": lines('import { Date } from "./a";', BULK[0], "export const now: unknown = Date;"),
    },
    { "src/a.ts": "export interface Date { z?: 0 }\n" },
  ],
  "a type query follows an initializer": queried("const v: 1 | 2 = 1;", "const v: 1 | 2 = 2;"),
  "a type query follows a widened variable": queried("let v = (Date(), true);", "let v = (Date(), false);"),
  "a type query follows a guard that goes": queried(
    "declare const v: 0 | 1;\nif (v) throw 0;",
    "declare const v: 0 | 1;",
  ),
  "a declaration file beside a JavaScript file does not replace it": [
    { "tsconfig.json": tsconfig({ allowJs: true, checkJs: true }), "src/a.js": "export const n = (1).length;\n" },
    harmless({ "src/a.d.ts": "export {};\n" }, "src/a.d.ts"),
  ],
  "a new file leaves the order of overloads alone": [
    Object.fromEntries(
      [..."abcdefgh"].map((name) => [
        `src/${name}.ts`,
        `declare function first(): "${name}";\nfirst() satisfies "a";\n`,
      ]),
    ),
    harmless({ "src/new.ts": "export {};\n" }, "src/new.ts"),
  ],
  "an error that comes from checking another script": [
    { "src/a.ts": "function twice(): void {}\n", "src/b.ts": "function twice(): void {}\n" },
    harmless({ "src/b.ts": "// note\nfunction twice(): void {}\n" }, "src/a.ts", "src/b.ts"),
  ],
  "an unused member stays unused after a later file has read it": [
    { ...unused, "src/a.ts": box, "src/b.ts": reader, "src/c.ts": "export {};" },
    harmless({ "src/c.ts": "export const c = 1;" }, "src/c.ts"),
  ],
  "a spelling hint follows the order of exports": [
    {
      "src/a.ts": lines("export const name1 = 1;", "export const name2 = 1;"),
      "src/b.ts": 'export { name3 } from "./a";\n',
    },
    { "src/a.ts": lines("export const name2 = 1;", "export const name1 = 1;") },
  ],
};

for (const [name, [files, ...edits]] of Object.entries(SUBTLE)) agreement(name, files, edits);
