// Edits whose damage lands far from the edit, and edits that must not cost a wide check.
import { agreement, harmless, widens, within } from "../support/edits.mjs";
import { BULK } from "../support/programs.mjs";
import { lines, tsconfig } from "../support/project.mjs";

/** `src/a.ts` goes from `before` to `after`; the other files are untouched, and one of them breaks. */
function ripple(name, before, after, others, { at = "src/a.ts", since, widensFor } = {}) {
  const edit = { [at]: after };
  const files = before === null ? others : { [at]: before, ...others };
  agreement(name, files, [widensFor ? widens(edit, widensFor) : edit], { since });
}

ripple("inferred return through three files", "export const read = () => 1;\n", 'export const read = () => "1";\n', {
  "src/b.ts": 'import { read } from "./a";\nexport function relay() { return read(); }\n',
  "src/c.ts": 'import { relay } from "./b";\nexport const box = { value: relay() };\n',
  "src/d.ts": 'import { box } from "./c";\nexport const n: number = box.value;\n',
});
ripple(
  "type named by an unchanged declaration",
  "export interface Id { raw: number }\n",
  "export interface Id { raw: string }\n",
  {
    "src/b.ts": 'import type { Id } from "./a";\nexport declare function next(): Id;\n',
    "src/c.ts": 'import { next } from "./b";\nexport const n: number = next().raw;\n',
  },
);
ripple(
  "private helper behind an export",
  "type Raw = number;\nexport declare const id: Raw;\n",
  "type Raw = string;\nexport declare const id: Raw;\n",
  {
    "src/b.ts": 'import { id } from "./a";\nexport const n: number = id;\n',
  },
);
ripple(
  "import retargeted under an unchanged declaration",
  'import type { T } from "./num";\nexport declare const v: T;\n',
  'import type { T } from "./str";\nexport declare const v: T;\n',
  {
    "src/num.ts": "export type T = number;\n",
    "src/str.ts": "export type T = string;\n",
    "src/b.ts": 'import { v } from "./a";\nexport const n: number = v;\n',
  },
);
ripple("new export collides in a barrel", "export const x = 1;\n", "export const x = 1;\nexport const y = 2;\n", {
  "src/b.ts": "export const y = 3;\n",
  "src/index.ts": 'export * from "./a";\nexport * from "./b";\n',
});
ripple(
  "new export seen through a whole namespace",
  "export const x = 1;\n",
  "export const x = 1;\nexport const y = 2;\n",
  {
    "src/b.ts": 'export * as all from "./a";\n',
    "src/c.ts": 'import { all } from "./b";\nexport const table: Record<keyof typeof all, 1> = { x: 1 };\n',
  },
);
ripple("import type and dynamic import", "export const x = 1 as number;\n", 'export const x = "" as string;\n', {
  "src/b.ts": 'export const n: typeof import("./a").x = 1;\n',
  "src/c.ts": 'export const m: Promise<number> = import("./a").then((a) => a.x);\n',
});
ripple(
  "global declared inside a module",
  "export {};\ndeclare global { var level: number }\n",
  "export {};\ndeclare global { var level: string }\n",
  {
    "src/b.ts": "export const n: number = level;\n",
  },
  { widensFor: /global/ },
);
ripple(
  "module augmentation",
  'export {};\ndeclare module "./b" { interface Options { tries?: number } }\n',
  'export {};\ndeclare module "./b" { interface Options { tries: number } }\n',
  {
    "src/b.ts": "export interface Options { url: string }\n",
    "src/c.ts": 'import type { Options } from "./b";\nexport const o: Options = { url: "" };\n',
  },
);
ripple("changed type reaches a global", "export type Level = number;\n", "export type Level = string;\n", {
  "src/env.d.ts": 'declare const level: import("./a").Level;\n',
  "src/c.ts": "export const n: number = level;\n",
});
ripple(
  "script becomes a module",
  "const shared = 1;\n",
  "const shared = 1;\nexport {};\n",
  {
    "src/b.ts": "export const n = shared;\n",
  },
  { widensFor: /whether it is a module/ },
);
ripple("last import of a file with globals is dropped", 'import "../vendor/flags";\nexport {};\n', "export {};\n", {
  "vendor/flags.ts": "export {};\ndeclare global { const DEBUG: boolean }\n",
  "src/b.ts": "export const on = DEBUG;\n",
});
ripple("new file shadows a folder index", null, 'export const x = "s";\n', {
  "src/a/index.ts": "export const x = 1;\n",
  "src/b.ts": 'import { x } from "./a";\nexport const n: number = x;\n',
});
ripple("enum gains a member", "export enum Mode { On, Off }\n", "export enum Mode { On, Off, Auto }\n", {
  "src/b.ts": 'import { Mode } from "./a";\nexport const names: Record<Mode, string> = { 0: "on", 1: "off" };\n',
});
ripple(
  "field typed by the constructor body",
  "export class C { v; constructor() { this.v = 1; } }\n",
  'export class C { v; constructor() { this.v = ""; } }\n',
  {
    "src/b.ts": 'import { C } from "./a";\nexport const n: number = new C().v;\n',
  },
);
ripple("private member", "export class C { open = 1 }\n", "export class C { open = 1; private shut = 2 }\n", {
  "src/b.ts": 'import type { C } from "./a";\nexport const c: C = { open: 1 };\n',
});
ripple(
  "private member's type, read with brackets",
  "export class C { private v: number = 1 }\n",
  'export class C { private v: string = "" }\n',
  {
    "src/b.ts": 'import { C } from "./a";\nexport const n: number = new C()["v"];\n',
  },
);
ripple(
  "property assigned to a function",
  "export function f(): void {}\nf.size = 1;\n",
  'export function f(): void {}\nf.size = "";\n',
  {
    "src/b.ts": 'import { f } from "./a";\nexport const n: number = f.size;\n',
  },
);
ripple(
  "narrowing before an export",
  'declare const raw: string | number;\nif (typeof raw !== "number") throw 0;\nexport const v = raw;\n',
  'declare const raw: string | number;\nif (typeof raw !== "string") throw 0;\nexport const v = raw;\n',
  {
    "src/b.ts": 'import { v } from "./a";\nexport const n: number = v;\n',
  },
);
ripple(
  "inferred type predicate",
  'export const isText = (v: unknown) => typeof v === "string";\n',
  'export const isText = (v: unknown) => typeof v === "string" && v !== "";\n',
  {
    "src/b.ts": 'import { isText } from "./a";\nexport const all: string[] = [1, "a"].filter(isText);\n',
  },
  { since: "5.9" },
);
ripple(
  "an expected error goes away",
  "export declare function f(a: number): void;\n",
  "export declare function f(a: unknown): void;\n",
  {
    "src/b.ts": 'import { f } from "./a";\n// @ts-expect-error\nf("");\n',
  },
);
ripple(
  "JSDoc type in JavaScript",
  "/** @typedef {number} Id */\nexport {};\n",
  "/** @typedef {string} Id */\nexport {};\n",
  {
    "tsconfig.json": tsconfig({ allowJs: true, checkJs: true }),
    "src/b.js": '/** @type {import("./a.js").Id} */\nexport const id = 1;\n',
  },
  { at: "src/a.js" },
);
ripple(
  "JSX runtime that no file imports",
  "export namespace JSX { export interface IntrinsicElements { b: {} } }\n",
  "export namespace JSX { export interface IntrinsicElements { i: {} } }\n",
  {
    "tsconfig.json": tsconfig({ jsx: "react-jsx", jsxImportSource: "ui", paths: { "ui/*": ["./src/ui/*"] } }),
    "src/b.tsx": "export const bold = <b />;\n",
  },
  { at: "src/ui/jsx-runtime.ts" },
);

const hub = lines(
  "export function hot(n: number): number { return n; }",
  "export function cold(n: number) { return n + 1; }",
  "export function rare(n: number): number { return n; }",
);
const users = Array.from({ length: 40 }, (_, i) => [
  `src/user${i}.ts`,
  `import { hot, cold } from "./index";\nexport const v${i} = hot(cold(${i}));\n`,
]);
const HUB = "src/hub.ts";
agreement(
  "a hub behind a barrel with 41 users",
  {
    [HUB]: hub,
    "src/index.ts": 'export * from "./hub";\n',
    ...Object.fromEntries(users),
    "src/lone.ts": 'import * as all from "./index";\nexport const v: number = all.rare(1);\n',
  },
  {
    comment: harmless({ [HUB]: `// note\n${hub}` }, HUB),
    "body under a written return type": harmless({ [HUB]: ["return n;", "return -n;"] }, HUB),
    "body whose inferred type stays": harmless({ [HUB]: ["n + 1", "n + 2"] }, HUB),
    "new export": harmless({ [HUB]: `${hub}export const fresh = 1;\n` }, HUB, "src/index.ts", "src/lone.ts"),
    "new file": harmless({ "src/fresh.ts": 'export { hot } from "./hub";\n' }, "src/fresh.ts"),
    "signature with one user": within(
      { [HUB]: ["rare(n: number)", "rare(n: number, m: number)"] },
      HUB,
      "src/index.ts",
      "src/lone.ts",
    ),
    "signature with forty users": { [HUB]: ["hot(n: number)", "hot(n: number, m: number)"] },
  },
);

ripple("variable hoisted out of a loop", "export const n = 1 as number;\n", 'export const n = "" as string;\n', {
  "src/b.ts": 'import { n } from "./a";\nfor (var last of [n]) {}\nexport const v = last!;\n',
  "src/c.ts": 'import { v } from "./b";\nexport const m: number = v;\n',
});
ripple(
  "global hoisted out of a block",
  "if (Math.random()) { var level = 1; }\n",
  'if (Math.random()) { var level = ""; }\n',
  {
    "src/b.ts": "export const n: number = level;\n",
  },
  { widensFor: /global/ },
);
const commonjs = {
  "tsconfig.json": tsconfig({ module: "node16", moduleResolution: "node16", allowJs: true, checkJs: true }),
};
ripple("export = and require", "export = { size: 1 };\n", 'export = { size: "" };\n', {
  ...commonjs,
  "src/b.ts": 'import a = require("./a");\nexport const n: number = a.size;\n',
});
ripple(
  "CommonJS in JavaScript",
  "exports.size = 1;\n",
  'exports.size = "";\n',
  {
    ...commonjs,
    "src/b.js": 'const { size } = require("./a");\nmodule.exports = { relay: () => size };\n',
    "src/c.ts": 'import { relay } from "./b";\nexport const n: number = relay();\n',
  },
  { at: "src/a.js" },
);
ripple("default export of an expression", "export default { size: 1 };\n", 'export default { size: "" };\n', {
  "src/b.ts": 'import a from "./a";\nexport const n: number = a.size;\n',
});
ripple(
  "UMD global",
  "export type Id = number;\nexport as namespace Lib;\n",
  "export type Id = string;\nexport as namespace Lib;\n",
  {
    "src/b.ts": "export const id: Lib.Id = 1;\n",
  },
  { at: "src/a.d.ts", widensFor: /global/ },
);
ripple(
  "import.meta",
  "interface ImportMeta { port: number }\n",
  "interface ImportMeta { port: string }\n",
  {
    "src/b.ts": "export const n: number = import.meta.port;\n",
  },
  { widensFor: /global/ },
);
ripple(
  "JSON behind import attributes",
  '{ "size": 1 }\n',
  '{ "size": "" }\n',
  {
    "tsconfig.json": tsconfig({ resolveJsonModule: true }),
    "src/b.ts": 'import a from "./a.json" with { type: "json" };\nexport const n: number = a.size;\n',
  },
  { at: "src/a.json", since: "5.9" },
);
ripple(
  "props of a JSX component",
  "export declare function Tag(props: { size: number }): 0;\n",
  "export declare function Tag(props: { size: string }): 0;\n",
  {
    "tsconfig.json": tsconfig({ jsx: "preserve" }),
    "src/jsx.d.ts": "declare namespace JSX { type Element = 0; interface IntrinsicElements { b: object } }\n",
    "src/b.tsx": 'import { Tag } from "./a";\nexport const one = <><b xml:lang="en"><Tag size={1} /></b></>;\n',
    "src/c.tsx": 'import * as ui from "./a";\nexport const two = <ui.Tag {...{ size: 1 }} />;\n',
  },
  { since: "5.9" },
);
ripple("constant of an enum in another file", "export const START = 1;\n", "export const START = 2;\n", {
  "src/b.ts": 'import { START } from "./a";\nexport enum Step { First = START }\n',
  "src/c.ts": 'import { Step } from "./b";\nexport const step: Step = 1;\n',
});

const [blankable, needed] = BULK;
agreement(
  "large files, which are checked in part",
  {
    "tsconfig.json": tsconfig({ noUnusedLocals: true }),
    "src/a.ts": "export declare function size(): number;\n",
    "src/b.ts": lines(
      blankable,
      'import { size } from "./a";',
      "export const unit = [1];",
      "export const other = [1];",
      "export function b(): number { return size() * unit[0]; }",
    ),
    "src/c.ts": lines(
      needed,
      'import { size } from "./a";',
      'import { other } from "./b";',
      "export const c = (): number => size();",
      "export const d = other.map((n) => n);",
    ),
  },
  {
    "a change that is harmless there": harmless({ "src/a.ts": ["number", "1"] }, "src/a.ts", "src/b.ts", "src/c.ts"),
    "one that breaks the reached statements": { "src/a.ts": ["number", "string"] },
  },
);

for (const [name, options, ...text] of [
  ["two statements", {}, "export const e = 1; export const f: string = size();"],
  [
    "a name that only blanked code uses",
    { noUnusedLocals: true },
    "const f: string = size();",
    "export function g(): void { void f; }",
  ],
]) {
  ripple(
    `a directive in a large file, over ${name}`,
    "export declare function size(): number;\n",
    "export declare function size(): string;\n",
    {
      "tsconfig.json": tsconfig(options),
      "src/b.ts": lines(blankable, 'import { size } from "./a";', "// @ts-expect-error", ...text),
    },
  );
}

const large = lines(
  blankable,
  "const base = () => 1;",
  "export function one(): number { return base(); }",
  "export const now: number = Date.now();",
);
const unchecked = lines("// @ts-nocheck", "export const first = 1;", blankable, "export const s: string = 1;");
agreement(
  "edits of large files",
  { "src/a.ts": large, "src/b.ts": unchecked },
  {
    "a harmless body": harmless({ "src/a.ts": ["base();", "base() + 1;"] }, "src/a.ts"),
    "a broken body": { "src/a.ts": ["base();", "base;"] },
    "an inferred type that an untouched statement uses": { "src/a.ts": ["=> 1", '=> ""'] },
    "a new name that hides a global": { "src/a.ts": `${large}function Date(): void {}\n` },
    "checking turned back on": { "src/b.ts": ["// @ts-nocheck\n", ""] },
  },
);

/** What stands at `@@` before and after an edit, which breaks a statement that it does not touch. */
const ELSEWHERE = {
  "a directive for two statements goes": ["// @ts-ignore\n", "", "@@export const a = 1; export const b: string = 1;"],
  "a statement leaves its directive's line": [
    " ",
    "\n",
    "// @ts-ignore\nexport const a =@@1; export const b: string = 1;",
  ],
  "a directive inside a statement goes": [
    "/* @ts-ignore */",
    "",
    "export const a = [@@];\nexport const b: string = 1;",
  ],
  "the last assignment goes": [
    "x = 1;",
    "",
    "let x: number;\nexport function set(): void { @@ }\nexport function get(): number { return x; }",
  ],
  "a first assignment comes": [
    "",
    "x = 1;",
    "declare const y: string | number;\nlet x = y;\nexport const get = typeof x === 'string' && ((): number => x.length);\nexport function set(): void { @@ }",
  ],
  "a private name needs a reserved one": [
    "",
    "#a = 1;",
    "export const WeakMap = 1;\nexport function f(): void { class A { @@ } }",
  ],
  "the code after it cannot be reached": ["", "throw 1;", "export const a = (() => { @@ })();\nexport const b = 1;"],
};
const filled = (text, filling) => lines(blankable, text.replace("@@", filling));
agreement(
  "edits of large files that break another statement",
  {
    "tsconfig.json": tsconfig({
      target: "es2020",
      noEmit: false,
      outDir: "out",
      rootDir: "src",
      allowUnreachableCode: false,
    }),
    ...Object.fromEntries(
      Object.values(ELSEWHERE).map(([before, , text], at) => [`src/f${at}.ts`, filled(text, before)]),
    ),
  },
  Object.fromEntries(
    Object.entries(ELSEWHERE).map(([name, [, after, text]], at) => [name, { [`src/f${at}.ts`]: filled(text, after) }]),
  ),
  { since: "5.9" },
);
