// Expressions whose types print alike, or nearly, and code that tells them apart.
//
// A family's values are payloads for the carriers of `carriers.mjs`. Its probes take one back as `$E`, or its type as `$T`.

/** The text of `kit.ts`, which generated code names `kit`. */
export const KIT = `export enum Tone { Ok, Warn }
export enum Mood { Ok, Warn }
export enum Key { J = "j" }
export namespace other { export enum Tone { Ok, Warn, Bad } }
export declare const one: unique symbol;
export declare const two: unique symbol;
export declare const regular: "a";
export const fresh = "a";
export declare const either: "a" | "b";
export declare const yes: true;
export declare const tones: Tone.Ok | Tone.Warn;
export declare const raw: unknown;
export declare const frozen: { readonly j: number };
export declare const optional: { j?: number };
export declare const orUndefined: { j: number | undefined };
export interface Named { j: number }
export declare const named: Named;
export declare const takers: { method(x: string | number): void; arrow: (x: string | number) => void };
export interface Box<X> { j: X }
export declare function box<X>(j: X): Box<X>;
export declare function mapped<X>(x: X): { [K in keyof X]: X[K] };
export declare function describe(name: string, body: () => void): void;
export declare function it(name: string, body: (context: { size: number }) => unknown, uses?: unknown[]): void;
`;

const inBody = (code) => `export function $N(): void { ${code} }`;
const assignedTo = (type) => `export const $N: ${type} = $E;`;
const accepts = (value) => `export const $N: $T = ${value};`;

export const TWINS = {
  freshness: {
    values: ['"a"', '("a" as const)', "kit.regular", "kit.fresh", '(Math.random() ? "a" : "b")', "kit.either", '"b"'],
    probes: [
      inBody('let own = $E; own = "z"; void own;'),
      inBody('const row = { k: $E }; const typed: { k: "a" | "b" } = row; void typed;'),
      assignedTo('"a"'),
    ],
  },
  booleans: {
    values: ["true", "kit.yes", "(true as const)", "(Math.random() > 1)", "(Math.random() ? true : false)"],
    probes: [inBody("let own = $E; own = false; void own;"), assignedTo("true")],
  },
  readonly: {
    values: [
      "({ j: 1 })",
      "({ j: Number() } as const)",
      "({ get j() { return 1; } })",
      "kit.frozen",
      "kit.mapped(kit.frozen)",
      "({ ...kit.frozen })",
    ],
    probes: [inBody("const own = $E; own.j = 2;"), inBody("const own = { ...$E }; own.j++;")],
  },
  optional: {
    values: [
      "kit.optional",
      "kit.orUndefined",
      "({ j: kit.optional.j })",
      "({ ...kit.optional })",
      "(Math.random() ? { j: 1 } : {})",
    ],
    probes: [accepts("{}"), assignedTo("{ j: number | undefined }"), inBody("const own = $E; delete own.j;")],
  },
  literalness: {
    values: [
      "({ j: 1 })",
      "kit.named",
      "({})",
      "(kit.raw ?? {})",
      "({ [kit.Key.J]: 1 })",
      "({ [String()]: 1 })",
      "({ ...kit.named })",
    ],
    probes: [
      assignedTo("Record<string, unknown>"),
      'export const $N: keyof $T = "j";',
      inBody("void [$E, { z: 1 }][0].z;"),
    ],
  },
  functions: {
    values: ["kit.takers.method", "kit.takers.arrow", "((x: string | number): void => void x)"],
    probes: [accepts("(x: string): void => void x")],
  },
  methods: {
    values: [
      "({ j(x: string | number): void { void x; } })",
      "({ j: (x: string | number): void => void x })",
      "({ j: kit.takers.method })",
      "new (class { j(x: string | number): void { void x; } })()",
    ],
    probes: [accepts("{ j: (x: string): void => void x }"), inBody("({ ...$E }).j(1);")],
  },
  parameters: {
    values: [
      "((x?: number) => x)",
      "((x: number | undefined) => x)",
      "((...x: number[]) => x.pop())",
      "((x: number | void) => x)",
      "(function (this: 0, x?: number) { return x; })",
      "((y?: number) => y)",
    ],
    probes: [inBody("const own = $E; own();"), inBody("const own = $E; own(1, 2);"), assignedTo("() => unknown")],
  },
  predicates: {
    values: [
      '((x: unknown) => typeof x === "string")',
      '((x: unknown) => typeof x === "string" && x !== "")',
      '((x: unknown) => typeof x === "number")',
      '((x: unknown): boolean => typeof x === "string")',
      "((x: unknown): x is string => !!x)",
    ],
    probes: [
      'export const $N: string[] = [1, "a"].filter($E);',
      "export function $N(x: unknown): number { const is = $E; return is(x) ? x.length : 0; }",
    ],
  },
  enums: {
    values: [
      "kit.Tone.Ok",
      "kit.Tone.Warn",
      "kit.Mood.Ok",
      "kit.other.Tone.Ok",
      "(kit.Tone.Ok as const)",
      "kit.tones",
      "(Math.random() ? kit.other.Tone.Ok : kit.other.Tone.Warn)",
      "0",
    ],
    probes: [
      assignedTo("kit.Tone"),
      assignedTo("kit.Tone.Ok"),
      inBody("let own = $E; own = kit.Tone.Warn; void own;"),
      inBody("let own = $E; own = kit.other.Tone.Bad; void own;"),
    ],
  },
  symbols: {
    values: [
      "({ [kit.one]: 1 })",
      "({ [kit.two]: 1 })",
      "({ [Symbol()]: 1 })",
      "({ j: kit.one } as const)",
      "kit.box<typeof kit.one>(kit.one)",
      "kit.box<typeof kit.two>(kit.two)",
    ],
    probes: ["export const $N: number = $E[kit.one];", assignedTo("{ j: typeof kit.one }")],
  },
  generics: {
    values: [
      "(<X,>(x: X, y: X) => (void y, x))",
      "(<X, Y>(x: X, y: Y) => (void y, x))",
      "(<X, Y>(x: X, y: Y) => (void x, y))",
      "(<Y, X>(x: X, y: Y) => (void y, x))",
      "(<const X, Y>(x: X, y: Y) => (void y, x))",
      "(<X extends object, Y>(x: X, y: Y) => (void y, x))",
      "(<X, Y = X>(x: X, y: Y) => (void y, x))",
    ],
    probes: [
      'export const $N: number = $E(1, "");',
      inBody("const own = $E([1], [1]); own.push(2);"),
      inBody('$E<number, string>(1, "");'),
      inBody("$E<number>(1, 1);"),
    ],
  },
  arguments: {
    values: [
      "kit.box(1)",
      'kit.box("")',
      "kit.box(1 as const)",
      "kit.box(JSON.parse(''))",
      "kit.box(kit.raw)",
      "kit.mapped({ j: 1 })",
    ],
    probes: [assignedTo("kit.Box<number>"), accepts("kit.box(2)"), "export const $N: string = $E.j;"],
  },
  classes: {
    values: [
      "new (class { j = 1 })()",
      'new (class { j = "" })()',
      "new (class { private j = 1 })()",
      "new (class { j = 1; #own = 1; z() { return this.#own; } })()",
      "new (class { readonly j: number = 1 })()",
      "(() => { class Local { j = 1; } return new Local(); })()",
      '(() => { class Local { j = ""; } return new Local(); })()',
    ],
    probes: [accepts("{ j: 1 }"), 'export const $N: number = $E["j"];', inBody("const own = $E; own.j = 2;")],
  },
  tuples: {
    values: [
      "[1, 2]",
      "([1, 2] as const)",
      "([1, 2] as [number, number])",
      "([1] as [number, number?])",
      "([1] as [number, ...number[]])",
      "([1] as readonly number[])",
    ],
    probes: [assignedTo("number[]"), assignedTo("readonly [number, number]"), inBody("void $E[2];")],
  },
};
