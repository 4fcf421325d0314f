// A function that returns only `true`, `false`, `null`, JSX or nothing shows its result by its form.
import { lines } from "../support/project.mjs";
import { BALLAST, row, WEIGHT } from "../support/tables.mjs";

const ONE_PART = { inPart: true, once: true };
const reader = (type) => lines('import { check } from "./a";', `export const result: ${type} = check(1);`);
const checker = (body) => `export function check(size: number | string) { ${body} }${BALLAST}`;

// The filling of an idle function gives the checked code the type that the function has.
for (const [returned, body, right, wrong] of [
  ["true and false", "if (size) return true; return false;", "boolean", "true"],
  ["only true", "if (size) return true; return true;", "boolean", "true"],
  ["true and nothing", "if (size) return; if (size === 0) return true;", "true | undefined", "boolean"],
  ["false and null", "if (size) return null; return false;", "false | null", "boolean"],
]) {
  const idle = `const check = (size: number) => { ${WEIGHT} ${body} };`;
  const sources = { "a.ts": lines(idle, `export function use(): ${right} { return check(1); }`) };
  row(`an idle function returns ${returned}`, sources, [`use(): ${right}`, `use(): ${wrong}`], ONE_PART);
}

// A `true` of its own is a constant for a `const` type parameter, and one in a choice widens.
for (const value of ["true", "Math.random() ? true : null"]) {
  const code = lines(
    "declare function run<const R>(task: () => R): R;",
    `const held = run(() => { ${WEIGHT} if (Math.random()) return ${value}; return null; });`,
    "export function use(): void { let own = held; own = null; }",
  );
  row(`an idle callback returns ${value}`, { "a.ts": code + BALLAST }, ["own = null;", "own = false; held!.absent;"]);
}

const BOTH = "if (size === 1) return true; void 0; return false;";
const SPARES = { spares: ["void 0;", "void 1;"] };
for (const [name, change] of Object.entries({
  "a bare return": ["void 0;", "if (size) return;"],
  "another value": ["void 0;", "if (size) return 0;"],
  null: ["return true;", "return null;"],
  "an end that can be reached": ["return false;", "if (size) return false;"],
})) {
  row(`the result changes with ${name}`, { "a.ts": checker(BOTH), "b.ts": reader("boolean") }, change, SPARES);
}

row(
  "an edit to the body lets its end be reached, under noImplicitReturns",
  { "a.ts": checker("if (size === 1) return; if (size === 2) return true; throw 0;") },
  ["throw 0;", "void 0;"],
  { options: { noImplicitReturns: true } },
);

const ELEMENTS = "declare namespace JSX { interface Element { own: 1 } interface IntrinsicElements { b: {} } }\n";
const withElements = (sources) => ({ ...sources, "elements.d.ts": ELEMENTS });

// The checker looks into each of these to find the result, so an edit to one function can close a circle with an idle one.
for (const [through, body] of Object.entries({
  "a switch": (value) => `switch (typeof ${value}) { case "string": return; }`,
  "a fragment": (value) => `return <><>{${value}}</></>;`,
  "a condition": (value) => `return ${value} ? <b /> : null;`,
})) {
  const demands = { options: { jsx: "preserve" }, widens: /order of checking/ };
  const edited = `export function edited() { ${body("Math.random()")} }`;
  const idle = (next) => `export function idle() { ${WEIGHT} ${body(`${next}()`)} }`;
  const change = ["Math.random()", "idle()"];
  const near = { "a.tsx": lines(idle("edited"), edited) + BALLAST };
  row(`a circle closes through ${through} of an idle function`, withElements(near), change, demands);
  const far = {
    "a.tsx": lines('import { idle } from "./b";', "export const between = () => edited();", edited) + BALLAST,
    "b.tsx": lines('import { between } from "./a";', idle("between")),
  };
  row(`a circle closes through ${through} of another file`, withElements(far), change, demands);
}

row(
  "the last use of the factory goes, and an idle function has one of its own",
  withElements({
    "a.tsx": lines(
      'import { h } from "./h";',
      `export function idle() { ${WEIGHT} const h = () => 0; void h; return <b />; }`,
      "export function edited(): void { void <b></b>; }",
    ),
    "h.ts": "export const h = (...all: unknown[]) => all;",
  }),
  ["void <b></b>;", "void 0;"],
  { options: { jsx: "react", jsxFactory: "h", noUnusedLocals: true } },
);

row(
  "a local enum comes to hide the factory's type of an element",
  withElements({
    "a.tsx": lines(
      "declare namespace h.JSX { interface Element { own: 2 } interface IntrinsicElements { b: {} } }",
      "declare function h(...all: unknown[]): unknown;",
      "export function view() { void 0; return <b />; }",
    ),
    "b.ts": lines('import { view } from "./a";', "export const own: 2 = view().own;"),
  }),
  ["void 0;", "enum h {}"],
  { options: { jsx: "react", jsxFactory: "h" } },
);
