// The checker is asked for the result of an edited JavaScript function, unless its body shows through in another way.
import { TS } from "../support/compilers.mjs";
import { agreement, harmless, saved } from "../support/edits.mjs";
import { json, lines, tsconfig } from "../support/project.mjs";
import { row, WEIGHT } from "../support/tables.mjs";

const CHECKED = { allowJs: true, checkJs: true };
/** Large enough to be worth sparing. */
const reader = (statement, names = "make") =>
  lines(`import { ${names} } from "./a.js";`, `export function read(): void { ${WEIGHT} ${statement} }`);
const NUMBER = reader("const size: number = make(1); void size;");
const PARAMETER = "/** @param {number} size */";

for (const [form, code] of Object.entries({
  "a function": `${PARAMETER} export function make(size) { void 0; return size; }`,
  "an arrow": `${PARAMETER} export const make = (size) => { void 0; return size; };`,
  "a file with types of its own": lines(
    "/** @typedef {number} Size */",
    "/** @param {Size} size */ export function make(size) { void 0; return size; }",
  ),
})) {
  const demands = { options: CHECKED, spares: ["void 0;", "void /** @type {unknown} */ (1);"] };
  row(`${form} returns another type`, { "a.js": code, "b.ts": NUMBER }, ["return size;", 'return "";'], demands);
}

const CAST = `${PARAMETER} export function make(size) { void 0; return /** @type {Size} */ (JSON.parse(\`\${size}\`)); }`;
const withSize = { "size.ts": "export type Size = number;", "b.ts": NUMBER };
const importing = lines('/** @import { Size } from "./size.js" */', CAST);
const inline = CAST.replace("{Size}", '{import("./size.js").Size}');

row("only a cast in the body changes", { ...withSize, "a.js": importing }, ["@type {Size}", "@type {string}"], {
  options: CHECKED,
  since: "5.5",
});
row("the type of a cast in the body changes", { ...withSize, "a.js": inline }, ["Size = number", "Size = string"], {
  options: CHECKED,
});
row(
  "a type that the body declares changes",
  { "a.js": CAST.replace("void 0;", "\n/** @typedef {number} Size */\nvoid 0;"), "b.ts": NUMBER },
  ["@typedef {number}", "@typedef {string}"],
  { options: CHECKED },
);

row(
  "a method comes to give a member another type",
  {
    "a.js": "export class Box { size() { return 1; } fill() { this.held = 1; } }",
    "b.ts": reader("const held: number | undefined = new Box().held; void held;", "Box"),
  },
  ["this.held = 1", 'this.held = ""'],
  { options: CHECKED },
);

row(
  "a function stops reading its arguments",
  { "a.js": "export function make() { void arguments; return 1; }", "b.ts": NUMBER },
  ["void arguments;", "void 0;"],
  // From 7 on, that gives a function no parameter.
  { options: CHECKED, isHarmless: Number(TS) >= 7 },
);

row(
  "a function comes to fit another member of its written union",
  {
    "a.js": lines(
      "/** @type {(() => number) | (() => string)} */ const either = () => 1;",
      "export const made = either();",
    ),
    "b.ts": reader("const size: number = made; void size;", "made"),
  },
  ["() => 1", '() => ""'],
  { options: CHECKED },
);

for (const [seen, [comment, local, isSeenBy7]] of Object.entries({
  "a constraint": ["@template {keyof typeof sizes} Size\n@param {Size} size", "", true],
  "a parameter's type": ["@param {keyof typeof sizes} size", "", false],
  "a type that holds an at sign": ['@param {{ tag?: "@" }[] | keyof typeof sizes} size', "", false],
  "a type of the body": ["@param {Size} size", "/** @typedef {keyof typeof sizes} Size */", false],
})) {
  const body = lines(local, "const sizes = { 1: 0 };", "return Object.keys(sizes).length + Number(size);");
  row(
    `a constant of the body changes, which the function's JSDoc sees in ${seen}`,
    { "a.js": lines(`/** ${comment} */`, `export function make(size) {\n${body}}`), "b.ts": NUMBER },
    ["{ 1: 0 }", "{ 2: 0 }"],
    { options: CHECKED, isHarmless: Number(TS) >= 7 && !isSeenBy7 },
  );
}

row(
  "a property that a body defines declares nothing",
  {
    "a.js": lines(
      "export const box = {};",
      `${PARAMETER} export function make(size) {`,
      '  for (const each of [{}]) Object.defineProperty(each, "own", { value: 1 });',
      '  Object.defineProperty(box, "held", { value: 1 });',
      "  return size;",
      "}",
    ),
    "b.ts": reader("const size: number = make(1); const held: number = box.held; void [size, held];", "box, make"),
  },
  ["return size;", 'return "";'],
  { options: CHECKED, spares: ['"held", { value: 1 }', '"held", { value: "" }'] },
);

row(
  "a circle closes through a predicate",
  {
    "a.js": lines(
      'import { caller } from "./b.js";',
      "/** @param {unknown} size */ export function test(size) { return String(size) === undefined; }",
    ),
    "b.ts": lines('import { test } from "./a.js";', `export function caller() { ${WEIGHT} test(1); }`),
  },
  ["String(size)", "String(caller())"],
  { options: CHECKED, since: "5.5", widens: /order of checking/ },
);

// The compiler takes a declaration's tags from the last JSDoc comment above it, and none from the line of other code.
const UNTYPED = 'function make(size = 1) { return JSON.parse("" + size); }';
const [RETURNS, TEXT] = ["/** @returns {string} */", "/** @type {string} */"];
const holding = (comment) =>
  `export function make(size = 1) {\n${comment} const held = JSON.parse("" + size); return held; }`;
for (const [how, [before, after]] of Object.entries({
  "a comment below it goes": [`${RETURNS}\n/** Makes one. */\nexport ${UNTYPED}`, `${RETURNS}\nexport ${UNTYPED}`],
  "a comment below it goes, in a body": [holding(`${TEXT} /** Held. */`), holding(TEXT)],
  "it leaves the line of a statement": [
    `void 0; ${RETURNS}\nexport ${UNTYPED}`,
    `void 0;\n${RETURNS}\nexport ${UNTYPED}`,
  ],
  "the statement before it goes": [`void 0; ${RETURNS}\nexport ${UNTYPED}`, ` ${RETURNS}\nexport ${UNTYPED}`],
  "it moves across `export`": [`export ${RETURNS} ${UNTYPED}`, `${RETURNS} export ${UNTYPED}`],
  "it moves to another variable": [
    '/** @type {(size: 1) => string} */ export const other = JSON.parse(""), make = JSON.parse("");',
    'export const other = JSON.parse(""), /** @type {(size: 1) => string} */ make = JSON.parse("");',
  ],
})) {
  row(`JSDoc comes to count as ${how}`, { "a.js": before, "b.ts": NUMBER }, { "a.js": after }, { options: CHECKED });
}

row(
  "only white space changes, in a string type of the body",
  { "a.js": holding('/** @type {"a b"} */'), "b.ts": reader('const text: "a b" = make(); void text;') },
  ['{"a b"}', '{"a  b"}'],
  { options: CHECKED },
);

row(
  "a type changes that JSDoc imports across two lines",
  { "size.ts": withSize["size.ts"], "a.js": '/** @type {import(\n * "./size.js").Size} */\nexport const size = 1;' },
  ["Size = number", "Size = string"],
  { options: CHECKED },
);

row(
  "a file enters the program as the code before a comment that names it changes",
  {
    "a.js": 'export function load(size = 1) {\nsize = 1 +\n/** @type {import("../outside/wrong.js").Size} */\nsize;\n}',
    "../outside/wrong.ts": "export type Size = 1;\nexport const wrong: Size = 2;",
  },
  ["1 +", "1;"],
  { options: { ...CHECKED, rootDir: "." } },
);

for (const [what, [code, use, change, isSeenBy7]] of Object.entries({
  "a property that can be written to": [
    'export function make() { const box = {}; Object.defineProperty(box, "size", { value: 1, writable: true }); return box; }',
    "make().size = 2;",
    ["true", "false"],
    true,
  ],
  "a local constructor with the name of a top-level one": [
    "export function Box() {}\nexport function make() {\n/** @constructor */\nfunction Box() {}\nBox.prototype.size = () => 1;\nreturn new Box(); }",
    "const size: number = make().size(); void size;",
    ["=> 1", '=> ""'],
  ],
  "a constant that `@this` sees": [
    "/** @this typeof sizes[0] */\nexport function make() { const sizes = [1]; return sizes.length; }",
    "make.call(1);",
    ["[1]", '[""]'],
  ],
})) {
  const demands = { options: CHECKED, isHarmless: Number(TS) >= 7 && !isSeenBy7 };
  row(`a body changes ${what}`, { "a.js": code, "b.ts": reader(use) }, change, demands);
}

const SCRIPT = "((host) => { host.held = 1; const size = 1; void size.toFixed(); })({ held: 1 });";
row(
  "a script's function that is called on the spot declares no global",
  { "a.js": SCRIPT, "b.ts": "export const size = 1;" },
  ["const size = 1; void", 'const size = ""; void'],
  { options: CHECKED, spares: ["host.held = 1", "host.held = 2"] },
);

for (const [how, code] of Object.entries({
  "a variable": "var held = 1;",
  "a property": "function held() {}\nheld.size = 1;",
  "a comment": "/** @typedef {1} Held */\n/** @type {Held} */ var held;",
})) {
  const sources = { "a.js": lines(SCRIPT, code), "b.ts": lines("export const own: 0 = held.size ?? held;") };
  row(
    `a script changes a global through ${how}`,
    sources,
    { "a.js": lines(SCRIPT, code.replace("1", '""')) },
    {
      options: CHECKED,
      widens: /global/,
    },
  );
}

// From 7 on, such a statement declares nothing.
row(
  "a member that a bare statement declares changes its type",
  {
    "a.js": lines("export function make() {}", "/** @type {number} */", "make.size;"),
    "b.ts": reader("const size: number = make.size; void size;"),
  },
  ["{number}", "{string}"],
  { options: CHECKED, isHarmless: Number(TS) >= 7 },
);

row(
  "a file leaves the program, and is named only by a comment that the compiler does not read",
  {
    "a.js": 'export function load() { void import("../outside/globals.js"); }',
    "../outside/globals.d.ts": "export type Size = 1;\ndeclare global { const held: 1 }",
    "b.ts": "export const own = held;",
  },
  ['void import("../outside/globals.js");', '/** @type {import("../outside/globals.js").Size} */ const size = 1;'],
  { options: CHECKED },
);

agreement(
  "a body comes to import a file that its comment had only mentioned",
  {
    "tsconfig.json": tsconfig(CHECKED),
    "src/a.js": lines("/** See {@link import('./c.js').size}. */", "export async function load() {", "return 1; }"),
    "src/c.js": "export const size = 1;\n",
  },
  [
    saved(harmless({ "src/a.js": ["return 1;", "return (await import('./c.js')).size.toFixed();"] }, "src/a.js")),
    { "src/c.js": ["1", '""'] },
  ],
);

row(
  "a file enters the program as a `require` loses its parentheses",
  {
    "a.js": 'export function load() { (require)("../outside/wrong.js"); }',
    "../outside/wrong.ts": "export const wrong: 1 = 2;",
  },
  ["(require)", "require"],
  { options: { allowJs: true, rootDir: "." } },
);

const TWO_CONDITIONS = {
  "tsconfig.json": tsconfig({ ...CHECKED, module: "nodenext", moduleResolution: "nodenext" }),
  "node_modules/dual/package.json": json({ name: "dual", exports: { import: "./a.mjs", require: "./b.cjs" } }),
  "node_modules/dual/a.d.mts": "export const size: 1;\ndeclare global { const held: 1 }\n",
  "node_modules/dual/b.d.cts": "export const size: 1;\n",
  "src/b.ts": "export const own = held;\n",
};
for (const [file, [code, change]] of Object.entries({
  "src/a.js": ['export function load() { import("dual"); }', ["import(", "require("]],
  "src/a.ts": [
    'export type Size = typeof import("dual", { with: { "resolution-mode": "import" } }).size;',
    ['"import"', '"require"'],
  ],
})) {
  const files = { ...TWO_CONDITIONS, [file]: code };
  agreement(`${file} comes to name a package under another condition`, files, [{ [file]: change }], { since: "5.3" });
}
