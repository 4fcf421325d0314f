// An edit to sealed code alone needs no pass for the errors of declaration files. Any other does.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import { comparing } from "../support/comparison.mjs";
import { ROOT } from "../support/product.mjs";
import { lines, tsconfig } from "../support/project.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";

const { Compilers } = createRequire(import.meta.url)(path.join(ROOT, "dist/checkers/compilers.js"));
const EMIT = { lib: ["es2020"], noEmit: false, outDir: "out", declaration: true, emitDeclarationOnly: true };
const BODY = "export function f(): void { void 0; }";
/** No declaration file can spell out an unnamed class that has a private member. */
const hidden = (modifier) => `class { ${modifier} n = 1 }`;

function pass(name, code, [from, to], { isMade, errors, options }) {
  const files = { "src/a.ts": lines(...code), "tsconfig.json": tsconfig({ ...EMIT, rootDir: "src", ...options }) };
  test(name, (t) =>
    comparing(files, smallLibCompiler(), async (comparison) => {
      await comparison.start();
      const { mock } = t.mock.method(Compilers.prototype, "answer");
      const { got, expected } = await comparison.step({ edit: { "src/a.ts": files["src/a.ts"].replace(from, to) } });
      assert.deepEqual(got, expected);
      assert.equal(got.length, errors);
      const checks = mock.calls.map((call) => call.arguments).filter(([, call]) => call === "check");
      assert.equal(checks.at(-1)[2].declarations, isMade);
    }),
  );
}

pass("a body under a written type is edited", [BODY], ["void 0;", "void 1;"], { isMade: false, errors: 0 });
pass("a body is edited beside an old error", [BODY, `export const A = ${hidden("private")};`], ["void 0;", "void 1;"], {
  isMade: true,
  errors: 1,
});
pass("an inferred body is edited", [`export function f() { return ${hidden("public")}; }`], ["public", "private"], {
  isMade: true,
  errors: 1,
});
pass("a constant gets an export", [BODY, `const A = ${hidden("private")};`, "// end"], ["// end", "export { A };"], {
  isMade: true,
  errors: 1,
});
pass(
  "a declaration stops being internal",
  [BODY, "/** @internal */", `export const A = ${hidden("private")};`],
  ["@internal", "Public"],
  {
    isMade: true,
    errors: 1,
    options: { stripInternal: true },
  },
);
pass(
  "a body stops assigning a variable that an inferred type depends on",
  [
    `const Hidden = ${hidden("private")};`,
    "let value: unknown;",
    "export function f(): void { value = 0; }",
    "export const get = () => (value instanceof Hidden ? () => value : undefined);",
  ],
  ["value = 0;", "void 0;"],
  { isMade: true, errors: 1 },
);
