// A change that reaches a constant of a body concerns the code that names it. Every other way from there concerns all.
import { lines } from "../support/project.mjs";
import { row, WEIGHT } from "../support/tables.mjs";

const SHOP = lines(
  "export declare function price(): number;",
  "export declare function isPrice(value: unknown): value is number;",
  "export declare function each(visit: (price: number) => void): void;",
  "export declare function stop(): void;",
);
const TO_TEXT = ["price(): number", "price(): string"];
const GUARD = ["value is number", "value is string"];
const NEVER = ["stop(): void", "stop(): never"];

/** The suite has this `setup`, a test with `code`, and an idle test. */
function suite(name, setup, code, change, demands) {
  const text = lines(
    'import { each, isPrice, price, stop } from "./shop";',
    "declare function run(task: () => void): void;",
    "export function suite(given: number | string): void {",
    "  run(() => {});",
    `  ${setup}`,
    `  run(() => { ${code} ${WEIGHT} });`,
    `  run(() => { ${WEIGHT} });`,
    "}",
  );
  row(name, { "a.ts": text, "shop.ts": SHOP }, change, demands);
}

const SPARES = { inPart: true, once: true };
const needsNumber = (value) => `const needed: number = ${value}; void needed;`;

suite("the constant itself breaks", "const needed: number = price();", "", TO_TEXT, SPARES);
suite("a test names the constant", "const cost = price();", needsNumber("cost"), TO_TEXT, SPARES);
suite(
  "a test names a constant made of it",
  "const { cost } = { cost: price() }; const all = [cost];",
  needsNumber("all[0]"),
  TO_TEXT,
  SPARES,
);
suite(
  "a test names a closure over it",
  "const get = () => cost; const cost = price();",
  needsNumber("get()"),
  TO_TEXT,
  SPARES,
);
suite(
  "a test uses it as a condition",
  "const is = isPrice(given);",
  `if (is) { ${needsNumber("given")} }`,
  GUARD,
  SPARES,
);
suite(
  "a callback in the constant takes its parameter from the change",
  `const done = each((cost): void => { ${needsNumber("cost")} ${WEIGHT} });`,
  "",
  ["price: number", "price: string"],
  SPARES,
);

const OTHER_WAYS = {
  "a function": ["const cost = price(); function get() { return cost; }", "get()", TO_TEXT],
  "a type": ["const cost = price(); type Cost = typeof cost;", "null! as Cost", TO_TEXT],
  "a variable": ["const cost = price(); let copy = cost;", "copy", TO_TEXT],
  "a condition": ["const is = isPrice(given); if (!is) return;", "given", GUARD],
  "an assignment": [
    "let either: number | string = 1; const cost = (either = price()); const copy = either;",
    "copy",
    TO_TEXT,
  ],
  "an array that evolves": ["const all = []; const size = all.push(price()); const first = all[0];", "first", TO_TEXT],
  "an escape": ["const cost = price();", "\\u0063ost", TO_TEXT],
  "a comma": ['if (typeof given !== "number") return; const one = (stop(), 1);', "given", NEVER],
  "a function that is called on the spot": [
    'if (typeof given !== "number") return; const one = (() => { stop(); })();',
    "given",
    NEVER,
  ],
};
for (const [way, [setup, value, change]] of Object.entries(OTHER_WAYS))
  suite(`the change gets to a test through ${way}`, setup, needsNumber(value), change);

// The compiler reads a pragma in any case.
const JSX = { options: { jsx: "react" } };
const ELEMENTS = "declare global { namespace JSX { interface Element {} interface IntrinsicElements { a: {} } } }";
const FACTORY = { "shop.ts": "export declare function make(tag: (props: any, more: any) => any, props: any): any;\n" };
const drawing = (pragma, setup) =>
  lines(
    `/** ${pragma} */`,
    'import { make } from "./shop";',
    ELEMENTS,
    "declare function Row(props: {}, more: 1): JSX.Element;",
    `export function page(): void { ${setup} function draw(): void { void (<Row />); ${WEIGHT} } }`,
  );
for (const pragma of ["@jsx", "@JSX"]) {
  const change = [", more: any", ""];
  row(`${pragma} names the constant`, { ...FACTORY, "a.tsx": drawing(`${pragma} h`, "const h = make;") }, change, JSX);
  row(`${pragma} names the import`, { ...FACTORY, "a.tsx": drawing(`${pragma} make`, "") }, change, JSX);
  row(
    `${pragma} comes to name nothing`,
    { ...FACTORY, "a.tsx": drawing(`${pragma} make`, "") },
    [`${pragma} make`, `${pragma} none`],
    { ...JSX, widens: /pragma/ },
  );
}
row(
  "@TS-NOCHECK goes",
  {
    "a.ts": lines(
      "// @TS-NOCHECK",
      "export const first = 1;",
      `export function old(): void { ${needsNumber('""')} ${WEIGHT} }`,
    ),
  },
  ["// @TS-NOCHECK", "// checked"],
);
