// Larger declarations, with choices in them, and code that sees one member, another, or the whole.
//
// A motif is a carrier of `carriers.mjs` with more:
//   «a ~ b»   a choice. The first is sound, and an edit picks another
//   $PAD      a long statement. A few make a file large enough to be checked in part
//   readers   probes of its own, which name it `@`
//   beside    files next to its own, by name
//   isGlobal  it is reached without an import

const PAD = `void "${"x".repeat(2200)}";`;
const CHOICE = /«(.*?)»/g;

/** `texts` with their choices made. `picks` maps the number of a choice to any integer; the default is 0. */
export function choose(texts, picks = {}) {
  let at = 0;
  const chosen = (_, all) => {
    const options = all.split(" ~ ");
    return options[(picks[at++] ?? 0) % options.length];
  };
  return texts.map((text) => text.replace(CHOICE, chosen).replaceAll("$PAD", PAD));
}

/** The number of options of each choice in `texts`. */
export const optionCounts = (texts) => [...texts.join("").matchAll(CHOICE)].map(([, all]) => all.split(" ~ ").length);

const taking = (type, result, body) => `export function $N(it: ${type}): ${result} { ${body} }`;

/** For a type whose members are `k`, `j`, `z` and `run`. */
const readersOf = (type) => [
  taking(type, "number", "return it.j;"),
  taking(type, "number", 'return it["j"];'),
  taking(type, "number", "return it.run(1);"),
  taking(type, "number", "const { j } = it; return j;"),
  taking(type, "number", "const { k, ...rest } = it; void k; return rest.j;"),
  taking(type, "number", "return { ...it }.j;"),
  taking(type, "number", 'const key = "j"; return it[key];'),
  taking(type, "void", "it.j = 2;"),
  taking(type, "void", "void it.k;"),
  taking(type, "{ j: number }", "return it;"),
  taking(type, "{ z?: 0; k: unknown }", "return it;"),
  taking(type, "number", "return (<X,>(from: { j: X }) => from.j)(it);"),
  taking(type, "number[]", "return [it].map((each) => each.j);"),
  taking(`${type} | { only: 1 }`, "number", 'return "only" in it ? it.only : it.j;'),
  taking(`${type} | { tag: "other" }`, "unknown", 'return it.tag === "own" ? it.k : 0;'),
  taking(`Partial<${type}>`, "number | undefined", "return it.j;"),
  taking(`${type} & { tag: "own" }`, "unknown", "return it.k;"),
  `export async function $N(it: ${type}): Promise<unknown> { return (await it).k; }`,
  `export const $N: ${type}["j"] = 1;`,
  `export const $N: keyof ${type} = "j";`,
  `// @ts-expect-error\nexport const $N: keyof ${type} = "added";`,
  `export const $N: ${type} = { k: null!, j: 1, tag: "own", run: (x: number) => x };`,
  `export const $N: Pick<${type}, "run"> = { run: (x: 1) => x };`,
  `type Base_$N = ${type};\nexport interface $N extends Base_$N { j: 1; added: 1 }`,
];

const SIGNATURES = [
  "  k: $T;",
  "  «j: number ~ j: string ~ j?: number ~ readonly j: number ~ j(): number ~ get j(): number ~ renamed: number»;",
  '  tag: «"own" ~ "other" ~ string»;',
  "  «run(x: number): number ~ run: (x: number) => number ~ run(x: string): number ~ run(x: number): string ~ run?(x: number): number»;",
  "  «z?: 0 ~ z?: 1 ~ z: 0 ~ added: string ~ only: string ~ then(done: (value: 0) => void): void ~ [key: string]: unknown ~ (): void»;",
].join("\n");

const CLASS_READERS = [
  ...readersOf("@"),
  "export const $N: number = new @().j;",
  "export const $N: number = new @().inferred();",
  "export const $N: number = new @().chained();",
  "export const $N: number = new @().got;",
  "export const $N: number = new @().late;",
  "export const $N: number = new @().arrow();",
  'export const $N: number = new @()["secret"];',
  "export const $N: number = @.shared;",
  "export const $N: number = @.make().j;",
  "export function $N(it: unknown): number { return it instanceof @ ? it.j : 0; }",
  "export class $N extends @ { j = 2; added = 1; }",
  "export class $N extends @ { constructor() { super(1); } own(): number { return this.j + super.run(1); } }",
];

const classWith = (pad) =>
  [
    "export «class ~ class ~ abstract class» $N {",
    "  k = $E;",
    '  «j = 1 ~ j = 2 ~ j = "" ~ j: number = "" ~ readonly j = 1 ~ private j = 1 ~ j?: number ~ j: number ~ static j = 1 ~ j = this.k»;',
    '  tag = «"own" as const ~ "own" ~ "other" as const»;',
    "  late;",
    "  sure: number;",
    '  private secret = «1 ~ 2 ~ ""»;',
    '  static shared = «1 ~ 2 ~ ""»;',
    "  «z?: 0 ~ z?: 1 ~ added = String() ~ private added = 1 ~ #added = 1 ~ then(done: (value: 0) => void): void { done(0); }»;",
    `  «constructor(size?: number) ~ constructor(size: number) ~ constructor(size?: string) ~ private constructor(size?: number) ~ constructor(public size?: number)» { ${pad} void size; this.late = «1 ~ 2 ~ "" ~ this.j»; «this.sure = 1; ~ this.sure = 2; ~ void 0; ~ if (size) this.sure = 1;» }`,
    `  run(x: «number ~ number ~ string»): number { ${pad} return «x ~ x + 1 ~ "" ~ this.j ~ 1 ~ this.missing»; }`,
    `  inferred() { ${pad} return «1 ~ 2 ~ "" ~ this.j ~ this.k ~ this.chained()»; }`,
    "  chained() { return this.inferred(); }",
    `  get got() { return «this.j ~ 1 ~ "" ~ this.late»; }`,
    "  «set got(value) { this.j = value; } ~ set got(value: string) { void value; } ~ ; ~ set got(value) { void value; }»",
    `  arrow = () => { ${pad} return «this.run(1) ~ this.run(2) ~ "" ~ this.inferred()»; };`,
    `  typed = (): number => { ${pad} return «this.j ~ 1 ~ ""»; };`,
    `  reads(): number { ${pad} «return this.secret; ~ return 1; ~ const spare = 1; return this.secret; ~ return this.helper();» }`,
    `  private helper(«): number { ~ spare?: 0): number { ~ ) {» ${pad} return this.sure; }`,
    `  calls(): number { «return this.helper() + this.chained(); ~ return 0; ~ return this.got;» }`,
    `  old(): void { ${pad} const wrong: «number ~ string ~ string» = this.j; void wrong; }`,
    "  expected(): void {",
    "    «// @ts-expect-error ~ // @ts-ignore ~ // note»",
    `    const wrong: «string ~ number» = this.j; void wrong; ${pad}`,
    "  }",
    "  static make() { return new $N(); }",
    "}",
  ].join("\n");

const globalReaders = [
  "export const $N: number = @_count;",
  "export const $N: number = globalThis.@_count;",
  "export const $N: number = window.@_count;",
  "export const $N: number = @_call(1);",
  "export const $N = @_call(1);\nexport const of_$N: number = $N;",
  'export const $N: keyof typeof globalThis = "@_count";',
  "export function $N(): void { @_count = 2; }",
  "// @ts-expect-error\nexport const $N = @_added;",
];

/** The statements of a script or of `declare global`. */
const globalsWith = (declare) =>
  [
    `${declare}«var $N_count: number ~ var $N_count: string ~ let $N_count: number ~ const $N_count: number ~ var $N_added: number»;`,
    `${declare}function $N_call(«x: number): number ~ x: string): number ~ x: number): string ~ x: number, y?: 0): number»;`,
  ].join("\n");

const windowReaders = [
  "export const $N: number = window.@_size;",
  'export const $N: number = window["@_size"];',
  "export const $N: string = window.name;",
  "export const $N: { @_size: number } = window;",
  'export const $N: keyof Window = "@_size";',
  "const { @_size: of_$N } = window;\nexport const $N: number = of_$N;",
  "export function $N(it: Partial<Window>): number | undefined { return it.@_size; }",
];

/** An inferred result that the functions within its body can change, by what they assign and by what they return. */
const CLOSURES = [
  "export function $N(«given: number | null ~ given: number | null, reset = (): void => { given = null; }») {",
  "  «let ~ const ~ var» own = [given][0];",
  "  let later: number;",
  "  function first(«) ~ own?: unknown) ~ given?: unknown)»: void { $PAD «later = 1; ~ later = 1; own = null; ~ later = 1; given = null; ~ later += 1; ~ (later as number) = 1;» }",
  "  const second = (): number => { $PAD $PAD «void 0; ~ own = null; ~ (own as unknown) = null; ~ let own; own = null; ~ { let own; void own; } [own] = [null]; ~ given!++;» return «1 ~ '' ~ later»; };",
  "  const third = () => { $PAD $PAD if (own) { «return; ~ return 1; ~ throw 0;» } «void 0; ~ ({ own } = { own: null }); ~ for (given of [null]);» };",
  "  type Taker = («own: unknown ~ other: unknown») => void;",
  "  if (own === null || given === null) throw 0;",
  '  kit.it("narrowed", () => { $PAD $PAD void [own.toFixed(), given.toFixed(), later.toFixed()]; });',
  '  kit.it("assigns", () => { $PAD «void 0; ~ own = null; ~ given ??= 1; ~ kit.it("deep", () => { $PAD own = null; });» });',
  "  return { k: $E, own: () => own, given: () => given, first: first as Taker, second, third };",
  "}",
].join("\n");

/** Results that follow from the form of the `return` statements, and others that nearly do. */
const PLAIN_RESULTS = [
  "export class $N {",
  "  k = $E;",
  "  test(size: number | string) { $PAD $PAD if (size === 1) «return true; ~ return false; ~ return; ~ return null; ~ return 1; ~ throw 0;» «void 0; ~ size.absent; ~ void this.k;» «return false; ~ return true; ~ void 0; ~ return; ~ return size ? true : false;» }",
  "  handle = «(on?: 1) ~ async (on?: 1)» => { $PAD $PAD if (on) «return; ~ return null; ~ void 0;» if (this.k) return «true ~ false ~ (true) ~ on ? null : true»; «void 0; ~ throw 0; ~ return true;» };",
  "  held = (<const R,>(task: () => R) => task())(() => { $PAD $PAD if (Number()) return «true ~ false ~ null»; «return null; ~ return; ~ return true;» });",
  "  first(on = 1) { $PAD $PAD switch (typeof «on ~ this.second()») { case 'string': return; «void 0; ~ default:» } }",
  "  second(on = 1) { $PAD $PAD switch (typeof «on ~ this.first() ~ this.handle()») { case 'string': return; } }",
  "  sure<X>(value: X): asserts value is NonNullable<X> { void value; }",
  "  third() { $PAD $PAD «this.sure(this.fourth()); ~ this.maybe(1); ~ void 0;» }",
  "  fourth() { $PAD $PAD this.sure(«1 ~ this.third() ~ this.handle()»); }",
  "  maybe(on: number) { return «String(on) ~ this.third() ~ this.fourth()» === undefined; }",
  "  reads(): void { «void 0; ~ let own = this.held; own = false; ~ const own: boolean = this.test(1); void own; ~ const own: true | undefined = this.handle(); void own;» }",
  "}",
].join("\n");

/** Arrows with no `return`, whose result is `void` or `never` by what they call, and code that takes that result. */
const NO_RETURN = [
  "declare function end_$N(): «void ~ never»;",
  "declare const demand_$N: { (value: false): never; (value: unknown): void };",
  "let held_$N: number | null = [1][0] ?? null;",
  "const free_$N = () => { $PAD $PAD «end_$N(); ~ throw 0; ~ if (Number()) end_$N(); ~ held_$N = null; ~ return;» };",
  "export class $N {",
  "  k = $E;",
  "  stop(): «void ~ never» { throw 0; }",
  "  sure<X>(value: X): asserts value is NonNullable<X> { void value; }",
  "  plain = «() ~ async ()» => { $PAD $PAD «this.stop(); ~ demand_$N(false); ~ demand_$N(1); ~ free_$N(); ~ this.absent; ~ this.sure(this.other());» };",
  "  other = () => { $PAD $PAD this.sure(«1 ~ this.plain() ~ this.looks()»); };",
  "  looks() { $PAD this.sure(«1 ~ this.other()»); }",
  "  reads(): unknown { «void 0; ~ const own: number = this.plain(); void own; ~ const own: never = free_$N(); void own; ~ this.other()!.absent;» if (held_$N === null) return; return () => «held_$N ~ held_$N.toFixed()»; }",
  "}",
].join("\n");

/** Functions that the checker tries as predicates, and their callers in another file, to which they can lead back. */
const PREDICATES = [
  'import { byCondition, byMethod, byStatement } from "./$N.callers.js";',
  "export function test(size: unknown) { return String(«size ~ byStatement() ~ byCondition() ~ 1») === undefined; }",
  "export class Box { test(size: unknown) { «void 0; ~ if (size) return false;» return String(«size ~ byMethod(this)») === undefined; } }",
].join("\n");
const CALLERS = [
  'import { type Box, test as renamed } from "./$N.predicates.js";',
  "export function byStatement() { $PAD $PAD «renamed(1); ~ void renamed;» }",
  "export function byCondition(size?: string) { $PAD $PAD if (renamed(size)) return size; return null; }",
  "export function byMethod(box: Box) { $PAD $PAD box.test(1); }",
].join("\n");

/** So many names change at once that each goes only to the importers that take it. */
const SIZES = Array.from({ length: 12 }, (_, at) => `size${at}`);
const BARREL = {
  "$N.sizes.ts": [
    "type Size = «number ~ string ~ 1»;",
    ...SIZES.map((name) => `export declare const ${name}: Size;`),
    "type Taker = (this: { size11: number }) => void;",
    "declare const take: Taker;",
    "export const needs = «take ~ (() => {}) as Taker ~ () => {}»;",
  ].join("\n"),
  "$N.barrel.ts": 'export * from "./$N.sizes.js";\nexport * as again from "./$N.sizes.js";',
  "$N.takers.ts": [
    'import * as all from "./$N.barrel.js";',
    "export function first(): number { $PAD $PAD return «all.size10 ~ all.again.size9 ~ all['size8'] ~ { ...all }.size7»; }",
    "export function second(): void { $PAD $PAD «all.needs(); ~ void 0; ~ const own: { size6: number } = all; void own;» }",
  ].join("\n"),
};

/** Whether a JSDoc comment counts depends on its place, and a directive can hide the error about a circle. */
const DOCUMENTED = {
  "$N.documented.js": [
    'import { all } from "./$N.reading.js";',
    "«/** @returns {string} */ ~ /** @returns {number} */ ~ /** @returns {string} */ /** Makes one. */ ~ void 0; /** @returns {string} */»",
    'export function make() { return JSON.parse(""); }',
    "export function hold() {",
    "«/** @type {string} */ ~ /** @type {string} */ /** Held. */ ~ /** @type {number} */»",
    'const held = JSON.parse(""); return held; }',
    "«// @ts-ignore ~ // None.»",
    'export function load() { return «JSON.parse("") ~ all()»; }',
  ].join("\n"),
  "$N.reading.js": [
    'import { hold, load, make } from "./$N.documented.js";',
    "export function all() { return [load()]; }",
    "export function read() { $PAD $PAD $PAD make().toFixed(); hold().toFixed(); all().toFixed(); }",
  ].join("\n"),
};

/** Bodies that need a JSX factory, a JSX runtime or a helper, each of which can be missing. */
const implied = (name) => [
  `export function ${name}(all: { size?: 0 }): void {`,
  "  «// note ~ // @ts-ignore ~ // note»",
  "  «void all; ~ void <b />; ~ void <></>; ~ { const { ...rest } = all; void rest; } ~ all.absent;»",
  "  $PAD $PAD «void 0; ~ void <b />; ~ void <></>;»",
  "}",
];
const IMPLIED = [
  "«/** @jsx h */ ~ /** @jsx h */ /** @jsxFrag Absent */ ~ /** @jsxImportSource absent */ ~ /** @jsx absent */»",
  "declare function h(...all: unknown[]): unknown;",
  "declare namespace h.JSX { interface Element {} interface IntrinsicElements { b: {} } }",
  ...["first", "second", "third"].flatMap(implied),
  "export class Box {",
  "  show = (): void => { $PAD «void h; ~ void <b />;» };",
  "  constructor() { $PAD «void 0; ~ const h = 1; void h; ~ function h() {} h();» }",
  "}",
].join("\n");

export const MOTIFS = [
  {
    code: NO_RETURN,
    access: "new @().k",
    readers: ["export const $N: void = new @().plain();", "export function $N(): number { return new @().plain(); }"],
  },
  {
    code: PLAIN_RESULTS,
    access: "new @().k",
    readers: [
      "export const $N: boolean = new @().test(1);",
      "export const $N: true | undefined = new @().handle();",
      "export const $N: true | null = new @().held;",
      "export function $N(it: number | string): number { return new @().test(it) ? it : 0; }",
    ],
  },
  {
    code: "export const $N = $E;",
    beside: { "$N.implied.tsx": IMPLIED },
    access: "@",
    readers: ["export const $N: number = @;"],
  },
  {
    code: "export const $N = $E;",
    beside: { "$N.predicates.ts": PREDICATES, "$N.callers.ts": CALLERS },
    access: "@",
    readers: ["export const $N: number = @;"],
  },
  ...[BARREL, DOCUMENTED].map((beside) => ({
    code: "export const $N = $E;",
    beside,
    access: "@",
    readers: ["export const $N: number = @;"],
  })),
  {
    code: CLOSURES,
    access: "@(1).k",
    readers: [
      "export const $N: number = @(1).own();",
      "export const $N: number = @(1).given();",
      "export const $N: number = @(1).second();",
      "export const $N: void = @(1).third();",
    ],
  },
  {
    code: [
      "export class $N {",
      "  k = $E;",
      "  «moved?: (size: number) => void ~ moved?: (other: number) => void»;",
      "  grow(size: number | null) { $PAD «size = 1; ~ void 0; ~ size = null;» return size; }",
      "  watch(size: number | null) { if (size === null) throw 0; const stop = (): void => { $PAD $PAD «void 0; ~ size = null;» }; return { stop, get: () => size }; }",
      "  reset(«size: number ~ other: number»): void { $PAD $PAD «size = 0; ~ $N_count = 0; ~ void 0;» }",
      "  start(): void { $PAD $PAD «$N_count = 1; ~ $N_count++; ~ ($N_count as number) = 1; ~ let $N_count; $N_count = 1;» }",
      "  read(): number { $PAD $PAD return $N_count; }",
      "}",
      "let $N_count: number;",
    ].join("\n"),
    access: "new @().k",
    readers: ["export const $N: number = new @().grow(1);", "export const $N: number = new @().watch(1).get();"],
  },
  {
    code: [
      '«import * as of_$N from "absent-package"; ~ import * as of_$N from "./$N.near.js"; ~ import * as of_$N from "./$N.absent.js";»',
      'import * as near_$N from "./$N.near.js";',
      'import { «gone ~ size» as gone_$N } from "./$N.near.js";',
      "export const $N = { k: $E, of_$N, gone_$N };",
      "export const old_$N = [near_$N.missing, «near_$N.size ~ near_$N.sized»];",
      "export const unquoted_$N: string = 1;",
    ].join("\n"),
    beside: {
      "$N.near.ts":
        "export const «size ~ sizes ~ gone ~ missing ~ missin» = 1;\n«void 0; ~ export default 1; ~ const gone = 1; void gone;»",
    },
    access: "@.k",
    readers: ["export const $N: number = @.k;"],
  },
  {
    code: [
      "export const $N = $E;",
      "export function $N_opens(): void { $PAD «const ~ using ~ let» held = «null ~ 1»; void held; }",
      "export async function $N_waits(): Promise<void> { $PAD $PAD «const ~ await using» held = null; void held; }",
    ].join("\n"),
    beside: {
      "$N.pragmas.ts":
        '«// note ~ // @ts-nocheck ~ // @TS-NOCHECK ~ /* @ts-nocheck */»\nexport const first: «number ~ string» = 1;\nexport function old(): number { $PAD $PAD $PAD return ""; }',
    },
    access: "@",
    readers: ["export const $N: number = @;"],
  },
  { code: `export interface $N {\n${SIGNATURES}\n}`, access: 'type @["k"]', readers: readersOf("@") },
  { code: `export type $N = {\n${SIGNATURES}\n};`, access: 'type @["k"]', readers: readersOf("@") },
  {
    code: `interface Base_$N {\n${SIGNATURES}\n}\nexport interface $N «extends Base_$N ~ extends Partial<Base_$N> ~ » { own?: 0 }`,
    access: 'type @["k"]',
    readers: readersOf("@"),
  },
  { code: classWith(""), access: "new @().k", readers: CLASS_READERS },
  { code: classWith("$PAD"), access: "new @().k", readers: CLASS_READERS },
  {
    code: [
      "export const $N = {",
      "  k: $E,",
      '  «j: 1 ~ j: 2 ~ j: "" ~ get j() { return 1; } ~ renamed: 1»,',
      '  tag: «"own" as const ~ "own"»,',
      '  run(x: number)«: number ~ » { $PAD $PAD return «x ~ this.j ~ ""»; },',
      '  other: ()«: number ~ » => { $PAD $PAD return «1 ~ 2 ~ ""»; },',
      "};",
    ].join("\n"),
    access: "@.k",
    readers: readersOf("(typeof @)"),
  },
  {
    code: [
      "export «enum ~ const enum ~ declare enum» $N { «A, B ~ B, A ~ A = 1, B ~ A, B, C ~ A = 'a', B = 'b' ~ A = Number(), B = 1» }",
      "export type $N_payload = $T;\nexport namespace $N { export type K = $N_payload; }",
    ].join("\n"),
    access: "type @.K",
    readers: [
      "export const $N: @.A = 0;",
      "export const $N: number = @.B;",
      "export function $N(it: @): number { switch (it) { case @.A: return 1; case @.B: return 2; } }",
    ],
  },
  {
    code: 'import data_$N from "./$N.data.json" with { type: "json" };\nexport const $N = { k: $E, ...data_$N };',
    beside: { "$N.data.json": '{ «"j": 1 ~ "j": 2 ~ "j": "" ~ "j": null ~ "renamed": 1», "rows": [«1 ~ 1, "" ~ »] }' },
    access: "@.k",
    readers: ["export const $N: number = @.j;", "export const $N: number[] = @.rows;", "export const $N = @.rows;"],
  },
  {
    isGlobal: true,
    code: `declare global {\ninterface $N {\n${SIGNATURES}\n}\n}`,
    access: 'type $N["k"]',
    readers: readersOf("@"),
  },
  {
    isGlobal: true,
    code: "declare global {\ninterface Window {\n  $N: $T;\n  «$N_size: number ~ $N_size: string ~ $N_size?: number ~ $N_other: number ~ name: number»;\n}\n}",
    access: "window.$N",
    readers: windowReaders,
  },
  {
    isGlobal: true,
    code: `declare global {\nvar $N: $T;\n${globalsWith("")}\n}`,
    access: "$N",
    readers: globalReaders,
  },
  {
    isGlobal: true,
    code: "declare global { var $N: $T }",
    beside: {
      "$N.script.d.ts": `${globalsWith("declare ")}\ninterface Window { $N_size: «number ~ string» }\ninterface $N {\n${SIGNATURES.replace("$T", "0")}\n}`,
    },
    access: "$N",
    readers: [...globalReaders, ...windowReaders, ...readersOf("@").slice(0, 10)],
  },
  {
    isGlobal: true,
    code: "declare global { var $N: $T }",
    beside: {
      "$N.script.ts": [
        '«var $N_count = 1 ~ var $N_count = 2 ~ var $N_count = "" ~ let $N_count = 1 ~ const $N_count = 1 ~ var $N_count = $N»;',
        'function $N_call(x: number)«: number ~  ~ » { $PAD $PAD $PAD return «x ~ x + 1 ~ "" ~ $N_count»; }',
        "«void 0; ~ var $N_added = 1; ~ export {};»",
      ].join("\n"),
    },
    access: "$N",
    readers: globalReaders,
  },
];

/** A probe in the shape of a large test file. */
export const SUITE = [
  'kit.describe("$N", () => {',
  '  «const shared = 1; ~ const shared = ""; ~ let shared = 1; ~ const shared = $E; ~ const early = $E; const shared = [early][0]; ~ const early = $E; let shared = early;»',
  "  let later«: number | undefined ~  ~ : string | undefined»;",
  '  function helper(x: number)«: number ~ » { $PAD return «x ~ "" ~ 1»; }',
  '  kit.it("payload", () => { $PAD const own: number = $E; return own; });',
  '  kit.it("shared", («) ~ context) ~ { size })» => { $PAD const own: number = «shared ~ 1 ~ helper(1)»; return own; });',
  '  kit.it("assigns", () => { $PAD «later = 1; ~ later = ""; ~ void 0; ~ const spare = 1;» });',
  '  kit.it("listed", () => { $PAD «void 0; ~ later = 2; ~ const own: string = shared; void own;» }, [«shared ~ later ~ absent»]);',
  '  kit.describe("nested", () => {',
  '    kit.it("old", () => { $PAD const own: «number ~ string ~ string» = helper(«1 ~ 1 ~ ""»); return own; });',
  '    kit.it("reads", «() ~ async ()» => { $PAD «return later; ~ return later?.toFixed(); ~ await 0; ~ return shared;» });',
  '    kit.it("expected", (context) => {',
  "      «// @ts-expect-error ~ // @ts-ignore ~ // note»",
  "      const own: «string ~ number» = «context.size ~ $E ~ shared»; $PAD return [own, context];",
  "    });",
  "  });",
  "  «void 0; ~ return; ~ function Number(): void {} ~ type Spare = 0;»",
  "});",
].join("\n");

/** A probe whose names and private members are used, or only seem to be, in bodies that can be blanked. */
export const USES = [
  "«let ~ let ~ var» $N_value«: unknown ~ : unknown ~ : any» = $E;",
  "interface $N_Shape { size: number }",
  "«// note ~ // @ts-ignore»",
  "/**",
  " * Größer 🎉, «see ~ see {@link $N_Shape} ~ see {@link $N_value}».",
  " */",
  "function $N_call(): void { «void 0; ~ $N_call();» $PAD }",
  "export function $N_idle(): void { $PAD «void $N_value; ~ $N_value = 1; ~ void { $N_value: 1 }; ~ const $N_value = 1; void $N_value; ~ void { $N_value }; ~ [$N_value] = [1]; ~ let seen: typeof $N_value; void seen!;» }",
  "export function $N_typed(): void { $PAD «void (0 as unknown as $N_Shape); ~ void 0; ~ type $N_Shape = 0; void (0 as $N_Shape);» «$N_call(); ~ void 0;» }",
  "export function $N_busy(): void { «void $N_value; ~ void 0; ~ $N_value = 2;» «void (0 as unknown as $N_Shape); ~ void 0;» «$N_call(); ~ void 0;» $PAD }",
  "export function $N_expects(): void {",
  "  «// @ts-expect-error ~ // note»",
  "  const first = 1, «second = 2 ~ second: string = 2»;",
  '  kit.it("first", () => { $PAD «void first; ~ void 0;» });',
  '  kit.it("second", () => { $PAD «void 0; ~ void second;» });',
  "}",
  "export class $N {",
  "  «private ~ private ~ private static» soft = 1;",
  "  #hard = 1;",
  "  own = («given: number ~ given?: number ~ »): unknown => { $PAD «void 0; ~ { const given = 1; void given; }» return given; };",
  "  constructor(«private ~ public» given: number) { $PAD «void 0; ~ void given;» }",
  '  idle(): void { $PAD «void this.soft; ~ this.soft = 2; ~ void 0; ~ void this["soft"];» «void this.#hard; ~ this.#hard = 2; ~ void 0;» «void this.given; ~ void 0;» }',
  "  busy(): void { «void this.soft; ~ void 0; ~ this.soft++;» «void this.#hard; ~ void 0;» «void this.given; ~ void 0;» $PAD }",
  "}",
].join("\n");
