// A function within another is checked apart from it, as far as it assigns nothing that the other can see.
import assert from "node:assert/strict";
import test from "node:test";
import { comparing } from "../support/comparison.mjs";
import { lines, tsconfig } from "../support/project.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";
import { BALLAST, row, WEIGHT } from "../support/tables.mjs";

const RUN = "declare function run(task: () => void, uses?: unknown[]): void;";
const ONE_PART = { inPart: true, once: true };
/** A closure keeps a narrowing from this release on. */
const KEEPS = { since: "5.4" };

const file = (...code) => lines(RUN, ...code) + BALLAST;
const READER = lines('import { make } from "./a";', "export const size: number = make(1)();");
const maker = (inner) =>
  file(`export function make(size: number | null) { if (size === null) throw 0; ${inner} return () => size; }`);

for (const [name, inner] of Object.entries({
  "a written result": "const stop = (): void => { void 0; };",
  "no result": "function stop() { void 0; }",
  "a callback statement": "run(() => { void 0; }, [size]);",
  "a method": "class Stop { now() { void 0; } }",
})) {
  const sources = { "a.ts": maker(inner), "b.ts": READER };
  const demands = { ...KEEPS, spares: ["void 0;", "void 1;"] };
  row(`${name}, in an inferred body, comes to assign`, sources, ["void 0;", "size = null;"], demands);
}

row(
  "one comes to assign the variable that it had shadowed",
  { "a.ts": maker("function stop(size: unknown) { size = null; }"), "b.ts": READER },
  ["size: unknown", "other: unknown"],
  KEEPS,
);
row(
  "an edit within an inferred body leaves its other functions blank",
  { "a.ts": lines(`export const make = () => [(): void => { ${WEIGHT} }, (): number => { return 1; }];`) },
  ["return 1", 'return ""'],
  ONE_PART,
);
row(
  "a method assigns its parameter, and other signatures have that name too",
  {
    "a.ts": lines(
      "export abstract class Box {",
      "  abstract fill(size: number, then: (size: number) => void): void;",
      "  half(size: number) { return size / 2; }",
      `  idle(): void { ${WEIGHT} }`,
      "  grow(size: number): void { size = 1; }",
      "}",
    ),
  },
  ["size = 1", 'size = ""'],
  ONE_PART,
);

const counter = (assignment) =>
  lines(
    "let count: number;",
    `export function reset(): void { ${assignment} ${WEIGHT} }`,
    "export function read(): unknown { return 0; }",
  );
const FIRST_VALUE = { ...ONE_PART, since: "5.7" };
row("a filling gives a variable its first value", { "a.ts": counter("count = 1;") }, ["return 0", "return count"], {
  ...FIRST_VALUE,
  isHarmless: true,
});
row(
  "a filling ends a narrowing",
  {
    "a.ts": lines(
      RUN,
      "export function f(text: string | null): void {",
      `  run(() => { run(() => { text = null; ${WEIGHT} }); });`,
      "  if (text) { run(() => { void 0; }); }",
      "}",
    ),
  },
  ["void 0;", "void text.length;"],
  ONE_PART,
);
row(
  "the default of one parameter assigns another",
  {
    "a.ts": file(
      `export function f(text: string | null, clear = (): void => { text = null; ${WEIGHT} }): void {`,
      "  if (text) { run(() => { void 0; }); }",
      "}",
    ),
  },
  ["void 0;", "void text.length;"],
  ONE_PART,
);

// Releases differ in which of these they count. `absent` gives the edit an error on all of them.
for (const code of [
  "(count as unknown) = 1;",
  "enum Size { Large = (count = 1) }",
  "class Wide extends base(() => { count = 1; }) {}",
  "void ((count = 1), base)<0>;",
]) {
  const sources = { "a.ts": `${counter(code)}declare function base<T>(task: () => void): new () => object;\n` };
  row(`no filling stands in for ${code}`, sources, ["return 0", "return [count, absent]"], { since: "5.7" });
}

// A `switch` leads the inference of `void` back to the function. With no error to tell of it, `order` is then `any`.
const SWITCH = "switch (order.kind) { case 1: return; }";
const IGNORE = "// @ts-ignore";
const circle = (declaration, { top = "", above = "" } = {}) => ({
  "a.ts": lines(top, 'import { order } from "./b";', above, declaration),
  "b.ts": lines(
    'import { send } from "./a";',
    top || above ? IGNORE : "",
    "export const order = { kind: 1, sent: send() };",
    "export const kind: string = order.kind;",
  ),
});
const SENDERS = {
  "a function": `export function send() { ${SWITCH} }`,
  "an arrow below its name": `export const send =\n  () => { if (Date.now()) return; ${SWITCH} };`,
  "an inner function": `export function send() { function inner() { ${SWITCH} } return inner(); }`,
};
const LOOSE = { noImplicitAny: false };
for (const [name, declaration] of Object.entries(SENDERS)) {
  row(`a silent circle through ${name} goes`, circle(declaration), [SWITCH, ""], { options: LOOSE });
  row(`an ignored circle through ${name} goes`, circle(declaration, { above: IGNORE }), [SWITCH, ""]);
  row(`an unchecked circle through ${name} goes`, circle(declaration, { top: "// @ts-nocheck" }), [SWITCH, ""]);
}

// The edited function is `any` on both sides, and only the other one on the circle changes.
for (const [how, [file, comment, options]] of Object.entries({
  "with no `noImplicitAny`": ["a.ts", "", LOOSE],
  "under a directive": ["a.ts", IGNORE],
  "in an unchecked file": ["a.ts", "// @ts-nocheck\n;"],
  "in JavaScript that is not checked": ["a.js", "", { allowJs: true }],
  "in JavaScript that opts out": ["a.js", "// @ts-nocheck\n;", { allowJs: true, checkJs: true }],
})) {
  const sources = {
    [file]: lines(comment, 'export function load() { return JSON.parse(""); }', 'import { all } from "./b.js";'),
    "b.ts": lines(
      'import { load } from "./a.js";',
      "export function all() { return [load()]; }",
      `export function read(): void { ${WEIGHT} const size: number = all(); void size; }`,
    ),
  };
  const widens = options === LOOSE ? undefined : /order of checking/;
  row(`an \`any\` becomes that of a circle ${how}`, sources, ['JSON.parse("")', "all()"], { options, widens });
}

test("a circle that has become silent on the disk goes", () => {
  const { "a.ts": a, "b.ts": b } = circle(SENDERS["a function"]);
  const configWith = (options) => ({ "tsconfig.json": tsconfig({ lib: ["es2020"], ...options }) });
  return comparing({ "src/a.ts": a, "src/b.ts": b, ...configWith({}) }, smallLibCompiler(), async (comparison) => {
    await comparison.start();
    assert.ok((await comparison.step({ edit: configWith(LOOSE), onDisk: true })).agrees);
    const { missed, invented, changedErrors } = await comparison.step({ edit: { "src/a.ts": a.replace(SWITCH, "") } });
    assert.deepEqual({ missed, invented, changedErrors }, { missed: [], invented: [], changedErrors: true });
  });
});
