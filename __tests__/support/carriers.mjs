// The ways in which syntax carries a type out of a file.
//
// A carrier is [code, access]. The code exports `$N`, and takes its payload from the expression `$E` or the type `$T`.
// The access gets the payload back, from `@`, which stands for `$N` as another file names it. One that starts with
// `type ` is a type. Each line of code is a whole statement, so that lines can be dropped or swapped.

const values = [
  ["export const $N = $E;", "@"],
  ["export let $N = $E;", "@"],
  ["export var $N = ($E);", "@"],
  ["export const $N: $T = $E;", "@"],
  ["export declare const $N: $T;", "@"],
  ["export const $N = { k: $E };", "@.k"],
  ["const k_$N = $E;\nexport const $N = { k_$N };", "@.k_$N"],
  ["export const $N = { ...{ k: $E }, z: 0 };", "@.k"],
  ['const key_$N = "k";\nexport const $N = { [key_$N]: $E };', "@.k"],
  ["export const $N = { get k() { return $E; } };", "@.k"],
  ["export const $N = { k() { return this.j; }, j: $E };", "@.k()"],
  ["export const $N = [$E];", "@[0]"],
  ["export const $N = [...[$E]];", "@[0]"],
  ["export const $N = [$E, true] as const;", "@[0]"],
  ["export const { k: $N } = { k: $E };", "@"],
  ["export const [, $N] = [false, $E] as const;", "@"],
  ["export const { k: $N = $E } = {} as { k?: undefined };", "@"],
  ["export const { z: z_$N, ...$N } = { k: $E, z: 0 };", "@.k"],
  ["export const $N = Math.random() > 0.5 ? $E : $E;", "@"],
  ["export const $N = $E || $E;", "@"],
  ["export const $N = (Math.random(), $E);", "@"],
  ["export const $N = $E + 1;", "@"],
  ["export const $N = [$E].pop()!;", "@"],
  ["export const $N = [{ k: $E }].pop()?.k ?? 0;", "@"],
  ["export const $N = { k: $E } satisfies object;", "@.k"],
  ["export const $N = null as unknown as $T;", "@"],
  ["export const $N = <$T>(null as unknown);", "@"],
  ["export const $N = new Set([$E]);", "[...@][0]"],
  ["export const $N = await Promise.resolve($E);", "@"],
  ["const tag_$N = <X>(_: TemplateStringsArray, x: X): X => x;\nexport const $N = tag_$N`a${$E}`;", "@"],
  ["const id_$N = <X>(x: X): X => x;\nexport const $N = id_$N<$T>;", "@(null!)"],
  ["export const $N = (() => { return $E; })();", "@"],
  ["export const $N = (function (): $T { return $E; })();", "@"],
  ["const own_$N = $E;\nexport { own_$N as $N };", "@"],
  ["export declare const $N: { readonly k: unique symbol; j: $T };", "@.j"],
];

const functions = [
  ["export function $N() { return $E; }", "@()"],
  ["export function $N(): $T { return $E; }", "@()"],
  ["export const $N = () => $E;", "@()"],
  ["export const $N = (): $T => { return $E; };", "@()"],
  ["export const $N: () => $T = () => $E;", "@()"],
  ["export const $N = function () { return $E; };", "@()"],
  ["export function $N(x = $E) { return x; }", "@()"],
  ["export function $N(x = $E): void { void x; }", "type NonNullable<Parameters<typeof @>[0]>"],
  [
    "export function $N({ k = $E } = {}): void { void k; }",
    'type NonNullable<NonNullable<Parameters<typeof @>[0]>["k"]>',
  ],
  ["export function $N(...all: $T[]): void { void all; }", "type Parameters<typeof @>[0]"],
  ["export function $N<X = $T>(x?: X): { k: X } { return { k: x! }; }", "@().k"],
  ["export function $N<X extends $T>(x: X): X { return x; }", "type Parameters<typeof @>[0]"],
  ["export function $N(this: { k: $T }): void {}", 'type ThisParameterType<typeof @>["k"]'],
  ["export function $N(): $T; export function $N(x: true): true; export function $N(x?: unknown) { return x; }", "@()"],
  ["export async function $N() { return $E; }", "type Awaited<ReturnType<typeof @>>"],
  ["export function* $N() { yield $E; }", "[...@()][0]"],
  ["export function $N(x: unknown): x is $T { return !!x; }", "([] as unknown[]).filter(@)[0]"],
  [
    "export function $N(x: unknown): asserts x is $T { void x; }",
    "type typeof @ extends (x: unknown) => asserts x is infer R ? R : never",
  ],
  ["function inner_$N() { return $E; }\nexport function $N() { return inner_$N(); }", "@()"],
  ["export function $N() { const inner = (): $T => $E; return inner(); }", "@()"],
  ["export function $N() { let x; x = $E; return x; }", "@()"],
  ["export function $N() { const all = []; all.push($E); return all; }", "@()[0]"],
  ["export function $N() { for (const x of [$E]) return x; throw 0; }", "@()"],
  ["export function $N() { for (const k in { a: 1 }) { if (k) continue; return $E; } throw 0; }", "@()"],
  ["export function $N() { out: for (let i = 0; i < 2; i++) { do { break out; } while (--i); } return $E; }", "@()"],
  ["export function $N() { while (Math.random()) { debugger; } try { return $E; } catch (e) { throw e; } }", "@()"],
  ["export function $N(n = 0) { switch (n) { case 0: return $E; default: throw 0; } }", "@()"],
  ["export function $N() { class Local { k = $E; } return new Local(); }", "@().k"],
  ["export function $N(): void {}\n$N.k = $E;", "@.k"],
  ["export const $N = (): void => {};\n$N.k = $E;", "@.k"],
  ["export function $N(): void {}\nexport namespace $N { export const k = $E; }", "@.k"],
];

const classes = [
  ["export class $N { k = $E; }", "new @().k"],
  ["export class $N { k: $T = $E; }", "new @().k"],
  ["export class $N { k; constructor() { this.k = $E; } }", "new @().k"],
  ["export class $N { constructor(public k = $E) {} }", "new @().k"],
  ["export class $N { constructor(private k = $E) {} }", 'new @()["k"]'],
  ["export class $N { private k = $E; }", 'new @()["k"]'],
  ["export class $N { private k() { return $E; } }", 'new @()["k"]()'],
  ["export class $N { protected k: $T = $E; }", 'new @()["k"]'],
  ["export class $N { #k = $E; get k() { return this.#k; } }", "new @().k"],
  ["export class $N { set k(x: $T) { void x; } ; }", "new @().k"],
  ["export class $N { accessor k = $E; }", "new @().k"],
  ["export class $N { k() { return $E; } }", "new @().k()"],
  ["export class $N { k(): $T { return $E; } self(): this { return this; } }", "new @().self().k()"],
  ["export class $N { static k = $E; }", "@.k"],
  ["export class $N { static k; static { this.k = $E; } }", "@.k"],
  ["export class $N { [key: string]: $T; }", 'new @()["k"]'],
  [
    "class Base_$N { k() { return $E; } }\nexport class $N extends Base_$N { j() { return super.k(); } }",
    "new @().j()",
  ],
  ["export class $N extends Array<$T> {}", "new @()[0]"],
  ["const mix_$N = <X>(x: X) => class { k = x; };\nexport class $N extends mix_$N($E) {}", "new @().k"],
  ["export const $N = class { k = $E; };", "new @().k"],
  ["export abstract class $N { abstract k: $T; }", 'type @["k"]'],
  ["export class $N {}\nexport interface $N { k: $T }", "new @().k"],
  ["const mark_$N = (..._: unknown[]): void => {};\n@mark_$N export class $N { k = $E; }", "new @().k"],
];

const types = [
  ["export type $N = $T;", "type @"],
  ["type Own_$N = $T;\nexport type $N = (Own_$N);", "type @"],
  ["type Own_$N = $T;\nexport type { Own_$N as $N };", "type @"],
  ["export interface $N { k: $T }", 'type @["k"]'],
  ["export interface $N { z?: 0 }\nexport interface $N { k(): $T }", 'type ReturnType<@["k"]>'],
  ["interface Base_$N<X> { k: X }\nexport interface $N extends Base_$N<$T> {}", 'type @["k"]'],
  ["export interface $N { (): $T }", "type ReturnType<@>"],
  ["export interface $N { new (): { k: $T } }", 'type InstanceType<@>["k"]'],
  ["export type $N = new () => { k: $T };", 'type InstanceType<@>["k"]'],
  ["export type $N<X = $T> = X;", "type @"],
  ['export type $N = { k: $T }["k"];', "type @"],
  ["export type $N = $T | undefined;", "type NonNullable<@>"],
  ["export type $N = { k: $T } & { z: 0 };", 'type @["k"]'],
  ["export type $N = readonly [first: $T, second?: 0];", "type @[0]"],
  ["export type $N = [0?, ...$T[]];", "type @[1]"],
  ['export type $N = { [K in "k"]: $T };', 'type @["k"]'],
  ["export type $N = [$T] extends [infer X] ? X : never;", "type @"],
  ['export type $N = `is ${$T extends number ? "n" : "s"} so ${1}`;', 'type @ extends "is n so 1" ? number : string'],
  ["export type $N = keyof Record<$T extends number ? number : symbol, 0>;", "type @"],
  ["export type $N = $T;\nexport const $N = 0;", "type @"],
];

const namespaces = [
  ["export namespace $N { export const k = $E; }", "@.k"],
  ["export namespace $N.a.b.c { export type K = $T; }", "type @.a.b.c.K"],
  ["export declare namespace $N { const k: $T; }", "@.k"],
  ["export namespace $N { const own = $E; export function k() { return own; } }", "@.k()"],
  ["namespace Own_$N { export const k = $E; }\nexport import $N = Own_$N.k;", "@"],
  ["export enum $N { A }\nexport namespace $N { export const k = $E; }", "@.k"],
];

const flow = [
  ["let own_$N;\nown_$N = $E;\nexport const $N = own_$N;", "@"],
  ["let own_$N: number | string | null = null;\nown_$N = $E;\nexport const $N = own_$N;", "@"],
  ["const own_$N: number | string = $E;\nexport const $N = own_$N;", "@"],
  ["const own_$N: number | string = $E;\nexport type $N = typeof own_$N;", "type @"],
  ["let own_$N: number | string | null = null;\nown_$N = $E;\nexport const $N = null! as typeof own_$N;", "@"],
  ["const own_$N = [];\nown_$N.push($E);\nexport const $N = own_$N[0];", "@"],
  ["let own_$N: number | string | null = null;\n({ k: own_$N } = { k: $E });\nexport const $N = own_$N;", "@"],
  ["let own_$N: number | string | null = null;\n(() => { own_$N = $E; })();\nexport const $N = own_$N;", "@"],
  [
    "declare const own_$N: unknown;\ndeclare function is_$N(x: unknown): x is $T;\nif (!is_$N(own_$N)) throw 0;\nexport const $N = own_$N;",
    "@",
  ],
  [
    "declare const own_$N: unknown;\ndeclare function is_$N(x: unknown): asserts x is $T;\nis_$N(own_$N);\nexport const $N = own_$N;",
    "@",
  ],
  [
    "declare const own_$N: unknown;\ndeclare function is_$N(x: unknown): x is $T;\nconst ok_$N = is_$N(own_$N);\nif (!ok_$N) throw 0;\nexport const $N = own_$N;",
    "@",
  ],
  [
    'declare const own_$N: $T | boolean;\nif (typeof own_$N === "boolean") throw 0;\nexport const $N = () => own_$N;',
    "@()",
  ],
  ["if (Math.random()) { var own_$N = $E; }\nexport const $N = own_$N!;", "@"],
  ["for (var own_$N of [$E]) {}\nexport const $N = own_$N!;", "@"],
];

/** These need no `$T`, or have it in a comment. */
export const JAVASCRIPT = [
  ["export const $N = $E;", "@"],
  ["export function $N() { return $E; }", "@()"],
  ["export const $N = () => { const held = {}; held.k = $E; return held; };", "@().k"],
  ["export function $N() { return /** @type {$T} */ (JSON.parse('')); }", "@()"],
  ["export function $N() {\n/** @type {$T} */ const held = JSON.parse(''); return held; }", "@()"],
  ["export class $N { read() { return $E; } }", "new @().read()"],
  ["export class $N { constructor() { this.k = $E; } }", "new @().k"],
  ["export class $N { fill() { this.k = $E; } }", "(new @().k ?? 0)"],
  ["export function $N() {}\n$N.k = $E;", "@.k"],
  ["export const $N = {};\n$N.k = $E;", "@.k"],
  ["/** @type {$T} */ export const $N = $E;", "@"],
  ["export const $N = /** @type {$T} */ (JSON.parse(''));", "@"],
  ["/** @returns {$T} */ export function $N() { return $E; }", "@()"],
  ["/** @param {$T} x */ export function $N(x) { return x; }", "type ReturnType<typeof @>"],
  ["/** @template [X=$T] @typedef {X} $N */", "type @"],
  ["/** @typedef {{ k: $T }} $N */", 'type @["k"]'],
  ["/** @callback $N @returns {$T} */", "type ReturnType<@>"],
  ["/** @extends {Array<$T>} */ export class $N extends Array {}", "new @()[0]"],
];

export const TYPESCRIPT = [...values, ...functions, ...classes, ...types, ...namespaces, ...flow];

/** These are reached without an import, so their access names `$N` itself. */
export const GLOBAL = [
  ["declare global { var $N: $T }", "$N"],
  ["declare global { var $N: $T }", "globalThis.$N"],
  ["declare global { type $N = $T }", "type $N"],
  ["declare global { interface Merged { $N: $T } }", 'type Merged["$N"]'],
  ["declare global { interface Array<T> { $N: $T } }", "[0].$N"],
];

export function fill(text, { name, value, type, reference }) {
  const parts = { $N: name, $E: value, $T: type, "@": reference };
  return text.replace(/\$[NET]|@(?![a-z])/g, (hole) => parts[hole] ?? hole);
}
