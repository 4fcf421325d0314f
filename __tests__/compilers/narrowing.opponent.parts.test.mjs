// Edits whose effect lies in code that a check in part could blank, or take for an effect of blanking.
import { lines } from "../support/project.mjs";
import { BALLAST, row, WEIGHT } from "../support/tables.mjs";

const RUN = "declare function run(task: () => void): void;";
const UNUSED = { options: { noUnusedLocals: true, noUnusedParameters: true } };
const OUTPUT = { noEmit: false, outDir: "out", rootDir: "src" };
const EMIT = { ...OUTPUT, declaration: true, emitDeclarationOnly: true };
const DECLARATIONS = { options: EMIT };
const ISOLATED = { options: { ...EMIT, isolatedDeclarations: true }, since: "5.5" };
/** For an edit after which the rules have to check the whole file. */
const WHOLE = { inPart: false };
const SHOP = { "shop.ts": "export class Cart { size = 1 }\nexport const one = 1;\n" };

/** src/a.ts has these lines, and is large. */
function part(name, code, change, { others, ...demands } = {}) {
  row(name, { "a.ts": lines(...code) + BALLAST, ...others }, change, { inPart: true, ...demands });
}

// Unused names.
const withShop = { ...UNUSED, others: SHOP };
const CART = 'import { Cart } from "./shop";';
part(
  "a link that becomes plain text leaves its import unused",
  [CART, "/** See {@link Cart}. */", "export const a = 1;"],
  ["{@link Cart}", "Cart"],
  { ...withShop, ...WHOLE },
);
part(
  "a link in a comment that stops being JSDoc uses nothing",
  [CART, "/** See {@link Cart}. */", "export const a = 1;"],
  ["/**", "/*"],
  { ...withShop, ...WHOLE },
);
part(
  "a deleted link leaves its import unused",
  [CART, "/** See {@link Cart}. */", "export const a = 1;"],
  ["{@link Cart}", "it"],
  { ...withShop, ...WHOLE },
);
part("an unused import loses its @ts-ignore", ["// @ts-ignore", CART, "export const a = 1;"], ["// @ts-ignore\n", ""], {
  ...withShop,
  ...WHOLE,
});
part(
  "a line comes between an unused import and its @ts-ignore",
  ["// @ts-ignore", CART],
  ["ignore\n", 'ignore\nimport "./shop";\n'],
  { ...withShop, ...WHOLE },
);
part("an unused constant loses its @ts-ignore", ["// @ts-ignore", "const spare = 1;"], ["// @ts-ignore\n", ""], UNUSED);
part(
  "a function in a default value gains an unused local",
  ["export function f(done = (): void => { void 0; }): void { done(); done(); }"],
  ["void 0;", "const spare = 1;"],
  UNUSED,
);
part(
  "a function in a default value stops using its parameter",
  ["export function f(done = (n: number): void => { void n; }): void { done(1); done(2); }"],
  ["void n;", "void 0;"],
  UNUSED,
);
part(
  "a parameter loses its use in the default value of another",
  ["export function f(n: number, done = (): void => { void n; }): void { done(); done(); }"],
  ["void n;", "void 0;"],
  UNUSED,
);
part(
  "a type parameter loses its use in a default value",
  ["export function f<T>(done = (): void => { void (0 as T); }): void { done(); done(); }"],
  ["(0 as T)", "0"],
  UNUSED,
);
part(
  "a function in a decorator gains an unused local",
  [
    "declare function on(task: () => void): any;",
    "export class A { @on((): void => { void 0; }) m(): void { void 100000; } }",
  ],
  ["void 0;", "const spare = 1;"],
  UNUSED,
);
part(
  "the last use of a name with a dollar goes",
  ["const $el$ = 1;", "export function f(): void { void $el$; }"],
  ["void $el$", "void 0"],
  UNUSED,
);
part(
  "the last use of a name with an umlaut goes",
  ["const größe = 1;", "export function f(): void { void größe; }"],
  ["void größe", "void 0"],
  UNUSED,
);
part(
  "the last use of a name, written with an escape, goes",
  ["const abc = 1;", "export function f(): void { void \\u0061bc; }"],
  ["void \\u0061bc", "void 0"],
  { ...UNUSED, ...WHOLE },
);
part(
  "the last use of an import is commented out",
  [CART, "export function f(): void {", "  new Cart();", "}"],
  ["new Cart", "// new Cart"],
  withShop,
);
part(
  "one of two imports loses its use, and the other's is blanked",
  [
    'import { Cart, one } from "./shop";',
    "export function f(): void { new Cart(); }",
    "export function g(): void { void [one, one]; }",
  ],
  ["new Cart();", ""],
  withShop,
);
part(
  "one name of a pattern loses its use",
  [
    "const { p, q } = { p: 1, q: 2 };",
    "export function f(): void { void p; }",
    "export function g(): void { void [q, q]; }",
  ],
  ["void p;", ""],
  UNUSED,
);
part(
  "one variable of a list loses its use",
  ["const p = 1, q = 2;", "export function f(): void { void p; }", "export function g(): void { void [q, q]; }"],
  ["void p;", ""],
  UNUSED,
);
part(
  "a class's type parameter loses its use in a method",
  ["export class A<T, U> { f(): void { void (0 as T); } g(): void { void (0 as U); } }"],
  ["(0 as T)", "0"],
  UNUSED,
);
part(
  "a read becomes a write",
  ["let seen = 0;", "export function f(): void { void seen; }", "export function g(): void { seen = 10000; }"],
  ["void seen;", "seen = 1;"],
  UNUSED,
);
part(
  "a local comes to shadow an import",
  [CART, "export function f(): void { void Cart; }"],
  ["void Cart;", "const Cart = 1; void Cart;"],
  withShop,
);
part(
  "a function is left with only its own call",
  ["function loop(): void { loop(); loop(); }", "export function f(): void { void loop; }"],
  ["void loop;", ""],
  UNUSED,
);
for (const [kind, declaration] of Object.entries({
  function: "function spare(): void { void 100000; }",
  "function with an inferred result": "function spare() { return 100000; }",
  arrow: "const spare = (): void => { void 100000; };",
  class: "class spare { m(): void { void 100000; } }",
  enum: "enum spare { A }",
  namespace: "namespace spare { export const n = 100000; }",
})) {
  part(
    `an idle ${kind} loses its last use`,
    [declaration, "export function f(): void { void spare; }"],
    ["void spare;", ""],
    UNUSED,
  );
}
part(
  "a suite's helper loses its last use",
  [RUN, "run(() => { function help(): void { void 100000; } run(() => { help(); }); });"],
  ["help();", ""],
  UNUSED,
);
part(
  "an idle type loses its last use",
  ["type Spare = { n: 100000 };", "export function f(): void { void ({} as Spare); }"],
  [" as Spare", ""],
  UNUSED,
);
part(
  "an alias of an import loses its last use",
  ['import * as shop from "./shop";', "import Cart = shop.Cart;", "export function f(): void { new Cart(); }"],
  ["new Cart();", ""],
  withShop,
);
part(
  "an unused import comes to be named in a link only",
  [CART, "export function f(): void { new Cart(); }"],
  ["new Cart();", "/* {@link Cart} */"],
  { ...withShop, ...WHOLE },
);
part(
  "an unused import leaves the line of a directive",
  ["// @ts-ignore", `import "./shop"; ${CART}`],
  ['"; import', '";\nimport'],
  { ...withShop, ...WHOLE },
);
part(
  "a name leaves the list of exports",
  ["function spare(): void { void 100000; }", "export { spare };"],
  ["export { spare };", "// spare"],
  UNUSED,
);
part(
  "a private method loses its caller",
  ["export class A { #m(): void { void 100000; } f(): void { this.#m(); } }"],
  ["this.#m();", ""],
  UNUSED,
);
part(
  "a parameter loses the callback that used it",
  [RUN, "export function f(n: number): void { run(() => { void n; }); run(() => { void 100000; }); }"],
  ["run(() => { void n; }); ", ""],
  UNUSED,
);
part(
  "a test moves to a suite that is its own suite's twin",
  [
    RUN,
    "run(() => { const rows = 1; run(() => { void rows; }); });",
    "run(() => { const rows = 1; run(() => { void [rows]; }); });",
  ],
  [
    "run(() => { void rows; }); });\nrun(() => { const rows = 1;",
    "});\nrun(() => { const rows = 1; run(() => { void rows; });",
  ],
  UNUSED,
);

// Directives.
const BAD = "const n: number = '';";
part(
  "a test slips between a directive and the test it covered",
  [RUN, "run(() => {", "  // @ts-ignore", `  run(() => { ${BAD} });`, "});"],
  ["ignore\n", "ignore\n  run(() => {});\n"],
);
part(
  "a method moves off the line that a directive covers",
  ["// @ts-ignore", `export function f(): void { void 0; } export function g(): void { ${BAD} }`],
  ["} export", "}\nexport"],
);
part(
  "a block comment comes between a directive and its line",
  ["export function f(): void {", "  // @ts-ignore", `  ${BAD}`, "}"],
  ["ignore\n", "ignore\n  /* why */\n"],
);
part(
  "a change elsewhere leaves an expected error unmet",
  [
    'import type { Id } from "./id";',
    "export function f(): void {",
    "  // @ts-expect-error",
    "  const id: Id = 1;",
    "}",
  ],
  ["= string", "= number"],
  { others: { "id.ts": "export type Id = string;\n" } },
);
part(
  "an expected error that is blanked is still met",
  ["export function f(): void {", "  // @ts-expect-error", `  ${BAD}`, "}", "export function g(): void { void 0; }"],
  ["void 0;", BAD],
);
part(
  "a directive above a field covers its value",
  ["export class A {", "  // @ts-ignore", "  n: number = 'not a number';", "}"],
  ["  // @ts-ignore\n", ""],
);

// Old errors.
part(
  "an old error stays while another body breaks",
  [`export function f(): void { ${BAD} }`, "export function g(): void { void 0; }"],
  ["void 0;", BAD],
);
part("a broken test is copied", [RUN, `run(() => { ${BAD} });`, "// more"], ["// more", `run(() => { ${BAD} });`]);
part(
  "a constructor mends the error of a field",
  ["export class A { n: number; constructor() { void 0; } }"],
  ["void 0;", "this.n = 1;"],
);
part(
  "an old error of a field stays while a method breaks",
  ["export class A { n: number; constructor() { void 100000; } m(): void { void 0; } }"],
  ["void 0;", BAD],
);
part(
  "the one error about a missing helper moves to a body between two edited ones",
  [
    "export function f(o: {}): void { void { ...o }; const { ...a } = o; }",
    "export function g(o: {}): void { const { ...b } = o; }",
    "export function h(o: {}): void { void 0; }",
  ],
  [
    "const { ...a } = o; }\nexport function g(o: {}): void { const { ...b } = o; }\nexport function h(o: {}): void { void 0; }",
    "}\nexport function g(o: {}): void { const { ...b } = o; }\nexport function h(o: {}): void { const { ...c } = o; }",
  ],
  { options: { target: "es2017", importHelpers: true }, isHarmless: true, ...WHOLE },
);

// Assignments across pieces.
const NARROWED = `if (text) { run(() => { void text.length; ${WEIGHT} }); }`;
part(
  "a new callback assigns a parameter that another one sees narrowed",
  [RUN, `export function f(text: string | null): void { ${NARROWED} run(() => { void 0; }); }`],
  ["void 0;", "text = null;"],
  { since: "5.4" },
);
part(
  "a pattern in a callback assigns it",
  [RUN, `export function f(text: string | null): void { ${NARROWED} run(() => { void 0; }); }`],
  ["void 0;", "[text] = [null];"],
  { since: "5.4" },
);
part(
  "a loop in a callback assigns it",
  [RUN, `export function f(text: string | null): void { ${NARROWED} run(() => { void 0; }); }`],
  ["void 0;", "for (text of [null]);"],
  { since: "5.4" },
);
part(
  "a field of a local class assigns it",
  [RUN, `export function f(text: string | null): void { ${NARROWED} class A { n: unknown = void 0; } }`],
  ["void 0;", "(text = null);"],
  { since: "5.4" },
);
part(
  "a callback loses the local that took its assignment",
  [RUN, `export function f(text: string | null): void { ${NARROWED} run(() => { let text; text = null; }); }`],
  ["let text; ", ""],
  { since: "5.4" },
);
part(
  "an assignment ends the link between destructured parameters",
  [
    RUN,
    "type E = { kind: 1; value: string } | { kind: 2; value: null };",
    "export function f({ kind, value }: E): void { run(() => { if (kind === 1) void value.length; }); run(() => { void 0; }); }",
  ],
  ["void 0;", "kind = 1;"],
);
part(
  "an assignment through a cast becomes a plain one",
  [RUN, `export function f(text: string | null): void { ${NARROWED} run(() => { (text as unknown) = null; }); }`],
  ["(text as unknown)", "text"],
  { since: "5.4" },
);
part(
  "it does so at the top level",
  [RUN, "let text = 'a' as string | null;", NARROWED, "function clear(): void { (text as unknown) = null; }"],
  ["(text as unknown)", "text"],
  { since: "5.4", ...WHOLE },
);
part(
  "a callback assigns a parameter that two functions follow",
  [
    RUN,
    `export function f(text: string | null, p = (): void => {}, q = (): void => {}): void { text = text; ${NARROWED} run(() => { void 0; }); }`,
  ],
  ["void 0;", "text = null;"],
  { since: "5.4" },
);
part(
  "a callback assigns what was caught",
  [
    RUN,
    "export function f(): void { try {} catch (why) { if (typeof why === 'string') run(() => { void why.length; }); run(() => { void 0; }); } }",
  ],
  ["void 0;", "why = 1;"],
  { since: "5.4" },
);
part(
  "a function assigns a variable of its namespace",
  [RUN, `namespace N { let text = 'a' as string | null; ${NARROWED} function g(): void { void 0; } }`],
  ["void 0;", "text = null;"],
  { since: "5.4" },
);
const COUNTER = [
  "let count: number;",
  "function reset(): void { count = 100000; }",
  "function read(): void { count.toFixed(); }",
];
part("the only assignment of a variable goes", COUNTER, ["count = 100000;", ""], { since: "5.7", ...WHOLE });
part("the only assignment of a variable becomes an addition", COUNTER, ["count = 1", "count += 1"], {
  since: "5.7",
  ...WHOLE,
});
part(
  "an increment does not stand in for the assignment that went",
  [...COUNTER, "function step(): void { count!++; }"],
  ["count = 100000;", ""],
  { since: "5.7", ...WHOLE },
);
part(
  "an increment does not stand in for a blanked assignment",
  [...COUNTER, "function step(): void { count!++; }"],
  ["toFixed()", "toFixed(1)"],
  { since: "5.7" },
);
part(
  "a suite's only assignment becomes an addition",
  [RUN, "run(() => { let count: number; run(() => { count = 1; }); run(() => { count.toFixed(); }); });"],
  ["count = 1", "count += 1"],
  { since: "5.7" },
);

// Classes, accessors, overloads and decorators.
part(
  "a constructor stops assigning a field",
  ["export class A { n: number; constructor() { this.n = 1; } }"],
  ["this.n = 1;", ""],
);
part(
  "a constructor loses its super call",
  ["class B {}", "export class A extends B { constructor() { super(); void 100000; } }"],
  ["super();", ""],
);
part(
  "a field's type stops allowing undefined",
  ['import type { Id } from "./id";', "export class A { id: Id; constructor() { void 100000; } }"],
  [" | undefined", ""],
  { others: { "id.ts": "export type Id = string | undefined;\n" } },
);
part(
  "a constructor's new local captures a name in a field's value",
  ["const limit = 1;", "export class A { n: number = limit + 100000; constructor() { void 0; } }"],
  ["void 0;", "const limit = 2;"],
  { options: { useDefineForClassFields: false } },
);
part(
  "a getter gives its type to a setter's body",
  ["export class A { get n() { return 1 + 1; } set n(to) { to.toFixed(); } }"],
  ["1 + 1", "'a' + 1"],
);
part(
  "a getter stops returning",
  ["export class A { get n(): number { return 1; } set n(to) { to.toFixed(); } }"],
  ["return 1;", ""],
);
part(
  "an inferred body stops fitting its overload",
  ["export function f(a: string): string;", "export function f(a: unknown) { return 'a' + 1; }"],
  ["'a' + 1", "1 + 1"],
);
part(
  "an inferred method stops fitting its overload",
  ["export class A { f(a: string): string; f(a: unknown) { return 'a' + 1; } }"],
  ["'a' + 1", "1 + 1"],
);
part(
  "a test comes between an overload and its body",
  [
    RUN,
    "run(() => {});",
    "export function f(a: string): void;",
    "export function f(a: unknown): void { void 100000; }",
  ],
  ["string): void;", "string): void;\nrun(() => {});"],
);
part(
  "a test comes between a local overload and its body",
  [
    RUN,
    "run(() => { function f(a: string): void; function f(a: unknown): void { void 100000; } run(() => { f('a'); }); });",
  ],
  ["string): void;", "string): void; run(() => {});"],
);
part(
  "a method's result stops fitting its decorator",
  [
    "declare function text(m: () => string, context: unknown): void;",
    "export class A { @text m() { return 'a' + 1; } }",
  ],
  ["'a' + 1", "1 + 1"],
);
part(
  "a method's result stops fitting a subclass",
  ["class B { m() { return 'a' + 1; } }", "export class A extends B { m(): string { return 'a long text'; } }"],
  ["'a' + 1", "1 + 1"],
);

part(
  "a field's new value names a local of an idle constructor",
  ["const limit = 1;", "export class A { n: number = 0; constructor() { const limit = 100000; } }"],
  ["= 0;", "= limit;"],
  { options: { useDefineForClassFields: false } },
);

// Names that one statement reserves for the syntax of another.
part(
  "a new WeakMap clashes with the private names of an idle class",
  ["export class A { #n = 100000; }", "// more"],
  ["// more", "const WeakMap = 1;"],
  { options: { ...OUTPUT, target: "es2020" }, ...WHOLE },
);
part(
  "a new Reflect clashes with super in an idle static value",
  ["class B { static n = 1; }", "export class A extends B { static m: number = super.n + 100000; }", "// more"],
  ["// more", "const Reflect = 1;"],
  { options: { ...OUTPUT, target: "es2020" }, ...WHOLE },
);
part(
  "a new Promise clashes with an idle async function",
  ["export function f(): void { void (async () => {}); }", "// more"],
  ["// more", "const Promise = 1;"],
  { options: { ...OUTPUT, target: "es2015" }, ...WHOLE },
);

// Declarations that are reduced to their names.
part(
  "a declaration is copied",
  ["export class A { m(): void { void 100000; } }", "// more"],
  ["// more", "export class A { m(): void { void 100000; } }"],
);
part(
  "a list of exports takes the name of an idle export",
  ["export const taken = [100000];", "const other = 1;", "// more"],
  ["// more", "export { other as taken };"],
);
part(
  "a second default export clashes with an idle one",
  ["export default function f(): void { void 100000; }", "const other = 1;", "// more"],
  ["// more", "export default other;"],
);
part(
  "a class moves below its subclass",
  ["class B { n = 100000; }", "export class A extends B { m = 100000; }"],
  [
    "class B { n = 100000; }\nexport class A extends B { m = 100000; }",
    "export class A extends B { m = 100000; }\nclass B { n = 100000; }",
  ],
);
part(
  "new code consults a type through three idle declarations",
  [
    "interface Leaf { n: number }",
    "type Tree = { leaf: Leaf };",
    "function grow() { return {} as Tree; }",
    "export function f(): void { void 0; }",
  ],
  ["void 0;", "grow().leaf.n.length;"],
);
part(
  "new code consults an idle declaration through a global",
  [
    "interface Leaf { n: number }",
    "declare global { interface Tree { leaf: Leaf } }",
    "export function f(): void { void 0; }",
  ],
  ["void 0;", "({} as Tree).leaf.n.length;"],
);
part(
  "new code sees an idle initializer narrow its variable",
  ["const mode: 'a' | 'b' = 'a' as const;", "// more"],
  ["// more", "const other: 'b' = mode;"],
);

// Declaration output.
const HIDDEN = { "make.ts": "interface Hidden { n: 1 }\nexport declare function make(): Hidden;\n" };
const MAKE = 'import { make } from "./make";';
part(
  "a body comes to return a type that cannot be named",
  [MAKE, "export function f() { return 1 + 1; }"],
  ["1 + 1", "make()"],
  { ...DECLARATIONS, others: HIDDEN },
);
part(
  "a new export shows an idle value that cannot be named",
  [MAKE, "const kept = make();", "// more"],
  ["// more", "export type Kept = typeof kept;"],
  { ...DECLARATIONS, others: HIDDEN },
);
part(
  "an idle value's type stops being exported",
  [MAKE, "export const kept = make();"],
  ["export interface", "interface"],
  { ...DECLARATIONS, others: { "make.ts": `export ${HIDDEN["make.ts"]}` } },
);
const KEYED = {
  "make.ts": "export declare const KEY: unique symbol;\nexport declare function make(): { [KEY]: 1 };\n",
};
part(
  "an import goes that an idle value's type is named through",
  ['import { KEY, make } from "./make";', "export const kept = make();"],
  ["KEY, make", "make"],
  { ...DECLARATIONS, others: KEYED },
);
part(
  "an import goes that an idle function's result is named through",
  ['import { KEY, make } from "./make";', "export function kept() { return { ...make() }; }"],
  ["KEY, make", "make"],
  { ...DECLARATIONS, others: KEYED },
);
part(
  "a new export shows an idle function with no written result",
  ["function log() { void 100000; }", "// more"],
  ["// more", "export type Log = typeof log;"],
  ISOLATED,
);
part(
  "a new export shows an idle class through another",
  ["class B { n = Math.random(); }", "class C extends B {}", "// more"],
  ["// more", "export { C };"],
  ISOLATED,
);
part(
  "a value stops being plain to see",
  ["export const sizes = { small: 1 };"],
  ["small: 1", "small: Math.random()"],
  ISOLATED,
);
part(
  "a new export shows an idle arrow that returns nothing",
  ["const log = () => { if (Math.random()) return; };", "// more"],
  ["// more", "export type Log = typeof log;"],
  ISOLATED,
);

// Errors that checked code puts on other code.
part(
  "a new use in a function makes an idle variable an implicit any",
  ["let cache;", "cache = 1;", "export function f(): void { void 0; }"],
  ["void 0;", "cache.toFixed();"],
);
part(
  "a new test does so to a suite's list",
  [RUN, "run(() => { const rows = []; run(() => { void 0; }); });"],
  ["void 0;", "void rows;"],
);
part(
  "a test's `var` is hoisted no further than the test",
  [RUN, "const n = 1;", "run(() => { n.toFixed(); run(() => { n.toFixed(); }); void 0; });"],
  ["void 0;", "{ var n = 'a'; }"],
);
part(
  "a type-only import comes to hide a global that an idle body uses",
  ["// more", "export function f(): void { Math.random(); }"],
  ["// more", 'import type { Math } from "./math";'],
  { options: { isolatedModules: true }, others: { "math.ts": "export class Math {}\n" } },
);
part(
  "an idle field's value comes to read a field that is not yet set",
  ["export class A { p = 1; q: number = this.p + 100000; }"],
  ["p = 1; q: number = this.p + 100000;", "q: number = this.p + 100000; p = 1;"],
);
part(
  "a new test is the first code that cannot be reached",
  [RUN, "export function f(): void { run(() => { void 100000; }); return; }"],
  ["return;", "return; run(() => {});"],
  { options: { allowUnreachableCode: false } },
);
part(
  "a parameter's default comes to name a variable of the body",
  ["const limit = { n: 1 };", "export function f(n = limit?.n): void { void 0; }"],
  ["void 0;", "var limit = { n: 1 };"],
  { options: { target: "es2019" } },
);
part(
  "a callback stops calling the function that its guard tests",
  [RUN, "export function f(done: () => void): void { if (done) { run(() => { done(); }); } }"],
  ["done();", "void 0;"],
);
part(
  "two statements join once the test between them goes",
  [
    RUN,
    "declare function make(n: number): number;",
    "run(() => {",
    "  const made = make",
    "  run(() => {});",
    "  (1);",
    "  run(() => { void made(100000); });",
    "});",
  ],
  ["\n  run(() => {});", ""],
);

// A name of the constructor, in a field's function.
const ASSIGNED_FIELDS = { options: { useDefineForClassFields: false } };
for (const [where, code] of [
  ["another block", "{ const limit = 3; void limit; } return limit;"],
  ["a function within it", "const get = (limit: number) => limit; return get(limit);"],
  ["a type", "type limit = 3; return limit as limit;"],
]) {
  part(
    `a constructor's new local captures a name that a field's function declares only in ${where}`,
    ["const limit = 3;", `export class A { n = (): number => { ${code} }; constructor() { void 0; } }`],
    ["void 0;", "const limit = 2;"],
    ASSIGNED_FIELDS,
  );
}
part(
  "a field's function loses the parameter that hid a local of an idle constructor",
  ["const limit = 3;", "export class A { n = (limit: number): number => limit; constructor() { const limit = 2; } }"],
  ["limit: number", ""],
  ASSIGNED_FIELDS,
);
part(
  "a field's function comes to name a function of an idle constructor",
  ["const limit = 3;", "export class A { n = (): void => { void 0; }; constructor() { function limit(): void {} } }"],
  ["void 0;", "void limit;"],
  ASSIGNED_FIELDS,
);
part(
  "a constructor's new function captures a name in an idle field",
  ["const limit = 3;", "export class A { n = (): void => { void limit; }; constructor() { void 0; } }"],
  ["void 0;", "function limit(): void {}"],
  ASSIGNED_FIELDS,
);
row(
  "a field's function that has a parameter like the constructor's is blanked",
  {
    "a.ts": lines(
      `export class A { n = (size: number): number => { ${WEIGHT} return size; }; constructor(size: number) {}`,
      "m(): number { return 1; } }",
    ),
  },
  ["return 1;", "return '';"],
  { ...ASSIGNED_FIELDS, inPart: true, once: true },
);

// A part is shorter than its file, and has fewer lines.
const DOCUMENTED = ["/**", " * Größer 🎉, see {@link Cart}.", " *", " */"];
for (const [name, end] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  const idle = [...DOCUMENTED, "export function idle(): string {", "  void '🎉';", `  ${WEIGHT}`, "  return 'é';", "}"];
  row(
    `an error keeps its place after blanked code and comments, with ${name}`,
    { "a.ts": [...idle, ...DOCUMENTED, "/* 🎉 */ export function f(): number {", "  return 1;", "}"].join(end) },
    ["return 1;", "return idle();"],
    { inPart: true, once: true },
  );
}
part(
  "a long comment stays between a @ts-ignore and the next code",
  ["// @ts-ignore", "/*", "", "*/", "export const a: number = 1;"],
  ["= 1;", "= '';"],
);
part(
  "a @ts-ignore does not reach through a blanked function",
  ["export function idle(): void {", "  // @ts-ignore", "  void missing;", "} export const a: number = 1;"],
  ["= 1;", "= '';"],
);
part(
  "a link in an idle comment still uses an import that loses its other use",
  [CART, ...DOCUMENTED, "export const a = 1;", "export function f(): number { return new Cart().size; }"],
  ["new Cart().size", "''"],
  withShop,
);
part(
  "a link in checked code keeps a name from meeting a @ts-expect-error",
  [
    "export function f(): void {",
    "  // @ts-expect-error",
    "  const Cart: number = '';",
    ...DOCUMENTED,
    "  function g(): void {}",
    "  g();",
    "}",
  ],
  ["= '';", "= 1;"],
  UNUSED,
);
