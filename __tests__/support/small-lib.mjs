// A copy of a TypeScript release whose `lib` is a few lines. Reading the real one is most of the cost of a small project.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { CHOSEN, cached, compilerDir } from "./compilers.mjs";

/** What random programs use of the browser's globals. */
export const DOM = "interface Window { name: string }\ndeclare var window: Window & typeof globalThis;\n";

const LANGUAGE = `
interface Object { toString(): string }
interface Function { readonly length: number }
interface CallableFunction extends Function {}
interface NewableFunction extends Function {}
interface IArguments { [index: number]: any }
interface Boolean {}
interface Number { toFixed(): string }
interface String { readonly length: number }
interface RegExp {}
interface Symbol {}
interface ImportAttributes { [name: string]: string }
interface TemplateStringsArray extends ReadonlyArray<string> {}
interface ThisType<T> {}
interface SymbolConstructor { (): symbol; readonly iterator: unique symbol; readonly asyncIterator: unique symbol }
interface IteratorYieldResult<T> { done?: false; value: T }
interface IteratorReturnResult<R> { done: true; value: R }
type IteratorResult<T, R = any> = IteratorYieldResult<T> | IteratorReturnResult<R>;
interface Iterator<T, R = any, N = any> { next(...[value]: [] | [N]): IteratorResult<T, R> }
interface Iterable<T, R = any, N = any> { [Symbol.iterator](): Iterator<T, R, N> }
interface IterableIterator<T, R = any, N = any> extends Iterator<T, R, N> { [Symbol.iterator](): IterableIterator<T, R, N> }
interface Generator<T = unknown, R = any, N = any> extends Iterator<T, R, N> { [Symbol.iterator](): Generator<T, R, N> }
interface ReadonlyArray<T> { readonly length: number; readonly [n: number]: T; [Symbol.iterator](): Iterator<T> }
interface Array<T> {
  length: number;
  [n: number]: T;
  [Symbol.iterator](): Iterator<T>;
  pop(): T | undefined;
  push(...items: T[]): number;
  map<U>(each: (value: T) => U): U[];
  filter<S extends T>(keep: (value: T) => value is S): S[];
  filter(keep: (value: T) => unknown): T[];
}
interface PromiseLike<T> { then<R = T>(done?: (value: T) => R | PromiseLike<R>): PromiseLike<R> }
interface Promise<T> { then<R = T>(done?: (value: T) => R | PromiseLike<R>): Promise<R> }
interface AsyncIterator<T, R = any, N = any> { next(...[value]: [] | [N]): Promise<IteratorResult<T, R>> }
interface AsyncIterable<T, R = any, N = any> { [Symbol.asyncIterator](): AsyncIterator<T, R, N> }
interface AsyncIterableIterator<T, R = any, N = any> extends AsyncIterator<T, R, N> { [Symbol.asyncIterator](): AsyncIterableIterator<T, R, N> }
interface AsyncGenerator<T = unknown, R = any, N = any> extends AsyncIterator<T, R, N> { [Symbol.asyncIterator](): AsyncGenerator<T, R, N> }
interface Set<T> { add(value: T): this; [Symbol.iterator](): Iterator<T> }
interface ClassDecoratorContext<C = unknown> { readonly kind: "class" }
declare var Symbol: SymbolConstructor;
declare var Array: { new <T>(...items: T[]): T[] };
declare var Promise: { new <T>(run: (done: (value: T) => void) => void): Promise<T>; resolve<T>(value: T): Promise<Awaited<T>> };
declare var Set: { new <T>(values?: readonly T[]): Set<T> };
declare var Math: { random(): number; abs(x: number): number };
declare var JSON: { parse(text: string): any };
declare var Number: { (value?: any): number };
declare var String: { (value?: any): string };
type Awaited<T> = T extends object & { then(done: infer F, ...rest: infer _): any } ? (F extends (value: infer V, ...rest: infer _) => any ? Awaited<V> : never) : T;
type NonNullable<T> = T & {};
type Partial<T> = { [P in keyof T]?: T[P] };
type Pick<T, K extends keyof T> = { [P in K]: T[P] };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type Omit<T, K extends keyof any> = Pick<T, Exclude<keyof T, K>>;
type Record<K extends keyof any, T> = { [P in K]: T };
type Parameters<T extends (...all: any) => any> = T extends (...all: infer P) => any ? P : never;
type ReturnType<T extends (...all: any) => any> = T extends (...all: any) => infer R ? R : any;
type InstanceType<T extends abstract new (...all: any) => any> = T extends abstract new (...all: any) => infer R ? R : any;
type ThisParameterType<T> = T extends (this: infer U, ...all: never) => any ? U : unknown;
`;

// The product reads from these names which syntax has its global types.
const EMPTY = ["es2015.iterable", "es2015.promise", "es2015.generator", "es2018.asyncgenerator"];
const LIBS = {
  ...Object.fromEntries(EMPTY.map((name) => [`lib.${name}.d.ts`, ""])),
  "lib.es5.d.ts": LANGUAGE + DOM,
  "lib.es2020.d.ts": ["es5", ...EMPTY].map((name) => `/// <reference lib="${name}" />\n`).join(""),
};

/** The folder of the copy's `typescript` package. Only its `es2020` is small. */
export function smallLibCompiler(release = CHOSEN) {
  const digest = createHash("sha256").update(JSON.stringify(LIBS)).digest("hex").slice(0, 8);
  const dir = cached(`typescript-${release}-small-${digest}`, (draft) => {
    fs.cpSync(path.dirname(compilerDir(release)), path.join(draft, "node_modules"), { recursive: true });
    for (const file of fs.readdirSync(draft, { recursive: true })) {
      const text = LIBS[path.basename(file)];
      if (text !== undefined) fs.writeFileSync(path.join(draft, file), text);
    }
  });
  return path.join(dir, "node_modules", path.basename(compilerDir(release)));
}
