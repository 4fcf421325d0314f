// An arrow with no `return` gives `void` or `never`. An idle one is blanked once the checker has said which.
import { lines } from "../support/project.mjs";
import { row, WEIGHT } from "../support/tables.mjs";

const ONE_PART = { inPart: true, once: true };
const HELPERS = lines(
  "declare function stop(): never;",
  "declare function sure(value: unknown): asserts value;",
  "interface Demand { (value: false): never; (value: unknown): void }",
  "declare const demand: Demand;",
);
const FORMS = {
  "a constant": (arrow) => [`const idle = ${arrow};`, "idle"],
  "a field": (arrow) => [`class Box { idle = ${arrow}; }`, "new Box().idle"],
  "a static field": (arrow) => [`class Box { static idle = ${arrow}; idle = () => { ${WEIGHT} }; }`, "Box.idle"],
};

/** The edited body takes the result of the idle arrow as a `void`, and then as a `never`. */
function endsAsVoid(name, arrow, read = "") {
  for (const [form, declare] of Object.entries(FORMS)) {
    const [declaration, callee] = declare(arrow);
    const user = `export async function use(): Promise<void> { const own: void = ${read} ${callee}(); return own; }`;
    row(`${name}, as ${form}`, { "a.ts": lines(HELPERS, declaration, user) }, ["own: void", "own: never"], ONE_PART);
  }
}

for (const body of ["void 0;", "if (Math.random()) stop();", "sure(1);", "demand(1);"]) {
  endsAsVoid(`an idle arrow ends after ${body}`, `() => { ${WEIGHT} ${body} }`);
}
endsAsVoid("an idle arrow is async", `async () => { ${WEIGHT} }`, "await");

// Were it taken for `void`, `own` would have an error too.
for (const body of ["throw 0;", "stop();", "sure(false);", "demand(false);", "for (;;);"]) {
  for (const [form, declare] of Object.entries(FORMS)) {
    const [declaration, callee] = declare(`() => { ${WEIGHT} ${body} }`);
    const user = `export function use(): number { const own: number = ${callee}(); return own + 1; }`;
    row(`an idle arrow never gets past ${body} as ${form}`, { "a.ts": lines(HELPERS, declaration, user) }, [
      "own + 1",
      "own.absent",
    ]);
  }
}

for (const [from, to] of [
  ["void", "never"],
  ["never", "void"],
]) {
  const sources = {
    "a.ts": lines(
      'import { end } from "./b";',
      `const idle = () => { ${WEIGHT} end(); };`,
      "export function use(): number { return idle(); }",
    ),
    "b.ts": `export declare function end(): ${from};\n`,
  };
  row(`what an arrow calls goes from ${from} to ${to}`, sources, [`end(): ${from}`, `end(): ${to}`]);
}

row(
  "an idle arrow assigns a variable that the edited code would narrow",
  {
    "a.ts": lines(
      "let size: number | null = [1][0] ?? null;",
      `export const reset = () => { ${WEIGHT} size = null; };`,
      "export function use(): unknown { if (size === null) return; return () => String(size); }",
    ),
  },
  ["String(size)", "size.toFixed()"],
  ONE_PART,
);

row(
  "two names lose a read, and an idle arrow still reads one of them",
  {
    "a.ts": lines(
      "const size = 1, other = 2;",
      `export const idle = (unit: number) => { ${WEIGHT} void (size * unit); };`,
      "export function use(): number { return size + other; }",
    ),
  },
  ["size + other", "0"],
  { options: { noUnusedLocals: true, noUnusedParameters: true }, inPart: true },
);

for (const [through, body] of Object.entries({
  "a switch": (value) => `switch (typeof ${value}) { case "string": throw 0; }`,
  "a generic assertion": (value) => `check(${value});`,
})) {
  const code = lines(
    "declare function check<T>(value: T): asserts value is NonNullable<T>;",
    `export const idle = () => { ${WEIGHT} ${body("edited()")} };`,
    `export function edited() { ${body("Math.random()")} }`,
  );
  row(`a circle closes through ${through} of an idle arrow`, { "a.ts": code }, ["Math.random()", "idle()"], {
    widens: /order of checking/,
  });
}

row(
  "a circle closes through the written type of what an idle arrow calls",
  {
    "a.ts": lines(
      "declare const store: ReturnType<typeof edited> & { clear(): void };",
      `export const idle = () => { ${WEIGHT} store.clear(); };`,
      'export function edited() { switch (typeof Math.random()) { case "string": throw 0; } }',
    ),
  },
  ["Math.random()", "idle()"],
  { widens: /order of checking/ },
);
