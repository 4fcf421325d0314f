// A part is shorter than its file. The places and quotes in a result are still those of the file.
// The oracle reads neither related places nor the later lines of a message, so these are written out.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { compilerDir, TS } from "../support/compilers.mjs";
import { watchParts } from "../support/parts.mjs";
import { library } from "../support/product.mjs";
import { project, tsconfig } from "../support/project.mjs";
import { WEIGHT } from "../support/tables.mjs";

const ranInPart = watchParts();
const DOCUMENTED = ["/**", " * Größer 🎉", " */"];

/** Where `code` starts in `text`, and how long it is. */
function placeOf(text, code) {
  const lines = text.slice(0, text.indexOf(code)).split("\n");
  return { position: { line: lines.length, col: lines.at(-1).length + 1 }, length: code.length };
}

for (const [name, end] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`an error and its related place stand where the file has them, with ${name}`, { skip: TS === "7.0" }, (t) => {
    const idle = (index) => [...DOCUMENTED, `export function idle${index}(): void {`, `  void "🎉"; ${WEIGHT}`, "}"];
    const declared = "export function take(first: 1, /* é */ second: 2): void {";
    const kit = [...idle(1), ...idle(2), declared, "  void 0;", "}", 'export const LAST: "last" = "last";'].join(end);
    const use = ['import { take } from "./kit";', ...idle(1), ...idle(2), "export function go(): void { take(1, 2); }"];
    const root = project({ "tsconfig.json": tsconfig(), "src/kit.ts": kit, "src/use.ts": use.join(end) });
    const session = new (library().Session)(path.join(root, "tsconfig.json"), { typescript: compilerDir() });
    t.after(() => session.close());
    const edited = kit.replace("second: 2", "second: 2, third: 3");
    ranInPart();
    const { newDiagnostics } = session.checkCandidate({ id: "more", files: { "src/kit.ts": edited } });
    assert.ok(ranInPart());
    const [{ file, position, related }, ...others] = newDiagnostics;
    assert.deepEqual(
      [path.basename(file), position, others],
      ["use.ts", placeOf(use.join(end), "take(1").position, []],
    );
    assert.deepEqual(
      related.map(({ position, length }) => ({ position, length })),
      [placeOf(edited, "third: 3")],
    );
  });
}

test("a message quotes a comment as the file has it", (t) => {
  const key = ["[", ...DOCUMENTED, "KEY]"].join("\n");
  const text = [
    'const KEY = "key";',
    `class Box { private ${key} = 1; }`,
    `export function idle(): void { ${WEIGHT} }`,
    "export function go(): void { void 0; }",
  ].join("\n");
  const root = project({ "tsconfig.json": tsconfig(), "src/a.ts": text });
  const session = new (library().Session)(path.join(root, "tsconfig.json"), { typescript: compilerDir() });
  t.after(() => session.close());
  const files = { "src/a.ts": text.replace("void 0", "new Box().key") };
  assert.deepEqual(
    session.checkCandidate({ id: "reads", files }).newDiagnostics.map((it) => it.message),
    [`Property '${key}' is private and only accessible within class 'Box'.`],
  );
});
