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

for (const [form, head] of Object.entries({
  "a function": "export function check<Key extends keyof typeof sizes>(key: Key)",
  "an arrow": "export const check = <Key extends keyof typeof sizes>(key: Key) =>",
})) {
  const user = lines('import { check } from "./a";', `export function use(): void { ${WEIGHT} check(1); }`);
  const code = `${head} { const sizes = { 1: 0 }; return Number(sizes[key]); }`;
  row(`${form} keeps its result, and its signature sees the body`, { "a.ts": code, "b.ts": user }, [
    "{ 1: 0",
    "{ 2: 0",
  ]);
}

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

// To see whether a call ends the flow, the checker picks its signature by the arguments.
const ASSERTS = "<T>(value: T): asserts value is NonNullable<T>";
for (const [callee, [declaration, call, others]] of Object.entries({
  "a generic assertion": [`declare function check${ASSERTS};`, "check"],
  "an overload that never returns": [
    "declare function check(value: symbol): never;\ndeclare function check(value: unknown): void;",
    "check",
  ],
  "a method": [`declare const checks: { defined${ASSERTS} };`, "checks.defined"],
  "an assertion with a named type": [`interface Check { ${ASSERTS} }\ndeclare const check: Check;`, "check"],
  "a copy of an overloaded function": [
    `declare function own(value: symbol): never;\ndeclare function own(value: unknown): void;
const check: typeof own = own;`,
    "check",
  ],
  "overloads with a named type": [
    "interface Check { (value: symbol): never; (value: unknown): void }\ndeclare const check: Check;",
    "check",
  ],
  "overloads after a member of a generic alias": [
    "type Check<T> = { level: T; (value: symbol): never; (value: T): void };\ndeclare const check: Check<unknown>;",
    "check",
  ],
  "overloads as an intersection": [
    "declare const check: ((value: symbol) => never) & ((value: unknown) => void);",
    "check",
  ],
  "overloads in an interface and its base": [
    `interface Ends { (value: symbol): never }\ninterface Check extends Ends { (value: unknown): void }
declare const check: Check;`,
    "check",
  ],
  "a whole module": [
    'import check from "./b";',
    "check",
    { "b.d.ts": `declare function own${ASSERTS};\nexport = own;\n` },
  ],
  "a member's type, by its key": [
    `interface Checks { defined${ASSERTS} }\ndeclare const check: Checks["defined"];`,
    "check",
  ],
  "a global copy": [`declare function own${ASSERTS};\ndeclare global { const check: typeof own; }`, "check"],
  "a member that is exported under another name": [
    'import { check } from "./b";',
    "check",
    {
      "b.ts": 'export { own as check } from "./c";\n',
      "c.ts": `interface Checks { defined${ASSERTS} }\nexport declare const own: Checks[keyof Checks];\n`,
    },
  ],
  "an assertion that is renamed twice": [
    'import { passed as check } from "./b";',
    "check",
    { "b.ts": 'export { own as passed } from "./c";\n', "c.ts": `export declare function own${ASSERTS};\n` },
  ],
})) {
  const code = lines(
    declaration,
    `export function idle() { ${WEIGHT} ${call}(edited()); }`,
    `export function edited() { ${call}(Math.random()); }`,
  );
  const sources = { "a.ts": code + BALLAST, ...others };
  row(`a circle closes through a call of ${callee}`, sources, ["Math.random()", "idle()"], {
    widens: /order of checking/,
  });
}

// It also works out what the callee returns, since that can make it a predicate. The edited function stays a `boolean`.
const UNWRITTEN = "(size: number) { return String(size) === undefined; }";
for (const [where, sources] of Object.entries({
  "its own file": { "a.ts": lines(`export function idle() { ${WEIGHT} test(1); }`, `function test${UNWRITTEN}`) },
  "a class": {
    "a.ts": `export class Box { idle() { ${WEIGHT} this.#test(1); } #test${UNWRITTEN} }\nconst idle = new Box().idle;`,
  },
})) {
  row(
    `a circle closes through what may be a predicate, in ${where}`,
    { "a.ts": sources["a.ts"] + BALLAST },
    ["String(size)", "idle()"],
    {
      since: "5.5",
      widens: /order of checking/,
    },
  );
}

// Only the caller of such a function has the error, and the edited code keeps its type.
const PREDICATE = "{ return String(size) === undefined; }";
for (const [callee, [declaration, imported, call]] of Object.entries({
  "a function": [`export function test(size: unknown) ${PREDICATE}`, "{ test }", "test"],
  "a default export": [`export default function test(size: unknown) ${PREDICATE}`, "renamed", "renamed"],
  "a method": [`class Box { test(size: unknown) ${PREDICATE} }\nexport declare const box: Box;`, "{ box }", "box.test"],
  "a method of an object": [
    `const make = () => ({ test(size: unknown) ${PREDICATE} });\nexport declare const box: ReturnType<typeof make>;`,
    "{ box }",
    "box.test",
  ],
})) {
  for (const [use, body] of Object.entries({
    "a statement": `${call}(size);`,
    "a condition": `if (${call}(size)) return size; return null;`,
  })) {
    const sources = (argument) => ({
      "a.ts": lines('import { caller } from "./b";', declaration.replace("String(size)", argument)),
      "b.ts": lines(`import ${imported} from "./a";`, `export function caller(size?: string) { ${WEIGHT} ${body} }`),
    });
    const [open, closed] = ["String(size)", "String(caller())"];
    const demands = { since: "5.5", widens: /order of checking/ };
    row(`a circle closes where another file has ${callee} in ${use}`, sources(open), [open, closed], demands);
    row(`a circle opens where another file has ${callee} in ${use}`, sources(closed), [closed, open], demands);
  }
}

// A call that is no condition takes the result, so a circle through it has an error in the edited function.
for (const [place, body] of Object.entries({
  "an assignment": "let own: boolean | 0 = 0; own = test(1); return own;",
  "a property": "return { own: test(1) };",
  "an operand of await": "return await test(1);",
  "a spread": "return { ...test(1) };",
})) {
  const sources = {
    "a.ts": lines('import { caller } from "./b";', `export function test(size: unknown) ${PREDICATE}`),
    "b.ts": lines('import { test } from "./a";', `export async function caller() { ${WEIGHT} ${body} }`),
  };
  const name = `a function that may be a predicate is called in ${place}`;
  row(`${name}, and a circle closes`, sources, ["String(size)", "String(caller())"], { widens: /order of checking/ });
  const edits = { ...sources, "a.ts": sources["a.ts"].replace("String(size)", "String([size, caller])") };
  row(`${name}, whose caller is spared`, edits, ["[size,", "[absent,"], { spares: ["[size,", "[0, size,"] });
}

row(
  "a function that may be a predicate is called in a fragment, and a circle closes",
  withElements({
    "a.ts": lines('import { caller } from "./b";', `export function test(size: unknown) ${PREDICATE}`),
    "b.tsx": lines('import { test } from "./a";', `export function caller() { ${WEIGHT} return [<>{test(1)}</>]; }`),
  }),
  ["String(size)", "String(caller())"],
  { options: { jsx: "preserve" }, widens: /order of checking/ },
);

const IS_TREE = "(node: unknown) => String(node).length > 0";
for (const [where, [declaration, imported, call]] of Object.entries({
  "a constant": [`export const isTree = ${IS_TREE};`, "{ isTree }", "isTree"],
  "a default export": [`export default ${IS_TREE};`, "isTree", "isTree"],
  "a call": [
    `declare function memo<T>(options: object, own: T): T;\nexport const isTree = memo({ most: 1 }, ${IS_TREE});`,
    "{ isTree }",
    "isTree",
  ],
  "a quoted member": [`export const tests = { isTree: ${IS_TREE} };`, "{ tests }", 'tests["isTree"]'],
})) {
  const sources = {
    "a.ts": lines('import { items } from "./b";', declaration),
    "b.ts": lines(
      `import ${imported} from "./a";`,
      `export function items(node: unknown) { ${WEIGHT} if (${call}(node)) return [node]; return []; }`,
    ),
  };
  row(`a circle closes through an arrow in ${where}`, sources, ["String(node)", "items(node)"], {
    since: "5.5",
    widens: /order of checking/,
  });
}

row(
  "a circle closes through a callee beside a comma",
  {
    "a.ts":
      lines(
        `export function idle() { ${WEIGHT} afterEdited.run(), void 0; }`,
        "export function edited() { Math.random(), void 0; }",
        "const afterEdited = { run: () => 0, result: edited() };",
        "const afterIdle = { run: () => 0, result: idle() };",
      ) + BALLAST,
  },
  ["Math.random()", "afterIdle.run()"],
  { widens: /order of checking/ },
);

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
