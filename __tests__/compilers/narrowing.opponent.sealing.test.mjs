// Edits of code that looks sealed, and that code outside it can still depend on.
import { lines } from "../support/project.mjs";
import { BALLAST, row } from "../support/tables.mjs";

const RUN = "declare function run(task: () => void): void;";

/** An edit of src/a.ts breaks src/b.ts, which has all of it as `a`. */
function ripple(name, a, change, b, demands) {
  row(name, { "a.ts": lines(...a), "b.ts": lines('import * as a from "./a";', b) }, change, demands);
}

// A callback statement that ends the flow, under a name that its signature does not have.
const DIE = "export declare function die(cleanUp: () => void): never;";
const GUARDED =
  "export function f(given: string | null): void { const text = given; if (text === null) { die(() => {}); } run(() => { void text.length; }); }";
function guarded(name, source, more) {
  const files = {
    "die.ts": lines(...source),
    "a.ts": lines('import { die } from "./die";', RUN, GUARDED) + BALLAST,
    ...more,
  };
  row(`${name}: the call goes`, files, [" die(() => {});", ""]);
  row(`${name}: it comes to return`, files, ["never", "void"]);
}
guarded("a function that never returns", [DIE]);
guarded("a constant whose type is an alias", [
  "type Die = (cleanUp: () => void) => never;",
  "export declare const die: Die;",
]);
guarded("a constant whose type is an interface", [
  "interface Die { (cleanUp: () => void): never }",
  "export declare const die: Die;",
]);
guarded("a result that is an alias of never", [
  "type Nothing = never;",
  "export declare function die(cleanUp: () => void): Nothing;",
]);
guarded("a function that a barrel renames", ['export { stop as die } from "./stop";'], {
  "stop.ts": DIE.replace("die", "stop"),
});
guarded("a constant with the type of a function", [
  DIE.replace("die", "stop"),
  "export declare const die: typeof stop;",
]);
ripple(
  "a method that asserts `this` narrows an export",
  [
    "interface Door { open(then: () => void): asserts this is { isOpen: true } }",
    "declare const door: Door;",
    "door.open(() => {});",
    "export const seen = door;",
  ],
  ["door.open(() => {});", ""],
  "a.seen.isOpen;",
);
ripple(
  "a call at the top level that never returns, through an alias",
  [
    "type Die = (cleanUp: () => void) => never;",
    "declare const die: Die;",
    "const mode: 1 | 2 = 1;",
    "// more",
    "export const seen = mode;",
  ],
  ["// more", "die(() => {});"],
  "const one: 1 = a.seen;",
);

/** src/a.tsx has these lines, and is large. */
function part(name, code, change, { others, ...demands } = {}) {
  row(name, { "a.tsx": lines(...code) + BALLAST, ...others }, change, {
    inPart: true,
    ...demands,
    options: { jsx: "preserve", ...demands.options },
  });
}

// Other effects of a callback statement.
part(
  "a `delete` among a callback's arguments ends a narrowing",
  [
    RUN,
    "declare function log(data: {}, task: () => void): void;",
    "export function f(box: { text?: string }): void { if (!box.text) return; log({ gone: 0 }, () => {}); const text = box.text; run(() => { void text.length; }); }",
  ],
  ["gone: 0", "gone: delete box.text"],
);
part(
  "a callback that must never return comes to",
  ["declare function last(task: () => never): void;", "last(() => { throw 100000; });"],
  ["throw 1", "void 1"],
);
part(
  "a callback that must never return calls a function that comes to",
  [
    'import { fail } from "./fail";',
    "declare function last(task: () => never): void;",
    "last(() => { fail(); fail(); });",
  ],
  ["fail(): never", "fail(): void"],
  { others: { "fail.ts": "export declare function fail(): never;\n" } },
);
part(
  "a callback statement makes a case fall through",
  [RUN, "export function f(n: number): void { switch (n) { case 1: case 2: break; } }"],
  ["case 1:", "case 1: run(() => {});"],
  { options: { noFallthroughCasesInSwitch: true } },
);
part(
  "a callback statement moves out of a guard",
  [
    RUN,
    "export function f(given: string | null): void { const text = given; if (text) { run(() => { void text.length; }); } }",
  ],
  ["{ run(() => { void text.length; }); }", "{ } run(() => { void text.length; });"],
);
part(
  "a callback statement moves above the guard of the top level",
  [RUN, "declare const text: string | null;", "if (!text) throw 0;", "run(() => { void text.length; });"],
  ["if (!text) throw 0;\nrun(() => { void text.length; });", "run(() => { void text.length; });\nif (!text) throw 0;"],
  { inPart: false },
);
part(
  "a callback's parameter takes a changed type",
  ['import { each } from "./each";', "export function f(): void { each((row) => { row.toFixed(); }); }"],
  ["row: number", "row: string"],
  { others: { "each.ts": "export declare function each(task: (row: number) => void): void;\n" } },
);
part(
  "a table's rows give a callback another parameter",
  [
    "declare function each<T>(rows: T[]): (name: string, task: (row: T) => void) => void;",
    "each([1])('a', (row) => { row.toFixed(); });",
  ],
  ["[1]", "['a']"],
);
part(
  "a suite's helper comes to return a value",
  [RUN, "run(() => { function help() { void 100000; } run(() => { const none: void = help(); }); });"],
  ["void 100000;", "return 1;"],
);
part(
  "a suite's arrow comes to always throw",
  [RUN, "run(() => { const help = () => { return; }; run(() => { let none = help(); none = undefined; }); });"],
  ["return;", "throw 0;"],
);

const OVERLOADED = [
  "interface Step { (task: () => void): void; (last: 1, task: () => void): never }",
  "declare const step: Step;",
  RUN,
];
part(
  "a second call picks an overload that never returns, and goes",
  [
    ...OVERLOADED,
    "export function f(given: string | null): void { const text = given; if (text === null) { step(() => {}); step(1, () => {}); } run(() => { void text.length; }); }",
  ],
  [" step(1, () => {});", ""],
  { inPart: false },
);

// Functions that are called on the spot.
ripple(
  "a function called on the spot narrows an export",
  ["declare const text: string | null;", "((): void => { if (!text) throw 0; })();", "export const seen = text;"],
  ["if (!text) throw 0;", ""],
  "a.seen.length;",
);
ripple(
  "it does so with a call in a default value too",
  [
    "declare const text: string | null;",
    "((n = Math.random()): void => { if (!text) throw 0; })();",
    "export const seen = text;",
  ],
  ["if (!text) throw 0;", ""],
  "a.seen.length;",
);

// What a signature can see of its body.
ripple(
  "a written result is the type of a constant in the body",
  ["export function f(): typeof made { const made = { n: 1 }; return made; }"],
  ["n: 1", "m: 1"],
  "a.f().n;",
);
ripple(
  "a written result is that of a function in the body",
  ["export function f(): ReturnType<typeof make> { function make() { return { n: 1 }; } return make(); }"],
  ["n: 1", "m: 1"],
  "a.f().n;",
);
ripple(
  "an assignment in the body ends a narrowing in a default value",
  ["export function f(text: string | null, get = text ? () => text : undefined): void { void 0; }"],
  ["void 0;", "text = null;"],
  "declare const get: Parameters<typeof a.f>[1]; get?.().length;",
  { since: "5.4" },
);

ripple(
  "a written result is a deep member of a constant in the body",
  [
    "export function f(): typeof made.p.q.r.s.t { const made = { p: { q: { r: { s: { t: { n: 1 } } } } } }; return made.p.q.r.s.t; }",
  ],
  ["n: 1", "m: 1"],
  "a.f().n;",
);
ripple(
  "an assignment in the body ends the link between parameters in a default value",
  [
    "type E = { kind: 1; value: string } | { kind: 2; value: null };",
    "export function f({ kind, value }: E, text = kind === 1 ? value : ''): void { void 0; }",
  ],
  ["void 0;", "kind = 1;"],
  "declare const text: Parameters<typeof a.f>[1]; if (text !== undefined) text.length;",
);

// Functions that return nothing.
ripple(
  "an arrow loses its only `return`, and always throws",
  ["export const f = () => { if (Math.random()) return; throw 0; };"],
  ["return;", "void 0;"],
  "let none = a.f(); none = undefined;",
);
ripple(
  "a method of an object comes to always throw",
  ["export const o = { m() { void 0; } };"],
  ["void 0", "throw 0"],
  "let none = a.o.m(); none = undefined;",
);
ripple(
  "a `return` in a nested block gains a value",
  ["export function f() { try { for (;;) { return; } } finally {} }"],
  ["return;", "return 1;"],
  "const none: void = a.f();",
);
ripple(
  "a line break goes from behind a `return`",
  ["export function f() { return", "1; }"],
  ["return\n", "return "],
  "const none: void = a.f();",
);
ripple(
  "an async function gains a result",
  ["export async function f() { await 0; }"],
  ["await 0", "return 0"],
  "const none: Promise<void> = a.f();",
);
ripple(
  "a generator with no `return` yields another type",
  ["export function* f() { yield 1; }"],
  ["yield 1", "yield 'a'"],
  "for (const n of a.f()) n.toFixed();",
);
ripple(
  "a generator method of an object does",
  ["export const o = { *f() { yield 1; return; } };"],
  ["yield 1", "yield 'a'"],
  "for (const n of a.o.f()) n.toFixed();",
);
ripple(
  "a constructor types an accessor field",
  ["export class A { accessor n; constructor() { this.n = 1; } }"],
  ["= 1", "= 'a'"],
  "new a.A().n.toFixed();",
);
const DEFINE = "declare function define<T, U>(parts: { use: (given: T) => U; data: () => T }): U;";
ripple(
  "a sealed method comes to say `this`, and is inferred later",
  [DEFINE, "export const made = define({ use(given) { return given; }, data(): number { return 1; } });"],
  ["return 1", "return this ? 1 : 2"],
  "a.made.toFixed();",
  { since: "6.0" },
);
ripple(
  "a sealed generator comes to yield an untyped function, and is inferred later",
  [
    DEFINE,
    "export const made = define({ use(given) { return given; }, *data(): Generator<(n: number) => void> { yield () => {}; } });",
  ],
  ["yield () =>", "yield (n) =>"],
  "a.made.next();",
  { since: "6.0" },
);

// Functions that return markup.
const H =
  "export declare function h(...all: unknown[]): unknown;\nexport declare namespace h.JSX { interface Element { key: string } interface IntrinsicElements { b: {} } }\n";
const FACTORY = { options: { jsx: "react", jsxFactory: "h" }, others: { "h.ts": H } };
const IMPORT_H = 'import { h } from "./h";';
const ROW = [
  IMPORT_H,
  "export function Row(on: boolean) { if (on) return <b></b>; return <b />; }",
  "export function f(): void { void Row(true).key; }",
];
part("a component comes to return null", ROW, ["return <b />", "return null"], FACTORY);
part("a component comes to fall off its end", ROW, ["return <b />;", ""], FACTORY);
part("a component comes to return a text", ROW, ["<b />", "on ? <b /> : 'a'"], FACTORY);
part("a component's early `return` loses its value", ROW, ["return <b></b>", "return"], FACTORY);
part("the type of elements changes under a component", ROW, ["key: string", "id: string"], {
  ...FACTORY,
  inPart: false,
});
const SUITE = [IMPORT_H, RUN, "run(() => { const Row = () => <b>{100000}</b>; run(() => { void Row().key; }); });"];
part("the type of elements changes under a suite's component", SUITE, ["key: string", "id: string"], {
  ...FACTORY,
  inPart: false,
});
part("it does so where a pragma names the factory", ["/** @jsx h */", ...SUITE], ["key: string", "id: string"], {
  ...FACTORY,
  options: { jsx: "react" },
  inPart: false,
});
part(
  "the last element goes, and leaves the factory unused",
  [IMPORT_H, "export function f(): unknown { return <b />; }"],
  ["<b />", "null"],
  { ...FACTORY, options: { ...FACTORY.options, noUnusedLocals: true } },
);
part(
  "the factory's import goes from under an idle component",
  [IMPORT_H, "export const Row = () => <b>{100000}</b>;"],
  [IMPORT_H, ""],
  { ...FACTORY, inPart: false },
);

part("a suite's component comes to return null", SUITE, ["<b>{100000}</b>", "Math.random() ? <b /> : null"], FACTORY);
row(
  "the type of elements changes under an imported component",
  {
    "h.ts": H,
    "a.tsx": lines(IMPORT_H, "export const parts = { Row: () => <b /> };"),
    "b.ts": lines('import { parts } from "./a";', "parts.Row().key;"),
  },
  ["key: string", "id: string"],
  { options: FACTORY.options },
);
