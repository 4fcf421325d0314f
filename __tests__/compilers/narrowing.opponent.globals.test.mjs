// Changed globals, which are followed by name, and the ways in which code reaches one without a plain use of it.
import { BALLAST, row, WEIGHT } from "../support/tables.mjs";

const RETYPE = ["id: number", "id: string"];
const inModule = (code) => `export {};\ndeclare global { ${code} }\n`;
const USER = "interface User { id: number }";
const LOADED = {
  "load.ts": "export declare function load(): User;\n",
  "a.ts": 'import { load } from "./load";\nexport const me = load();\n',
};
const user = (code) => `export function f(): void { ${code}; ${WEIGHT} }\n`;

for (const [home, declare] of [
  ["a script", (code) => `${code}\n`],
  ["`declare global`", inModule],
]) {
  const global = (name, code, others, change = RETYPE, demands) =>
    row(`in ${home}: ${name}`, { "g.d.ts": declare(code), ...others }, change, demands);
  global("a type is reached through another global", USER, {
    "h.d.ts": declare("interface Team { lead: User }"),
    "b.ts": user("({} as Team).lead.id.toFixed()"),
  });
  global("a type is reached through `globalThis`", USER, { "b.ts": user("({} as globalThis.User).id.toFixed()") });
  global("a type is named beside a local value of its name", USER, {
    "b.ts": `const User = 1;\n${user("({} as User).id.toFixed()")}${BALLAST}`,
  });
  global("a type is reached through an inferred value", USER, {
    ...LOADED,
    "b.ts": `import { me } from "./a";\n${user("me.id.toFixed()")}`,
  });
  global("a merged type is reached through an inferred value", USER, {
    "h.d.ts": declare("interface User { name: string }"),
    ...LOADED,
    "b.ts": `import { me } from "./a";\n${user("me.id.toFixed()")}`,
  });
  global(
    "a namespace's member is named by another part of it",
    `namespace App { ${USER} }`.replace(/^/, declare === inModule ? "" : "declare "),
    {
      "h.d.ts": inModule("namespace App { interface Team { lead: User } }"),
      "load.ts": "export declare function load(): App.Team;\n",
      "a.ts": 'import { load } from "./load";\nexport const team = load();\n',
      "b.ts": `import { team } from "./a";\n${user("team.lead.id.toFixed()")}`,
    },
  );
  global("a type comes to clash with its other part", USER, { "h.ts": inModule("interface User { id: (number) }") });
  global(
    "a type is named in JSDoc",
    USER,
    { "b.js": "/** @param {User} who */\nexport function f(who) { who.id.toFixed(); }\n" },
    RETYPE,
    { options: { allowJs: true, checkJs: true } },
  );
}

const globals = (name, code, others, change = RETYPE, demands) =>
  row(name, { "g.ts": inModule(code), ...others }, change, demands);
globals("a constant is exported as the default", "const me: { id: number };", {
  "a.ts": "export default me;\n",
  "b.ts": `import who from "./a";\n${user("who.id.toFixed()")}`,
});
globals("a constant is a shorthand property", "const me: { id: number };", {
  "a.ts": "export const all = { me };\n",
  "b.ts": `import { all } from "./a";\n${user("all.me.id.toFixed()")}`,
});
globals("a namespace is imported under another name", `namespace App { ${USER} }`, {
  "a.ts": "export import Who = App.User;\n",
  "b.ts": `import type { Who } from "./a";\n${user("({} as Who).id.toFixed()")}`,
});
globals("a class is extended", "class User { id: number }", {
  "a.ts": "export class Admin extends User {}\n",
  "b.ts": `import { Admin } from "./a";\n${user("new Admin().id.toFixed()")}`,
});
globals(
  "a type is implemented",
  USER,
  { "b.ts": `export class Admin implements User { id = 1; }\n${BALLAST}` },
  RETYPE,
  { inPart: true },
);
globals(
  "an enum's member is evaluated by another part of it",
  "enum Size { Small = 1 }",
  {
    "h.ts": inModule("enum Size { Least = Small }"),
    "load.ts": "export declare function load(): [Size.Least];\n",
    "a.ts": 'import { load } from "./load";\nexport const least = load();\n',
    "b.ts": `import { least } from "./a";\n${user("const one: 1 = least[0]")}`,
  },
  ["= 1", "= 2"],
);
globals(
  "a constant is a computed key",
  "const KEY: 'a';",
  {
    "a.ts": "export interface Row { [KEY]: 1 }\n",
    "b.ts": `import type { Row } from "./a";\n${user("({} as Row).a")}`,
  },
  ["'a'", "'b'"],
);
globals(
  "a type is the type of a `var`",
  USER,
  { "h.d.ts": "declare var me: User;\n", "b.ts": user("window.me.id.toFixed()") },
  RETYPE,
  { widens: /global/ },
);
globals(
  "a type is a member of a type of the library",
  USER,
  { "h.d.ts": "interface Window { me: User }\n", "b.ts": user("window.me.id.toFixed()") },
  RETYPE,
  { widens: /global/ },
);
globals(
  "a `var` becomes a `let`, and leaves `window`",
  "var me: 1;",
  { "b.ts": user("window.me") },
  ["var me", "let me"],
  { widens: /global/ },
);
globals(
  "a namespace of types gains a value, and joins `window`",
  `namespace App { ${USER} }`,
  { "b.ts": user("window.App") },
  ["interface User", "const n: 1; interface User"],
  { widens: /global/ },
);
globals("a type is named in an augmentation", USER, {
  "a.ts": "export interface Team {}\n",
  "h.ts": 'export {};\ndeclare module "./a" { interface Team { lead: User } }\n',
  "b.ts": `import type { Team } from "./a";\n${user("({} as Team).lead.id.toFixed()")}`,
});
globals("a type's file is deleted", USER, { "b.ts": user("({} as User).id") + BALLAST }, { "g.ts": null });
globals(
  "a new file merges into a type",
  USER,
  { ...LOADED, "b.ts": `import { me } from "./a";\n${user("const other: typeof me = { id: 1 }")}` },
  { "h.d.ts": "interface User { name: string }\n" },
);
globals("a new constant mends a suggestion", "const total: 1;", { "b.ts": user("void amount") + BALLAST }, [
  "const total: 1;",
  "const total: 1; const amounts: 1;",
]);
row(
  "a script's inferred constant changes its type",
  { "g.ts": "const limits = { most: 1 };\n", "b.ts": user("limits.most.toFixed()") },
  ["most: 1", "most: 'a'"],
  { spares: ["most: 1", "most: 2"] },
);
row(
  "a global takes its type from a module",
  { "a.ts": `export ${USER}\n`, "g.d.ts": 'declare const me: import("./a").User;\n', "b.ts": user("me.id.toFixed()") },
  RETYPE,
);

globals("a type's base changes in a third file", USER, {
  "h.ts": inModule("interface Admin extends User {}"),
  "load.ts": "export declare function load(): Admin;\n",
  "a.ts": LOADED["a.ts"],
  "b.ts": `import { me } from "./a";\n${user("me.id.toFixed()")}`,
});
row(
  "a namespace's member hides a global from another part of it",
  {
    "g.d.ts": "declare namespace App { interface Other {} }\n",
    "h.d.ts": `${USER}\ndeclare namespace App { interface Team { lead: User } }\n`,
    "load.ts": "export declare function load(): App.Team;\n",
    "a.ts": LOADED["a.ts"],
    "b.ts": `import { me } from "./a";\n${user("me.lead.id")}`,
  },
  ["Other", "User"],
);

// The global types of `using`, under a `lib` that has none.
const USING = { since: "5.2", options: { target: "esnext" } };
const disposing = "export function work(): void { using held = null; const size: number = 1; }\n";
const DISPOSABLES = "interface Disposable { close(): void }\ninterface AsyncDisposable { close(): void }\n";
row(
  "a file with `using` is checked alone where the program declares its types",
  { "a.ts": disposing, "types.d.ts": DISPOSABLES },
  ["size: number", "size: string"],
  USING,
);
row(
  "`using` comes, and one of its types is only a module's own",
  { "a.ts": "export function work(): void { /* here */ }\n", "types.d.ts": `${DISPOSABLES}export {};\n` },
  ["/* here */", "using held = null;"],
  { ...USING, widens: /may lack/ },
);
row(
  "`using` comes, and its type has a type parameter",
  {
    "a.ts": "export function work(): void { /* here */ }\n",
    "types.d.ts": DISPOSABLES.replace("Disposable {", "Disposable<T> {"),
  },
  ["/* here */", 'using held = null; const size: number = "";'],
  { ...USING, widens: /may lack/ },
);
