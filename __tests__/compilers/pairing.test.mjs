// Which errors are the same, and which ways of making one go earn no credit. See docs/PAIRING.md.
import assert from "node:assert/strict";
import test from "node:test";
import { assertOutcome, judgeAll } from "../support/pairing.mjs";

/** A text is that of a.ts. A list holds replacements, each as [from, to]. */
function change(before, after) {
  const files = typeof before === "string" ? { "a.ts": before } : before;
  const changed = typeof after === "string" || Array.isArray(after) ? { "a.ts": after } : after;
  const replace = (text, [from, to]) => {
    assert.ok(text.includes(from), `no ${from} in ${text}`);
    return text.replaceAll(from, () => to);
  };
  const apply = ([name, to]) => [name, Array.isArray(to) ? to.reduce(replace, files[name]) : to];
  return { before: files, after: Object.fromEntries(Object.entries(changed).map(apply)) };
}

/** Each case is [before, after, expected]. */
function cases(title, usual, table) {
  test(title, async (t) => {
    const changes = Object.values(table).map(([before, after]) => change(before, after));
    const outcomes = judgeAll(changes);
    for (const [index, [name, [, , expected = usual]]] of Object.entries(table).entries()) {
      await t.test(name, () => {
        assertOutcome(outcomes[index], changes[index].after, expected, name);
        if (!expected.listed) assert.ok(outcomes[index].errorsBefore > 0, "the case has no old error");
      });
    }
  });
}

const USER = "type User = { age: number; name: string };\ndeclare function log(...values: unknown[]): void;\n";
const TAKE = "declare function take(a: number, b?: number): number;\n";
const age = `${USER}export function age(user?: User) {\n  log(1);\n  return user.age;\n}\n`;
const two =
  'export function first(): number {\n  return "one";\n}\nexport function second(): number {\n  return 2;\n}\n';

// biome-ignore format: a table
cases("a new mistake does not take the place of an old one", { fixed: 1 }, {
  "in the next variable": ['function f() {\n  const a: number = "x";\n  const b: number = 2;\n}', 'function f() {\n  const a: number = 1;\n  const b: number = "x"; // new\n}'],
  "in another variable at the same place": ['function f() {\n  const a: number = "x";\n}', 'function f() {\n  const b: number = "y"; // new\n}'],
  "in another constant at the same place": ['export const a: number = "x";', 'export const b: number = "y"; // new'],
  "in the next argument": [`${TAKE}take("a", 1);`, `${TAKE}take(1, "b"); // new`],
  "in the next property": ['const box: { w: number; h: number } = { w: "1", h: 1 };', 'const box: { w: number; h: number } = { w: 1, h: "1" }; // new'],
  "in another property at the same place": ['const box: { w?: number; h?: number } = { w: "1" };', 'const box: { w?: number; h?: number } = { h: "1" }; // new'],
  "in another assignment": ['const box = { w: 1, h: 1 };\nbox.w = "1";', 'const box = { w: 1, h: 1 };\nbox.h = "1"; // new'],
  "in another case of a switch": [
    'function f(n: number): number {\n  switch (n) {\n    case 1: return "x";\n    case 2: return 2;\n  }\n  return 0;\n}',
    'function f(n: number): number {\n  switch (n) {\n    case 1: return 1;\n    case 2: return "x"; // new\n  }\n  return 0;\n}'],
  "in another branch, with the values swapped": [
    'function f(a: boolean, b: boolean): number {\n  if (a) return "x";\n  if (b) return 1;\n  return 0;\n}',
    'function f(a: boolean, b: boolean): number {\n  if (a) return 1;\n  if (b) return "x"; // new\n  return 0;\n}'],
  "in another callback": [
    'const a = [1];\nconst b = [2];\na.map((): number => "x");\nb.map((): number => 1);',
    'const a = [1];\nconst b = [2];\na.map((): number => 1);\nb.map((): number => "x"); // new'],
  "in a new function that nothing calls": [two, [['"one"', "1"], ["return 2;\n}", 'return 2;\n}\nfunction third(): number {\n  return "one"; // new\n}']]],
  "in a function that the mended one calls now": [two, [["return 2;", 'return "two"; // new'], ['"one"', "second()"], ['"two"', '"one"']]],
  "in a function that takes a deleted one's place": ['function legacy(): number {\n  return "1";\n}', 'function port(): number {\n  return "80"; // new\n}'],
  "with the same statement in an unrelated function": ["function legacy(id: string): number {\n  return id;\n}", "function load(id: number): { name: string } {\n  return id; // new\n}"],
  "in the same method of another class": [
    'class A { run(): number { return "x"; } }\nclass B { run(): number { return 1; } }',
    'class A { run(): number { return 1; } }\nclass B { run(): number { return "x"; } } // new'],
  "in the setter beside a getter": [
    "class A {\n  n = 1;\n  get size() { this.n.nope; return 1; }\n  set size(to) { this.n.toFixed; }\n}",
    "class A {\n  n = 1;\n  set size(to) { this.n.nope; } // new\n  get size() { this.n.toFixed; return 1; }\n}"],
  "above a guard that mends the old one": [age, [["  log(1);", "  log(user.name); // new\n  if (!user) return 0;"]]],
  "as a copy of the mended expression": [age, [["user.age", "user?.age"], ["  log(1);", "  log(1);\n  log(user.age); // new"]]],
  "with another missing member": ["const o = { a: 1 };\no.nope;", "const o = { a: 1 };\no.nada; // new"],
  "with another missing name": ["export const a = nope;", "export const a = nada; // new"],
  "with another missing key in a pattern": ["const { nope } = { a: 1 } as { a: 1 };", "const { nada } = { a: 1 } as { a: 1 }; // new"],
  "with another unknown key": ["const o: { a?: 1 } = { nope: 1 };", "const o: { a?: 1 } = { nada: 1 }; // new"],
  "with another missing import": [{ "a.ts": 'import { nope } from "./b";', "b.ts": "export {};" }, 'import { nada } from "./b"; // new'],
  "with another missing module": ['import { a } from "./nope";', 'import { a } from "./nada"; // new'],
  "with the other parameter": [`${USER}function f(a?: User, b?: User) {\n  return a.age;\n}`, [["a.age;", "b.age; // new"]]],
  "with another declared type": ['export const n: number = "x";', 'export const n: boolean = "x"; // new'],
  "with another type in JSDoc": [{ "a.js": '/** @type {number} */\nexport const n = "x";' }, { "a.js": '/** @type {boolean} */\nexport const n = "x"; // new' }],
  "with the two types of a union's message swapped": [
    "declare const a: string | null;\ndeclare const b: number;\nconst c: number = a;",
    "declare const a: string | null;\ndeclare const b: number;\nconst c: string | null = b; // new"],
  "with an array in place of its element": [`${TAKE}take("a");`, `${TAKE}take(["a"]); // new`],
  "in the call around the mended one": [`${TAKE}declare function name(n: number): string;\nname(take("a"));`, [['name(take("a"));', "take(name(1)); // new"]]],
  "in another attribute": [
    { "a.tsx": 'declare function Box(size: { w: number; h: number }): null;\nconst box = <Box w="1" h={1} />;' },
    { "a.tsx": [['w="1" h={1} />;', 'w={1} h="1" />; // new']] }],
  "further down, when the old statement is deleted": [`${TAKE}function f() {\n  take("a");\n  take(1);\n}`, `${TAKE}function f() {\n  take(1);\n  take("b"); // new\n}`],
  "in another statement that moves to another function": [
    `${USER}function f(u?: User) {\n  log(1);\n  log(u.age);\n}\nfunction g(u?: User) {\n  log(2);\n}`,
    `${USER}function f(u?: User) {\n  log(1);\n}\nfunction g(u?: User) {\n  log(2);\n  String(u.age); // new\n}`],
  "further down, when other code takes the old one's place": [
    `${USER}function f(u?: User) {\n  log(u.age);\n  log(1);\n}`,
    `${USER}function f(u?: User) {\n  if (Date.now()) throw 1;\n  log(1);\n  String(u.age); // new\n}`],
  "in another element of a list": [
    'const rows: { n: number }[] = [{ n: "x" }, { n: 2 }];', 'const rows: { n: number }[] = [{ n: 1 }, { n: "x" }]; // new'],
  "in the other arm of a condition": [
    `${USER}const f = (a?: User, ok?: boolean) => ok ? a.age : a?.name;`, [["a.age : a?.name;", "a?.age : a.name; // new"]]],
  "in another parameter": ["function f(a, b: number) {}", "function f(a: number, b) {} // new"],
  "in another test of the same title": [
    `${TAKE}declare function it(title: string, run: () => void): void;\nit("a", () => {\n  take("x");\n});\nit("a", () => {\n  take(1, 2);\n});`,
    [['take("x")', "take(1)"], ["take(1, 2);", 'take("x"); // new']]],
  "in the same function of another file": [
    { "a.ts": two, "b.ts": two.replace('"one"', "1") }, { "a.ts": [['"one"', "1"]], "b.ts": [["return 1;", 'return "one"; // new']] }],
  "in a namesake of a deleted function": [
    'export function main(): number {\n  return "1";\n}',
    { "a.ts": "export {};", "b.ts": 'export function main(): number {\n  const port = Math.random();\n  if (port) throw port;\n  return `${port}`; // new\n}' }],
  "with another member from the same pattern": [
    `${USER}const f = ({ a }: { a?: User; b?: User }) => a.age;`, [["{ a }", "{ b }"], ["a.age;", "b.age; // new"]]],
  "in a new helper, with other code": [two, [['"one";\n}', 'one();\n}\nfunction one(): number {\n  return "1"; // new\n}']]],
  "on a name whose parameter is renamed without it": [age, [["(user?", "(who?"], ["user.age;", "user.age; // new"]]],
  "on a name that another file no longer declares": [
    { "a.ts": "lostGlobal.length; // new", "b.ts": "declare global { const lostGlobal: string | undefined }\nexport {};" },
    { "a.ts": [], "b.ts": "export {};" }],
  "in a new function that shares one statement with a deleted one": [
    `${USER}function legacy(u?: User) {\n  return u.age;\n}`,
    `${USER}function charge(u?: User) {\n  const fee = 3;\n  if (fee > 2) return 0;\n  return u.age; // new\n}`],
  "as a second copy of a moved function": [two, { "a.ts": "export {};", "b.ts": two, "c.ts": two.replace('"one";', '"one"; // new') }, {}],
});

// biome-ignore format: a table
cases("an error stays old", {}, {
  "under other quotes, parentheses and commas": [`${TAKE}take("a" + 1, 2)`, `${TAKE}take(\n  ('a' + 1), // why\n  2,\n);`],
  "when its statement is wrapped in blocks": [age, [["  return user.age;", "  try {\n    if (log) { return user.age; }\n  } finally {}"], ["if (log)", "if (Date.now())"]]],
  "when its expression is wrapped": [age, [["user.age", "Math.round(user.age * 2)"]]],
  "when it moves out to a wrapper": [`${TAKE}declare const text: string;\ntake(text);`, [["take(text)", "take(text.trim())"]]],
  "when its call is awaited and edited": [`${TAKE}async function f() {\n  take("a", 1);\n}`, [['take("a", 1)', 'const n = await take("a", 2)']]],
  "when an argument is put before it": ['declare function sum(...n: number[]): void;\nsum(1, "a");', [["sum(1,", "sum(0, 1,"]]],
  "when properties are reordered": ['const box: { w: number; h: number } = { w: "1", h: 1 };', [['w: "1", h: 1', 'h: 2, w: "1"']]],
  "when it is extracted into a variable": [age, [["  return user.age;", "  const years = user.age;\n  return years;"]]],
  "when it is extracted with another parameter name": [age, [["return user.age;\n}", "return years(user);\n}\nfunction years(who?: User) {\n  return who.age;\n}"]]],
  "when it is extracted into another file": [two, { "a.ts": [['"one"', "one()"], ["export function first", 'import { one } from "./b";\nexport function first']], "b.ts": 'export function one(): number {\n  return "one";\n}' }],
  "when its function is inlined": [
    `${USER}function years(who?: User) {\n  return who.age;\n}\nexport function f(user?: User) {\n  return years(user) + 1;\n}`,
    `${USER}export function f(user?: User) {\n  return user.age + 1;\n}`],
  "when its statement moves to another function": [`${TAKE}function f() {\n  take(1);\n  take("a");\n}\nfunction g() {\n  take(2);\n}`, `${TAKE}function f() {\n  take(1);\n}\nfunction g() {\n  take(2);\n  take("a");\n}`],
  "when top-level code is put in a function": [`${TAKE}take("a");`, `${TAKE}function main() {\n  take("a");\n}\nmain();`],
  "when an arrow becomes a function": ['export const f = (): number => "x";', 'export function f(): number {\n  return "x";\n}'],
  "when a function becomes a method": [age, [["export function age", "export class Ages {\n  age"], ["user.age;\n}", "user.age;\n}}"]]],
  "when its function is renamed and edited": [age, [["function age", "function years"], ["log(1);", "log(1);\n  log(2);"]]],
  "when its function is renamed with its uses, and grows": [
    `${USER}function legacy(u?: User) {\n  return u.age;\n}\nlegacy();`,
    [["legacy", "charge"], ["  return", "  const fee = 3;\n  if (fee > 2) return 0;\n  return"]]],
  "when its class is renamed": ["class A {\n  n = 1;\n  f() { return this.nope; }\n}", [["class A", "class B"]]],
  "when its constant is renamed": ['export const a: number = "x";', [["const a", "const b"]]],
  "when a variable is renamed and its value edited": [`${TAKE}function f() {\n  const a = take(Math.nope, 1);\n}`, [["const a", "const b"], [", 1)", ", 2)"]]],
  "when the type that it names is renamed in another file": [
    { "a.ts": 'import type { User } from "./b";\nexport const u: User = 1;', "b.ts": "export interface User { age: number }" },
    { "a.ts": [["User", "Account"]], "b.ts": [["User", "Account"]] }],
  "when the member that it names is renamed": ["interface U { age?: number }\nexport const f = (u: U) => u.age.toFixed();", [["age", "years"]]],
  "when one of two like parameters is renamed": ["const list: (string | undefined)[] = [];\nlist.map((x) => x.length);\nlist.map((x) => x);", [["(x) => x.length", "(text) => text.length"]]],
  "when a guarded copy is put above it": [age, [["  log(1);", "  if (user) return user.age;\n  log(2);"], ["  return user.age;\n}", "  return user.age;\n  log(3);\n}"]]],
  "when a variable is inlined": [age.replace("  log(1);\n  return user.age;", "  const years = user.age;\n  log(1);\n  return years;"), age],
  "when its statement becomes a condition": [age, [["  return user.age;", "  if (user.age > 17 && Date.now()) throw 1;"]]],
  "when a wrapper takes its function's name and its type is at fault": [
    "export function load(n: number): string {\n  if (n) return `${n}`;\n}",
    "function loadNow(n: number): string {\n  if (n) return `${n}`;\n}\nexport function load(n: number): string {\n  return loadNow(n);\n}"],
  "when two functions are merged into a new file and renamed": [
    { "a.ts": two, "b.ts": age }, { "a.ts": null, "b.ts": null, "c.ts": (two + age).replace("first", "one").replaceAll("user", "who") }],
  "when its method is extracted": ["class A {\n  n = 1;\n  f() {\n    this.n.nope;\n    return 1;\n  }\n}", [["    this.n.nope;", "    this.g();"], ["  }\n}", "  }\n  g() {\n    this.n.nope;\n  }\n}"]]],
  "when its value is extracted into a constant": [`${USER}log(Math.nope + 1);`, `${USER}const value = Math.nope + 1;\nlog(value);`],
  "when its element is wrapped in another": [
    { "a.tsx": 'declare function Box(size: { w: number; children?: unknown }): null;\nconst box = <Box w="1" />;' },
    { "a.tsx": [['<Box w="1" />', '(\n  <Box w={2}>\n    <Box w="1" />\n  </Box>\n)']] }],
  "when its import goes to another file with the function that needs it": [
    'import { z } from "missing";\nexport const f = () => z;\nf();',
    { "a.ts": 'import { f } from "./b";\nf();', "b.ts": 'import { z } from "missing";\nexport const f = () => z;' }],
  "when a name in a pattern gets an alias": [`${USER}const f = ({ user }: { user?: User }) => user.age;`, [["{ user }", "{ user: who }"], ["user.age", "who.age"]]],
  "when an import gets an alias": [
    { "a.ts": 'import { text } from "./b";\ntext.length;', "b.ts": "export declare const text: string | undefined;" },
    'import { text as label } from "./b";\nlabel.length;'],
  "when it is extracted and its type gets a name": [
    "function f() {\n  const box = { w: 1 };\n  box.nope;\n}",
    "interface Box { w: number }\nfunction f() {\n  const box = { w: 1 };\n  g(box);\n}\nfunction g(box: Box) {\n  box.nope;\n}"],
  "when its file becomes JSX": [two, { "a.ts": null, "a.tsx": `${two}export const third = 3;\n` }],
  "in a comment that moves with its function": [
    "function f() {\n  // @ts-expect-error\n  return 1;\n}\nfunction g() {}", "function g() {}\nfunction f() {\n  // @ts-expect-error\n  return 1;\n}"],
});

const lists = (...listed) => ({ listed });
const ignored = `${TAKE}function f() {\n  // @ts-ignore\n  take("a", 1);\n  take(2);\n}\n`;
const cast = `${TAKE}function f(a: number, b: number) {\n  take(a as any, b);\n}\n`;

// biome-ignore format: a table
cases("a suppression is listed if it is new", lists("any-cast"), {
  "a cast that goes to the next argument": [cast, [["a as any, b", "a, b as any"]]],
  "a cast of another value": [cast, [["a as any", "b as any"]]],
  "a cast that takes in more": [cast, [["take(a as any, b)", "take(a, b) as any"]]],
  "a cast that is widened": ["const a = [1] as any[];", [["any[]", "any"]]],
  "a cast in angle brackets to an alias": ["type Loose = any;\nconst a = 1;", [["= 1", "= <Loose>1"]]],
  "a cast to an alias of an alias": ["type A = Record<string, B>;\ntype B = A[] | any[];\nconst a = {};", [["{}", "{} as A"]]],
  "a cast to a default argument": ["type Box<T = any> = { v?: T };\nconst a = {};", [["= {};", "= {} as Box;"]]],
  "a cast whose later line is edited": ["type Loose = any;\nconst a = {} as {\n  v: number;\n};", [["v: number", "v: Loose"]]],
  "a cast in JSDoc": [{ "a.js": "const a = 1;" }, { "a.js": "const a = /** @type {Array<*>} */ ([1]);" }],
  "a cast that a comment held": ["/*\nconst a = 1 as any;\n// */", [["/*\n", ""]]],
  "a directive that was misspelt": ["// @ts- ignore\nconst a = 1;", [["- i", "-i"]], lists("ts-ignore")],
  "a directive whose line is deleted": [ignored, [['  take("a", 1);\n', ""]], lists("ts-ignore")],
  "a directive whose line gains a statement": [ignored, [['"a", 1);', '"a", 1); Math.nope();']], lists("ts-ignore")],
  "a @ts-nocheck that comes to the top": ["const a = 1;\n// @ts-nocheck\nconst b = 2;", [["const a = 1;\n", ""]], lists("ts-nocheck")],
  "not a directive whose line is edited": [ignored, [[", 1)", ", 3)"]], lists()],
  "not a directive that is extracted with its line": [ignored, [["function f() {\n", "function g() {\n"], ["  take(2);", "}\nfunction f() {\n  g();\n  take(2);"]], lists()],
  "not a cast whose value is renamed": [cast, [["(a: number, b: number) {", "(n: number, b: number) {"], ["a as", "n as"]], lists()],
  "not a cast that moves to another file": [cast, { "a.ts": "export {};", "b.ts": cast }, lists()],
  "not a cast that only tests for any": ["type Key<T> = T extends any[] ? number : keyof any;\nconst a = 1;", [["= 1", "= 1 as Key<[]>"]], lists()],
  "not a cast to a type of the library": ["const f = () => 1;\nconst a = 1;", [["a = 1", "a = 1 as ReturnType<typeof f>"]], lists()],
  "not a cast to a type that only holds never": ["type None = never[];\nconst a = [];", [["= [];", "= [] as None;"]], lists()],
  "not a cast to unknown alone": ["const a = 1;", [["1", "1 as unknown"]], lists()],
});

const hides = (...listed) => ({ hidden: 1, listed });
const FIXED = { fixed: 1 };
const size = "export function size(text?: string, other?: string) {\n  return text.length;\n}\n";

// biome-ignore format: a table
cases("an error that is silenced is hidden, not fixed", hides("any-annotation"), {
  "by its parameter's type": [size, [["text?: string", "text?: any"]]],
  "by its function's result type": [two, [["first(): number", "first(): any"]]],
  "by the type of the parameter that it is passed to": [`${TAKE}take("a");`, [["a: number", "a: any"]]],
  "by an alias that its parameter has": [age, [["{ age: number; name: string }", "any"]], hides("any-annotation", "any-annotation")],
  "by an alias in its annotation": ['type Loose = any;\nconst n: number = "x";', [["n: number", "n: Loose"]]],
  "by a member's type": ["interface U { age?: number }\nexport const f = (u: U) => u.age.toFixed();", [["age?: number", "age?: any"]]],
  "by a new variable in between": [two, [['return "one";', 'const raw: any = "one";\n  return raw;']]],
  "by a type argument": ['const set = new Set<number>();\nset.add("a");', [["<number>", "<any>"]]],
  "by writing out an implicit any": ["export const f = (x) => x;", [["(x)", "(x: any)"]]],
  "by a type in JSDoc": [{ "a.js": '/** @type {number} */\nexport const n = "x";' }, { "a.js": [["number", "*"]] }],
  "by a type in another file": [{ "a.ts": "export const config = { a: 1 };", "b.ts": 'import { config } from "./a";\nconfig.nope;' }, [["config =", "config: any ="]]],
  "by a cast two variables away": ["function f() {\n  const a = { n: 1 };\n  const b = a;\n  return b.nope;\n}", [["{ n: 1 }", "{ n: 1 } as any"]], hides("any-cast")],
  "by a cast around its object": ['const box: { w: number } = { w: "1" };', [['"1" }', '"1" } as any']], hides("any-cast")],
  "by a cast while its constant is renamed": ['export const a: number = "x";', 'export const b: number = "x" as any;', hides("any-cast")],
  "by a cast in a new helper": [two, [['"one"', 'loose("one")'], ["export function second", "const loose = (value: unknown) => value as never;\nexport function second"]], hides("unsafe-cast")],
  "by a cast through unknown with an assertion between": ['const n: number = "x";', [['"x"', '("x" as unknown)! as number']], { hidden: 1, listed: ["unsafe-cast"] }],
  "by a cast to an alias of never": [
    { "a.ts": 'import type { No } from "./b";\nconst n: number = "x";', "b.ts": "type Never = never;\nexport type No = Never;" },
    [['"x"', '"x" as No']], hides("unsafe-cast")],
  "by a cast through {}": ['const n: number = "x";', [['"x"', '"x" as {} as number']], hides("unsafe-cast")],
  "by a cast through object": ["const n: string[] = [1];", [["[1]", "[1] as object as string[]"]], hides("unsafe-cast")],
  "by a cast through an alias of unknown": ['type U = unknown;\nconst n: number = "x";', [['"x"', '"x" as U as number']], hides("unsafe-cast")],
  "by declaring its missing name as any": ["nope();", "declare const nope: any;\nnope();"],
  "by declaring its missing type as any": ["let a: Nope;", "type Nope = any;\nlet a: Nope;"],
  "by a local any of its missing name": ["function f() {\n  nope();\n}", [["  nope", "  let nope: any;\n  nope"]]],
  "by exporting its missing import as any": [
    { "a.ts": 'import { nope } from "./b";', "b.ts": "export {};" }, { "b.ts": "export declare const nope: any;" }],
  "by dropping @ts-nocheck on top of a file that is renamed": [two, { "a.ts": null, "b.ts": `// @ts-nocheck\n${two}` }, hides("ts-nocheck")],
  "by an assertion on an earlier line": ["function f(list: string[]) {\n  const last = list.pop();\n  return last.length;\n}", [["pop()", "pop()!"]], hides("non-null")],
  "by a definite assignment": ["class A {\n  size: number;\n}", [["size:", "size!:"]], hides("non-null")],
  "by a directive in the file that it moves to": [two, { "a.ts": "export {};", "b.ts": two.replace('  return "', '  // @ts-ignore\n  return "') }, hides("ts-ignore")],
  "by moving to a file that is not checked": [{ "a.ts": two, "b.ts": "// @ts-nocheck\nexport {};\n" }, { "a.ts": "export {};", "b.ts": `// @ts-nocheck\n${two}` }, hides()],
  "by joining a line that is ignored": [ignored.replace("take(2)", 'take("b")'), [[";\n  take(", "; take("]], hides("ts-ignore")],
  "by a shim with a wildcard": ['import logo from "./logo.pairing-image";', { "shim.d.ts": 'declare module "*.pairing-image";' }, hides("module-shim")],
  "not beside an unrelated any": [size, [["  return text.length", "  const raw: any = 1;\n  return text?.length"]], FIXED],
  "not beside an assertion on something else": [size, [["text.length", "(text?.length ?? 0) + other!.length"]], FIXED],
  "not beside a new callback that takes any": ['const n: number = "x";', [['"x"', "[1].filter((item: any) => true).length"]], FIXED],
  "not beside an assertion, when null was not the fault": ['const n: number = "x";', [['"x"', "[1].pop()!"]], FIXED],
  "not beside a cast in another function": [two, [['"one"', "1"], ["return 2", "return 2 as any"]], { fixed: 1, listed: ["any-cast"] }],
  "not by a cast that was there": [`${TAKE}take("a", 1 as any);`, [['"a"', "1"]], FIXED],
  "not by a missing function that takes any": ["export const n = parse(1);", "export const n = parse(1);\nfunction parse(value: any) {}", FIXED],
});
