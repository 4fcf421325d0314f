// What code uses without naming it: a JSX factory or runtime, and the helpers of `tslib`.
import { lines } from "../support/project.mjs";
import { BALLAST, row } from "../support/tables.mjs";

const ELEMENTS = "declare namespace JSX { interface Element {} interface IntrinsicElements { b: {} } }\n";
const IGNORE = "  // @ts-ignore";

/** src/a.tsx has these lines, and is large. */
function large(name, code, change, demands) {
  row(name, { "a.tsx": lines(...code) + BALLAST, "elements.d.ts": ELEMENTS }, change, demands);
}

const body = (name, ...code) => [`export function ${name}(o: {}): void {`, ...code, "}"];

// A file gets one error for each of these, where it first has such code.
for (const [missing, need, demands] of [
  ["runtime", "void <b />;", { options: { jsx: "react-jsx" } }],
  ["fragment", "void <></>;", { options: { jsx: "react", jsxFactory: "Math.abs", jsxFragmentFactory: "Fragment" } }],
  ["tslib", "const { ...rest } = o;", { options: { target: "es2017", importHelpers: true } }],
]) {
  const widens = missing === "tslib" ? /helper|order of checking/ : undefined;
  large(
    `the error about a missing ${missing} comes out from under a directive, in an idle body`,
    [...body("f", IGNORE, `  ${need} void 1;`), ...body("g", `  ${need} void 2;`)],
    [`${need} void 1;`, "void 1;"],
    { ...demands, widens },
  );
  large(
    `it stays under the directive of an idle body when more code needs the ${missing}`,
    [...body("f", IGNORE, `  ${need}`), ...body("g", "  void 2;")],
    ["void 2;", `${need} o.absent;`],
    demands,
  );
  large(
    `it comes out when the body with the directive moves below another that needs the ${missing}`,
    [...body("f", IGNORE, `  ${need}`), ...body("g", `  ${need}`)],
    { "a.tsx": lines(...body("g", `  ${need}`), ...body("f", IGNORE, `  ${need}`, "  o.absent;")) + BALLAST },
    { ...demands, widens },
  );
  large(
    `the error about a missing ${missing} moves to an idle body between two edited ones`,
    [...body("f", `  ${need} void 1;`), ...body("g", `  ${need}`), ...body("h", "  void 3;")],
    { "a.tsx": lines(...body("f", "  o.absent;"), ...body("g", `  ${need}`), ...body("h", `  ${need}`)) + BALLAST },
    demands,
  );
}

const REST = "const { ...rest } = o;";
row(
  "the one error about a helper that tslib lacks comes out from under a directive, in another file",
  {
    "a.ts": lines(...body("f", IGNORE, `  ${REST} void 1;`)),
    "b.ts": lines(...body("g", `  ${REST}`)),
    "tslib.d.ts": 'declare module "tslib" { export const other: 1; }\n',
  },
  [`${REST} void 1;`, "void 1; \n  o.absent;"],
  { options: { target: "es2017", importHelpers: true }, widens: /helper/ },
);

// Where fields are assigned in the constructor, its names hide those that a field's element needs.
const H = "declare function h(...all: unknown[]): unknown;";
for (const [by, pragma, options] of [
  ["an option", [], { jsxFactory: "h" }],
  ["a pragma", ["/** @jsx h */"], {}],
]) {
  const demands = { options: { jsx: "react", useDefineForClassFields: false, ...options } };
  large(
    `a field's new element needs the factory that ${by} names, and an idle constructor hides`,
    [...pragma, H, "void <b />;", "export class A { n = (): void => { void 0; }; constructor() { const h = 1000; } }"],
    ["void 0;", "void <b />;"],
    demands,
  );
  large(
    `a constructor's new local hides the factory that ${by} names from an idle field`,
    [...pragma, H, "export class A { n = (): void => { void <b />; }; constructor() { void 0; } }"],
    ["void 0;", "const h = 1;"],
    demands,
  );
}
