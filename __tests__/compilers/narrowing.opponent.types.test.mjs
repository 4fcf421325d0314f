// Pairs of inferred types that look alike, and that a fingerprint has to tell apart.
import { lines } from "../support/project.mjs";
import { row, WEIGHT } from "../support/tables.mjs";

const user = (code) => lines('import { a } from "./a";', `export function f(): void { ${code}; ${WEIGHT} }`);

/** `a` is a class or a function in which `before` becomes `after`. Parentheses around `before` show that it is asked about. */
function member(name, code, before, after, use, demands) {
  const files = { "a.ts": lines(code.replace("VALUE", () => `/**/${before}`)), "b.ts": user(use) };
  row(name, files, [`/**/${before}`, after], { spares: [`/**/${before}`, `(${before})`], ...demands });
}

/** `a.it` has the type of `before`, and then that of `after`. */
function value(name, before, after, use, { head = "", ...demands } = {}) {
  member(name, `${head}\nexport const a = { it: VALUE };`, before, after, use, demands);
}

/** For a type that has no fingerprint. */
const UNREAD = { spares: undefined };
const typed = (name, before, after, use, demands) =>
  value(name, `null! as ${before}`, `null! as ${after}`, use, demands);

// Type parameters.
member(
  "a method's parameter shadows that of its class",
  "export class a<T> { own!: T; pick<T>(given: T) { return VALUE; } }",
  "given",
  "this.own",
  "new a<string>().pick(1).toFixed()",
);
member(
  "a field's arrow shadows the parameter of its class",
  "export class a<T> { own!: T; pick = <T,>(given: T) => VALUE; }",
  "given",
  "this.own",
  "new a<string>().pick(1).toFixed()",
);
member(
  "an inner function shadows a parameter",
  "export function a<T>(outer: T) { return <T,>(inner: T) => VALUE; }",
  "inner",
  "outer",
  "a('a')(1).toFixed()",
);
member(
  "`this` becomes its class",
  "export class a { self() { return VALUE; } }",
  "this",
  "this as a",
  "class B extends a { n = 1 } new B().self().n",
);
typed(
  "two type parameters change places",
  "<T, U>(t: T, u: U) => T",
  "<U, T>(t: T, u: U) => T",
  "a.it<number, string>(1, 'a')",
);
typed("a type parameter stops being const", "<const T>(t: T) => T", "<T>(t: T) => T", "const one: 1 = a.it([1])[0]");
typed("a default changes", "<T = number>() => T", "<T = string>() => T", "a.it().toFixed()");
typed("a constraint becomes a default", "<T = number>(t: T) => T", "<T extends number>(t: T) => T", "a.it('a')");

// Signatures.
value("a parameter loses its default", "(n: number | undefined = 1) => 1", "(n: number | undefined) => 1", "a.it()");
typed("a rest parameter becomes a list", "(...n: number[]) => 1", "(n: number[]) => 1", "a.it(1)");
typed("a constructor becomes abstract", "new () => {}", "abstract new () => {}", "new a.it()");
typed(
  "overloads change places",
  "{ (n: 1): 1; (n: number): 2 }",
  "{ (n: number): 2; (n: 1): 1 }",
  "const two: 2 = null! as ReturnType<typeof a.it>",
);
typed(
  "a predicate moves to another parameter",
  "(p: unknown, q: unknown) => p is number",
  "(p: unknown, q: unknown) => q is number",
  "const n = 1 as unknown; if (a.it(n, 0)) n.toFixed()",
);
typed("a `this` parameter changes", "(this: {}) => 1", "(this: number) => 1", "a.it()");
typed(
  "a method's function becomes a plain one",
  "{ m(n: number | string): void }['m']",
  "(n: number | string) => void",
  "const narrow: typeof a.it = (n: number) => {}",
);
member(
  "a function stops being a predicate",
  "export function a(n: number | null) { return VALUE; }",
  "n !== null",
  "!!n",
  "[1, null].filter(a)[0].toFixed()",
  { since: "5.5" },
);
member(
  "a generator takes another value",
  "export function* a() { const got = VALUE; }",
  "(yield 1) as number",
  "(yield 'a') as number",
  "for (const n of a()) n.toFixed()",
);

member(
  "a body with no written result ends a narrowing in a default value",
  "export function a(text: string | null, get = text ? () => text : undefined) { VALUE; }",
  "void 0",
  "text = null",
  "(null! as Parameters<typeof a>[1])?.().length",
  { ...UNREAD, since: "5.4" },
);

// Literals.
typed("true becomes false", "true", "false", "const on: true = a.it");
typed("a big integer changes its sign", "1n", "-1n", "const one: 1n = a.it");
typed("one lone surrogate becomes another", '"\\ud800"', '"\\ud801"', 'const half: "\\ud800" = a.it', UNREAD);
typed("infinity changes its sign", "1e999", "-1e999", "const most: 1e999 = a.it");
typed("a template's text changes", "`a${number}`", "`b${number}`", "const text: typeof a.it = 'a1'");
typed("a mapping of texts changes", "Uppercase<string>", "Lowercase<string>", "const text: typeof a.it = 'A'", {
  ...UNREAD,
  head: "type Uppercase<S extends string> = intrinsic; type Lowercase<S extends string> = intrinsic;",
});
member(
  "a field's literal stops being fresh",
  "export class a { static readonly it = VALUE; }",
  "'x'",
  "'x' as const",
  "let text = a.it; text = 'y'",
);
member(
  "an enum's member stops being fresh",
  "enum E { A, B }\nexport class a { static E = E; static readonly it = VALUE; }",
  "E.A",
  "E.A as E.A",
  "let e = a.it; e = a.E.B",
);
typed(
  "one symbol becomes another",
  "typeof p",
  "typeof q",
  "const same: typeof a.it = null! as typeof import('./a').p",
  { head: "export declare const p: unique symbol, q: unique symbol;" },
);

// Objects and tuples.
typed("a property becomes readonly", "{ n: 1 }", "{ readonly n: 1 }", "a.it.n = 1");
value("a property becomes readonly by `as const`", "{ n: 1 as 1 }", "{ n: 1 } as const", "a.it.n = 1");
typed("an optional property becomes one that may be undefined", "{ n?: 1 }", "{ n: 1 | undefined }", "a.it = {}");
typed(
  "an exact optional property comes to take undefined",
  "{ n?: 1 }",
  "{ n?: 1 | undefined }",
  "a.it = { n: undefined }",
  { ...UNREAD, options: { exactOptionalPropertyTypes: true } },
);
typed("an index signature becomes readonly", "{ [key: string]: 1 }", "{ readonly [key: string]: 1 }", "a.it.n = 1");
typed("a literal type becomes an interface", "{ n: 1 }", "Row", "const all: Record<string, 1> = a.it", {
  head: "interface Row { n: 1 }",
});
value("a spread makes a property readonly no more", "{ ...frozen }", "frozen", "a.it.n = 1", {
  head: "const frozen = { n: 1 } as const;",
});
typed("a tuple's element becomes a rest", "[1, 1[]]", "[1, ...1[]]", "a.it[1].length");
typed(
  "an intersection of functions changes its order",
  "(() => 1) & (() => 2)",
  "(() => 2) & (() => 1)",
  "const one: 1 = a.it()",
);
typed("`object` becomes `{}`", "{}", "object", "a.it = 1");
value("one object of a union loses a property", "[{ p: 1 }, { q: 1 }]", "[{ p: 1 }, { r: 1 }]", "a.it[0].q", UNREAD);

// Named types.
const TWINS =
  "namespace P { class X { p = 1 } export const x = new X(); }\nnamespace Q { class X { q = 1 } export const x = new X(); }";
value("two namespaces hide a class of one name", "P.x", "Q.x", "a.it.p", { ...UNREAD, head: TWINS });
value("a class becomes its instance", "Row", "new Row()", "new a.it()", { head: "class Row {}" });
value("an enum becomes its member", "E", "E.A", "a.it.A", { head: "enum E { A }" });
value("a class with no name changes", "class { p = 1 }", "class { q = 1 }", "new a.it().p", UNREAD);
value("a class is instantiated with another type", "Box<number>", "Box<string>", "new a.it().held.toFixed()", {
  ...UNREAD,
  head: "class Box<T> { held!: T }",
});
value("a function is instantiated with another type", "make<number>", "make<string>", "a.it().toFixed()", {
  head: "declare function make<T>(): T;",
});
typed("an alias takes another argument", "Partial<{ p: 1 }>", "Partial<{ q: 1 }>", "a.it.p");
row(
  "a named class changes through an inferred member of its base",
  {
    "base.ts": "export class Base { n = [1]; }\n",
    "row.ts": 'import { Base } from "./base";\nexport class Row extends Base {}\n',
    "a.ts": 'import { Row } from "./row";\nexport const a = new Row();\n',
    "b.ts": user("a.n[0].toFixed()"),
  },
  ["[1]", "['a']"],
  { spares: ["[1]", "[2]"] },
);
row(
  "an alias changes through the narrowing of a variable",
  {
    "row.ts": "declare const text: string | null;\nif (!text) throw 0;\nexport type Text = [typeof text];\n",
    "a.ts": 'import type { Text } from "./row";\nexport const a = {} as Text;\n',
    "b.ts": user("a[0].length"),
  },
  ["if (!text) throw 0;", ""],
);

member(
  "an object's method shadows the parameter of its function",
  "export function a<T>(outer: T) { return { pick<T>(inner: T) { return VALUE; } }; }",
  "inner",
  "outer",
  "a('a').pick(1).toFixed()",
);
typed("one lone surrogate becomes another in a key", '{ "\\ud800": 1 }', '{ "\\ud801": 1 }', 'a.it["\\ud800"]');
typed(
  "one lone surrogate becomes another in a template",
  "`\\ud800${number}`",
  "`\\ud801${number}`",
  'const text: typeof a.it = "\\ud8001"',
  UNREAD,
);
typed("a parameter that may be left out becomes one that may not", "(n: void) => 1", "(n: undefined) => 1", "a.it()");
typed(
  "an assertion becomes a predicate",
  "(n: unknown) => asserts n is 1",
  "(n: unknown) => n is 1",
  "const none: void = null! as ReturnType<typeof a.it>",
);
value("an object gets the getter of a class no more", "{ ...plain }", "{ ...new Row() }", "a.it.n", {
  head: "const plain = { get n() { return 1; } };\nclass Row { get n() { return 1; } }",
});
member(
  "a class's twin with a private field is another type",
  "class P { private n = 1 }\nclass Q { private n = 1 }\nexport class a { static p = new P(); static it = VALUE; }",
  "new P()",
  "new Q()",
  "a.p = a.it",
);

// Finding the name that is asked about.
const NUMBER = ["1 + 1", "'a' + 1"];
member(
  "a name comes after letters of several bytes",
  "// größe 😀😀😀\nexport const b = [1], a = [VALUE];",
  ...NUMBER,
  "a[0].toFixed()",
);
member(
  "a name comes after a byte order mark and CRLF",
  "\ufeffexport const b = [1];\r\n\r\nexport const a = [VALUE];",
  ...NUMBER,
  "a[0].toFixed()",
);
member("a name is in a pattern", "export const { p: b, q: a } = { p: 1, q: VALUE };", ...NUMBER, "a.toFixed()");
member(
  "a static member shares its name with another",
  "export class a { it = 1; static it = VALUE; }",
  ...NUMBER,
  "a.it.toFixed()",
);
member("a member's name is quoted", "export class a { 'the one' = VALUE; }", ...NUMBER, "new a()['the one'].toFixed()");
member(
  "a private field shows through a getter",
  "export class a { #it = VALUE; get it() { return this.#it; } }",
  ...NUMBER,
  "new a().it.toFixed()",
);
member(
  "a value shares its name with a type",
  "export type a = 1;\nexport const a = [VALUE];",
  ...NUMBER,
  "a[0].toFixed()",
);
member(
  "a function merges with a namespace",
  "export function a() { return VALUE; }\nexport namespace a { export const n = 1; }",
  ...NUMBER,
  "a().toFixed()",
);
member(
  "a default export has no name",
  'export default [VALUE];\nexport { default as a } from "./a";',
  ...NUMBER,
  "a[0].toFixed()",
);
member(
  "a field's arrow takes its type from a later member",
  "export class a { get = () => this.it; it = VALUE; }",
  ...NUMBER,
  "new a().get().toFixed()",
);
member(
  "a class merges with an interface",
  "export interface a { m(): 1 }\nexport class a { n() { return VALUE; } }",
  ...NUMBER,
  "new a().n().toFixed()",
);

row(
  "a module comes to declare the name that one importer misses, and another's old error is about something else",
  {
    "a.ts": "export const one = 1; // here\n",
    "b.ts": 'import { one } from "./a";\nexport const text: string = one;\n',
    "c.ts": 'import { two } from "./a";\nexport const copy = two;\n',
  },
  ["// here", "const two = 2;"],
  { spares: ["// here", "const other = 2;"] },
);
