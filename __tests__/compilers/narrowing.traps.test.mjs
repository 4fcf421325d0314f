// Edits whose effect a narrow check can miss or invent.
import { agreement, harmless, widens } from "../support/edits.mjs";
import { BULK } from "../support/programs.mjs";
import { json, lines, tsconfig } from "../support/project.mjs";

const [TOP, END] = [/^/, /$/];
const JAVASCRIPT = { "tsconfig.json": tsconfig({ allowJs: true, checkJs: true }) };
const BEFORE_7 = { before: "7.0" };

const edited = (name, files, edit, releases) => agreement(name, files, [edit], releases);

/** An edit of src/a.ts breaks src/b.ts. */
const ripple = (name, a, change, b, more, releases) =>
  edited(name, { "src/a.ts": a, "src/b.ts": b, ...more }, { "src/a.ts": change }, releases);

/** An edit of a large src/a.ts breaks that file. */
const large = (name, head, change) => edited(name, { "src/a.ts": head + BULK[0] }, { "src/a.ts": change });

// Comments whose place matters.
edited(
  "a statement above a /// <reference lib> switches it off",
  {
    "src/a.ts": lines('/// <reference lib="dom" />', "export const a = 1;"),
    "src/b.ts": "export const title = document.title;\n",
  },
  widens({ "src/a.ts": [TOP, '"use client";\n'] }, /`lib` files/),
);
edited(
  "a @private that moves to the next method breaks that method's caller",
  {
    ...JAVASCRIPT,
    "src/c.js": lines("export class C {", "  /** @private */", "  a() {}", "  b() {}", "}"),
    "src/b.ts": lines('import { C } from "./c.js";', "new C().b();"),
  },
  { "src/c.js": lines("export class C {", "  a() {}", "  /** @private */", "  b() {}", "}") },
);

// Dependencies that are no plain import of a name.
edited(
  "a changed type reaches the @type on `export default name`",
  {
    ...JAVASCRIPT,
    "src/t.ts": "export interface Config { port: number }\n",
    "src/c.js": lines("const config = { port: 1 };", '/** @type {import("./t").Config} */', "export default config;"),
  },
  { "src/t.ts": ["number", "string"] },
);
edited(
  "deleting a module breaks the /// <reference path> that names it",
  { "src/a.ts": lines('/// <reference path="./m.ts" />', "export const a = 1;"), "src/m.ts": "export const m = 1;\n" },
  widens({ "src/m.ts": null }, /TS6053/),
);
edited(
  "the order of two clashing `export *` in a declaration file decides which one is seen",
  {
    "src/x.ts": "export const n = 1;\n",
    "src/y.ts": 'export const n = "";\n',
    "src/all.d.ts": lines('export * from "./x";', 'export * from "./y";'),
    "src/b.ts": lines('import { n } from "./all";', "export const m: number = n;"),
  },
  { "src/all.d.ts": lines('export * from "./y";', 'export * from "./x";') },
);
edited(
  "an import is checked again when it reaches the same file by another rule",
  {
    "tsconfig.json": tsconfig({
      module: "nodenext",
      moduleResolution: "nodenext",
      rewriteRelativeImportExtensions: true,
      noEmit: false,
      outDir: "out",
      rootDir: "src",
    }),
    "package.json": json({ type: "module", imports: { "#k.ts": "./src/k.ts" } }),
    "src/k.ts": "export const k = 1;\n",
    "src/b.ts": lines('import { k } from "#k.ts";', "export const n = k;"),
  },
  { "package.json": json({ type: "module", imports: { "#*": "./src/*" } }) },
  { since: "5.9" },
);
edited(
  "a JavaScript constructor function is a type too, and a change reaches its alias",
  {
    "tsconfig.json": tsconfig({ allowJs: true }),
    "src/p.js": lines("/** @constructor */", "export function Point() { this.x = 1; }"),
    "src/m.ts": lines('import type { Point } from "./p.js";', "export type At = Point;"),
    "src/b.ts": lines('import type { At } from "./m";', "export const x = (at: At): number => at.x;"),
  },
  { "src/p.js": ["= 1", '= ""'] },
  BEFORE_7,
);
edited(
  "an augmentation through a barrel ends with the barrel's re-export",
  {
    "src/events.ts": "export interface Events { open: 1 }\n",
    "src/index.ts": 'export type { Events } from "./events";\n',
    "src/plugin.ts": lines('import "./index";', 'declare module "./index" { interface Events { close: 2 } }'),
    "src/b.ts": lines(
      'import type { Events } from "./events";',
      "export const close = (all: Events): number => all.close;",
    ),
  },
  { "src/index.ts": "export {};\n" },
);
ripple(
  "an export is renamed to a name with the same 32-bit hash",
  lines("const x = 1;", "export { x as name94472 };"),
  ["name94472", "name191210"],
  lines('import { name94472 } from "./a";', "export const n = name94472;"),
);

// Two types that declaration output prints alike.
ripple(
  "enum members that widen differ from those that do not",
  lines(
    "export enum Status { Ok, Warn, Bad }",
    "const TABLE = [Status.Ok, Status.Warn] as const;",
    "export function status(n: 0 | 1) { return TABLE[n]; }",
  ),
  ["TABLE[n]", "n ? Status.Warn : Status.Ok"],
  lines(
    'import { Status, status } from "./a";',
    "const row = { s: status(1) };",
    "export const typed: { s: Status.Ok | Status.Warn } = row;",
  ),
);
ripple(
  "literals that a private field spells out do not vouch for those that a method infers",
  lines(
    "export class Job {",
    '  private state: "busy" | "idle" = "idle";',
    "  private n = 0;",
    '  status() { return this.n ? "busy" : "idle"; }',
    "}",
  ),
  ['this.n ? "busy" : "idle"', "this.state"],
  lines('import { Job } from "./a";', "let label = new Job().status();", 'label = "unknown";'),
);
ripple(
  "an empty object literal differs from a non-null unknown",
  "export function options(raw: unknown) { void raw; return {}; }\n",
  ["void raw; return {};", "return raw ?? {};"],
  lines('import { options } from "./a";', "export const all: Record<string, unknown> = options(1);"),
);
ripple(
  "a function's property under a quoted key is part of its type",
  lines("export function handler(): void {}", 'handler["max-age"] = 60;'),
  ["60", '"60"'],
  lines('import { handler } from "./a";', 'export const n: number = handler["max-age"];'),
);
ripple(
  "enum keys differ from string keys",
  lines('export enum Tone { Ok = "ok", Warn = "warn" }', 'export const labels = { ok: "fine", warn: "hm" };'),
  ['ok: "fine", warn: "hm"', '[Tone.Ok]: "fine", [Tone.Warn]: "hm"'],
  lines('import { labels } from "./a";', 'export const key: keyof typeof labels = "ok";'),
  {},
  BEFORE_7,
);
ripple(
  "a function differs from a method of the same signature",
  lines('import { kit } from "./kit";', "export function handler() { return kit.method; }"),
  ["kit.method", "kit.arrow"],
  lines(
    'import { handler } from "./a";',
    "export const narrower: ReturnType<typeof handler> = (text: string) => void text;",
  ),
  {
    "src/kit.ts":
      "export declare const kit: { method(value: string | number): void; arrow: (value: string | number) => void };\n",
  },
);

// Bodies and initializers that matter although their type is written or stays the same.
ripple(
  "a body that assigns a namespace's `let` ends its narrowing",
  lines(
    "export namespace State {",
    "  let value: string | number = 1;",
    "  export function poke(): void { }",
    "  export const read = () => value;",
    "}",
  ),
  ["void { }", 'void { value = ""; }'],
  lines('import { State } from "./a";', "export const n: number = State.read();"),
  {},
  { since: "5.9" },
);
ripple(
  "a method that starts to mention `this` changes what a field infers",
  lines(
    "declare function define<T, U>(o: { use(t: T): U; data(): T }): U;",
    "export class Store { value = define({ use(t) { return t; }, data(): number { return 1; } }); }",
  ),
  ["return 1;", "return this ? 1 : 2;"],
  lines('import { Store } from "./a";', "export const n: number = new Store().value;"),
  {},
  { since: "6.0" },
);
ripple(
  "a push in an initializer evolves an array",
  lines("const all = [];", "const size = all.push(1);", "export const out = all;"),
  ["push(1)", 'push("")'],
  lines('import { out } from "./a";', "export const n: number[] = out;"),
);

// Large files, where one statement puts an error on another.
large(
  "a function that starts to read an evolving `let` puts an error on its declaration too",
  lines("let cache = null;", "export function get(): unknown { return 1; }"),
  ["return 1;", "return cache;"],
);
edited(
  "a private member of a large file loses its only reader when a key changes elsewhere",
  {
    "tsconfig.json": tsconfig({ noUnusedLocals: true }),
    "src/d.ts": 'export const KEY = "x";\n',
    "src/a.ts":
      lines(
        'import { KEY } from "./d";',
        "export class C { private x = 1; y = 2; }",
        "export function read(c: C): number { return c[KEY]; }",
      ) + BULK[0],
  },
  { "src/d.ts": ['"x"', '"y"'] },
);
large(
  "a second semicolon parts an overload from its body",
  lines("export function f(a: string): void;", "export function f(a: unknown): void { void a; }"),
  ["void;\n", "void;;\n"],
);

// Answers that depend on what the compiler checked before.
edited(
  "a comment does not fail a file that relies on a union's order",
  {
    "src/a.ts": 'export const first = "beta";\n',
    "src/u.ts": lines(
      "type Meet<U> = (U extends unknown ? (k: () => U) => void : never) extends (k: infer X) => void ? X : never;",
      "export type Last<U> = Meet<U> extends () => infer R ? R : never;",
    ),
    "src/z.ts": lines(
      'import type { Last } from "./u";',
      'type Key = "alpha" | "beta";',
      'export const end: Last<Key> = null! as "alpha";',
    ),
  },
  widens(harmless({ "src/z.ts": [END, "// note\n"] }), /order of checking/),
  BEFORE_7,
);
const rest = "export function f(o: { a: 1; b: 2 }): unknown { const { a, ...r } = o; return [a, r]; }\n";
edited(
  "a comment does not repeat an error that is reported once for a program",
  {
    "tsconfig.json": tsconfig({ importHelpers: true, target: "es2017" }),
    "node_modules/tslib/package.json": json({ name: "tslib", version: "1.0.0", types: "tslib.d.ts" }),
    "node_modules/tslib/tslib.d.ts": "export declare function __awaiter(): void;\n",
    "src/a.ts": rest,
    "src/b.ts": rest,
  },
  widens(harmless({ "src/b.ts": [END, "// note\n"] }), /order of checking/),
  BEFORE_7,
);
edited(
  "a value cannot be used through a type-only export that merges twice",
  {
    "src/a.ts": lines("const Token = { id: 1 };", "export { Token };"),
    "src/b.ts": lines('import { Token } from "./a";', "type Token = string;", "export type { Token };"),
    "src/c.ts": lines('import { Token } from "./b";', "namespace Token {}", "export { Token };"),
    "src/d.ts": 'import { Token } from "./c";\n',
  },
  widens({ "src/d.ts": [END, "void Token;\n"] }, /order of checking/),
  BEFORE_7,
);
const stockUser = (name) =>
  lines('import { stock } from "./a";', `export const ${name} = stock.sizes.map((size) => size);`);
edited(
  "a new user of an old circular inference sees the types that `tsc` gives it",
  {
    "src/a.ts": lines('import { shelf } from "./b";', "export const stock = { top: shelf.top, sizes: [1] };"),
    "src/b.ts": lines('import { doubled } from "./c";', "export const shelf = { top: doubled() };"),
    "src/c.ts": lines(
      'import { stock } from "./a";',
      "export function doubled() { return stock.sizes.map((n) => n * 2); }",
    ),
    "src/d.ts": stockUser("copy"),
  },
  widens({ "src/e.ts": stockUser("more") }, /order of checking/),
);
