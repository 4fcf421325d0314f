// Once many names of one file have changed, each further one goes only to the importers that can take it.
import { lines } from "../support/project.mjs";
import { row } from "../support/tables.mjs";

const NAMES = Array.from({ length: 12 }, (_, at) => `size${at}`);
const NAMESPACE = 'import * as all from "./barrel.js";';

/** Each gives the code of a file that sees one name, and has an error once that is no number. */
const READERS = {
  "by its name": (name) => [`import { ${name} } from "./barrel.js";`, `export const own: number = ${name};`],
  "through a namespace": (name) => [NAMESPACE, `export const own: number = all.${name};`],
  "through a namespace that is used whole": (name) => [NAMESPACE, `export const own: { ${name}: number } = all;`],
  "through an alias into a namespace": (name) => [
    NAMESPACE,
    `import held = all.${name};`,
    "export const own: number = held;",
  ],
  "through a namespace that is passed as `this`": (name) => [NAMESPACE, `all.needs_${name}();`],
  "through an import type": (name) => [`export const own: typeof import("./barrel.js").${name} = 1;`],
  "through a dynamic import": (name) => [`export const own = import("./barrel.js").then((it): number => it.${name});`],
  "through a namespace that is exported again": (name) => [
    'import { again } from "./again.js";',
    `export const own: number = again.${name};`,
  ],
  "through the default import of CommonJS": (name) => [
    'import all from "./common.cjs";',
    `export const own: number = all.${name};`,
  ],
};

const shared = {
  "package.json": '{ "type": "module" }',
  "base.ts": "export type Size = number;",
  "sizes.ts": lines(
    'import type { Size } from "./base.js";',
    ...NAMES.map((it) => `export declare const ${it}: Size;`),
  ),
  "needs.ts": lines(...NAMES.map((it) => `export function needs_${it}(this: { ${it}: number }): void {}`)),
  "barrel.ts": lines('export * from "./sizes.js";', 'export * from "./needs.js";'),
  "again.ts": lines(NAMESPACE, "export { all as again };"),
  "common.cts": 'export * from "./sizes.js";',
};
const options = { module: "nodenext", moduleResolution: "nodenext" };

for (const [route, reader] of Object.entries(READERS)) {
  const readers = Object.fromEntries(NAMES.map((name) => [`${name}.ts`, lines(...reader(name))]));
  row(`each of many changed names is seen ${route}`, { ...shared, ...readers }, ["= number;", "= string;"], {
    options,
    since: "5.9",
  });
}

// A call through a namespace passes all of it as `this`, whatever name the callee has come to have.
const TAKE = "declare function take(this: { size: number }): void;";
const TAKER = "type Taker = (this: { size: number }) => void;";
for (const [how, sources] of Object.entries({
  "a re-export": { "needs.ts": 'export { take as needs } from "./take";', "take.ts": `export ${TAKE}` },
  "a default import": {
    "needs.ts": 'import needs from "./take";\nexport { needs };',
    "take.ts": `${TAKE}\nexport default take;`,
  },
  "a copy": { "needs.ts": `${TAKE}\nconst copy = take;\nexport const needs = copy;` },
  "a type query": { "needs.ts": `${TAKE}\nexport declare const needs: typeof take & { label: 1 };` },
  "an alias": { "needs.ts": `${TAKER}\nexport const needs: Taker = () => {};` },
  "an interface": { "needs.ts": `${TAKER}\ninterface More extends Taker {}\nexport const needs = (() => {}) as More;` },
  "a choice": { "needs.ts": `${TAKE}\nexport const needs = Math.random() ? take : take;` },
  "a fallback": { "needs.ts": `${TAKE}\ndeclare const given: undefined;\nexport const needs = given ?? take;` },
  "an import in an ambient module": {
    "needs.ts": 'export { needs } from "outer";',
    "tools.d.ts": lines(
      'declare module "inner" { export function take(this: { size: number }): void; }',
      'declare module "outer" { import { take as needs } from "inner"; export { needs }; }',
    ),
  },
  "a type argument": { "needs.ts": `${TAKER}\nexport declare const needs: NonNullable<Taker>;` },
  "an import type": { "needs.ts": 'export declare const needs: import("./take").Taker;', "take.ts": `export ${TAKER}` },
  "a namespace": {
    "needs.ts":
      "namespace Tools { export function take(this: { size: number }) {} }\nexport import needs = Tools.take;",
  },
  "a whole module": {
    "needs.ts": 'export { default as needs } from "./take";',
    "take.d.ts": `${TAKE}\nexport = take;`,
  },
  "an ambient module": {
    "needs.ts": 'export { passed as needs } from "tools";',
    "tools.d.ts": 'declare module "tools" { function take(this: { size: number }): void; export { take as passed }; }',
  },
  "a pattern": { "needs.ts": "export const { needs } = { needs(this: { size: number }): void {} };" },
  JSDoc: { "needs.js": "/** @this {{ size: number }} */\nexport function needs() {}" },
})) {
  const around = {
    "size.ts": "export const size = 1;",
    "barrel.ts": lines('export * from "./size";', 'export * from "./needs";'),
    "user.ts": lines('import * as all from "./barrel";', "all.needs();"),
  };
  row(`a function takes \`this\` through ${how}`, { ...around, ...sources }, ["= 1", '= ""'], {
    options: { allowJs: true },
  });
}

row(
  "a decorator takes `this`",
  {
    "size.ts": "export const size = 1;\nexport function needs(this: { size: number }, ..._: unknown[]): void {}",
    "user.ts": lines('import * as all from "./size";', "@all.needs export class Box {}"),
  },
  ["= 1", '= ""'],
);

row(
  "a method's `this` is not that of a function with the name of one of its objects",
  {
    "size.ts": "export const size = 1;\nexport const other = 1;\nexport function empty(): void {}",
    "list.ts": "interface List { pipe(this: List): void }\nexport declare const empty: List;",
    "b.ts": lines('import * as all from "./size";', "all.empty();", "export const own: number = all.size;"),
  },
  ["size = 1", 'size = ""'],
  { spares: ["other = 1", 'other = ""'] },
);
