// Seeded refactorings of programs full of errors. One that keeps the meaning adds and fixes nothing, and a planted
// error is always new. SEEDS=500 runs more of them.
import assert from "node:assert/strict";
import test from "node:test";
import { assertOutcome, judgeAll } from "../support/pairing.mjs";
import { random } from "../support/random.mjs";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 40) }, (_, seed) => seed + 1);

/** Statements with one error, and the same without it. `$` is the function's parameter and `#` a number. */
const MISTAKES = [
  { wrong: 'const v#: number = "s#";', right: "const v#: number = #;" },
  { wrong: "log($.age, #);", right: "log($?.age, #);" },
  { wrong: 'take("s#", #);', right: "take(#, #);" },
  { wrong: "log(missing, #);", right: "log(null, #);" },
  { wrong: "log($?.nope, #);", right: "log($?.name, #);" },
  { wrong: 'const u#: @ = { age: "s#", name: "n" };', right: 'const u#: @ = { age: #, name: "n" };' },
  { wrong: "const w#: @ = #;", right: 'const w#: @ = { age: #, name: "n" };' },
];

function program(choose) {
  let count = 0;
  const next = () => ++count;
  const statement = (isWrong) => ({ mistake: choose.pick(MISTAKES), isWrong, number: next(), wrapper: null });
  const body = () => [true, choose.chance(0.5), choose.chance(0.5), false].map(statement);
  const functions = [0, 1, 2, 3].map(() => ({ name: `f${next()}`, parameter: "user", file: "a.ts", body: body() }));
  return { functions, typeName: "User", isReformatted: false, next };
}

function print({ functions, typeName, isReformatted }) {
  const files = {
    "shared.ts": [
      `export interface ${typeName} { age: number; name: string }`,
      "export declare function log(...values: unknown[]): void;",
      "export declare function take(a: number, b: number): void;\n",
    ].join("\n"),
  };
  const imports = `import { log, take, type ${typeName} } from "./shared";\n`;
  files["a.ts"] = imports;
  for (const { name, parameter, file, body } of functions) {
    const line = ({ mistake, isWrong, isPlanted, number, wrapper, callee }) => {
      let text = callee ? `${callee.name}($);` : mistake[isWrong ? "wrong" : "right"];
      text = text.replaceAll("$", parameter).replaceAll("#", number).replaceAll("@", typeName);
      if (isReformatted) text = text.replaceAll('"', "'").replace(/;$/, "");
      if (isReformatted && !isPlanted) text = text.replaceAll(", ", ",\n\t\t");
      if (isPlanted) text += " // new";
      if (callee && callee.file !== file)
        files[file] = `import { ${callee.name} } from "./${callee.file.slice(0, -3)}";\n${files[file]}`;
      return wrapper ? wrapper.replace("%", () => `\n  ${text}\n`) : `  ${text}`;
    };
    files[file] ??= imports;
    const statements = body.map(line).join("\n");
    files[file] += `export function ${name}(${parameter}?: ${typeName}) {\n${statements}\n}\n`;
  }
  return files;
}

const shuffle = (choose, items) => items.push(...items.splice(choose.below(items.length), 1));

const REFACTORINGS = {
  "rename a parameter": (choose, { functions, next }) => {
    choose.pick(functions).parameter = `p${next()}`;
  },
  "rename a function": (choose, { functions, next }) => {
    choose.pick(functions).name = `g${next()}`;
  },
  "rename the type": (_, code) => {
    code.typeName = "Account";
  },
  "reorder functions": (choose, { functions }) => shuffle(choose, functions),
  "reorder statements": (choose, { functions }) => shuffle(choose, choose.pick(functions).body),
  reformat: (_, code) => {
    code.isReformatted = true;
  },
  wrap: (choose, { functions }) => {
    const wrappers = ["try {%} finally {}", "if (Date.now()) {%}", "[1].forEach(() => {%});"];
    choose.pick(choose.pick(functions).body).wrapper = `;${choose.pick(wrappers)}`;
  },
  extract: (choose, { functions, next }) => {
    const from = choose.pick(functions);
    const callee = { name: `h${next()}`, parameter: choose.pick([from.parameter, "who"]), file: from.file };
    const at = choose.below(from.body.length);
    callee.body = from.body.splice(at, 1 + choose.below(2), { callee });
    functions.push(callee);
  },
  "move to another file": (choose, { functions }) => {
    choose.pick(functions).file = choose.pick(["b.ts", "c.ts"]);
  },
};

function refactor(choose, code, steps) {
  const names = Array.from({ length: steps }, () => choose.pick(Object.keys(REFACTORINGS)));
  for (const name of names) REFACTORINGS[name](choose, code);
  return names;
}

function holds(make, expected) {
  const changes = SEEDS.map((seed) => {
    const choose = random(seed);
    const code = program(choose);
    const before = print(code);
    return { seed, before, steps: make(choose, code), after: print(code) };
  });
  const failures = [];
  for (const [index, outcome] of judgeAll(changes).entries()) {
    const { seed, steps, before, after } = changes[index];
    assert.ok(outcome.errorsBefore >= 4);
    try {
      assertOutcome(outcome, after, expected, "");
    } catch {
      const texts = [before["a.ts"], after["a.ts"], after["b.ts"], after["c.ts"]].join("----\n");
      failures.push(
        `seed ${seed}: ${steps.join(", ")}: ${JSON.stringify(outcome)}\n${failures.length < 3 ? texts : ""}`,
      );
    }
  }
  assert.equal(failures.length, 0, failures.join("\n"));
}

test("a refactoring adds and fixes nothing", () => {
  holds((choose, code) => refactor(choose, code, 1 + choose.below(4)), {});
});

test("a planted error is new, also while an old one of its kind is mended or deleted", () => {
  holds(
    (choose, code) => {
      const [mended, ...others] = code.functions;
      const [old] = mended.body;
      if (choose.chance(0.5)) old.isWrong = false;
      else mended.body.shift();
      // At the far end of the same function, or anywhere in another: not where the old one could have been rewritten.
      const { body } = choose.pick([mended, ...others]);
      const planted = { mistake: old.mistake, isWrong: true, isPlanted: true, number: code.next() };
      body.splice(body === mended.body ? body.length : choose.below(body.length + 1), 0, planted);
      return refactor(choose, code, choose.below(3));
    },
    { fixed: 1 },
  );
});
