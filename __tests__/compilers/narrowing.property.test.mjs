// A narrow check gives what `tsc` gives: for every carrier of a type, and for random programs and edits.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import test from "node:test";
import { report, shrink, trial } from "../support/agreement.mjs";
import { fill, GLOBAL, JAVASCRIPT, TYPESCRIPT } from "../support/carriers.mjs";
import { compilerDir } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { render } from "../support/programs.mjs";
import { project } from "../support/project.mjs";
import { smallLibCompiler } from "../support/small-lib.mjs";

test("random edits, in memory and on disk", async (t) => {
  const outcomes = [];
  for (const seed of [1, 2, 3, 4, 5, 6, 7, 8]) {
    await t.test(`program ${seed}`, async () => {
      const mismatch = await trial(seed, 25, (outcome) => outcomes.push(outcome));
      if (mismatch) assert.fail(JSON.stringify(await report(await shrink(mismatch)), null, 1));
    });
  }
  const telling = outcomes.filter(({ changedErrors, widened }) => changedErrors && widened.length === 0);
  assert.ok(
    telling.length >= 30,
    `only ${telling.length} of ${outcomes.length} edits changed the errors and ran narrow`,
  );
});

const carriers = [
  ...TYPESCRIPT.map((carrier) => ({ carrier, extension: "ts", kind: "export" })),
  ...JAVASCRIPT.map((carrier) => ({ carrier, extension: "js", kind: "export" })),
  ...GLOBAL.map((carrier) => ({ carrier, extension: "ts", kind: "global" })),
];

/** Each carrier between a literal and a probe, in files of its own. `inline` puts the literal inside it. */
function chains(inline, changedAt) {
  const items = carriers.flatMap(({ carrier, extension, kind }, at) => {
    const common = { route: "named", literal: Number(at === changedAt), kind: "export" };
    return [
      { ...common, name: `A${at}`, file: `src/a${at}.ts`, carrier: TYPESCRIPT[0] },
      {
        ...common,
        name: `B${at}`,
        file: `src/b${at}.${extension}`,
        carrier,
        kind,
        from: inline ? undefined : `A${at}`,
      },
      { ...common, name: `C${at}`, file: `src/c${at}.ts`, probe: "export const $N: number = $E;", from: `B${at}` },
    ];
  });
  return render({ items, files: items.map(({ file }) => file), javascript: true, hasSmallLib: true });
}

for (const inline of [true, false]) {
  test(`each carrier passes on a change ${inline ? "inside it" : "of what it imports"}`, (t) => {
    const files = chains(inline);
    const session = new (library().Session)(project(files, { "node_modules/typescript": smallLibCompiler() }));
    t.after(() => session.close());
    assert.deepEqual(session.baseline, []);
    const faults = [];
    for (const [at, { carrier, kind }] of carriers.entries()) {
      const edit = Object.fromEntries(
        Object.entries(chains(inline, at)).filter(([name, text]) => text !== files[name]),
      );
      const { newDiagnostics, explanation } = session.checkCandidate({ id: "edit", files: edit }, { explain: true });
      if (!newDiagnostics.some(({ file }) => file.endsWith(`/src/c${at}.ts`))) faults.push(`missed: ${carrier}`);
      if (kind !== "global" && explanation.widened.length > 0) faults.push(`widened: ${carrier}`);
    }
    assert.deepEqual(faults, []);
  });
}

/** The kinds of node that no carrier has, by the reason. */
const ELSEWHERE = {
  "its type is fixed, or it has none": "DeleteExpression EmptyStatement WithStatement",
  "a route between files, which `programs.mjs` takes":
    "ImportDeclaration ImportClause NamespaceImport NamedImports ImportSpecifier NamespaceExport ImportType",
  "a scenario of `narrowing.test.mjs`":
    "ExportAssignment ExternalModuleReference NamespaceExportDeclaration MetaProperty ImportAttributes ImportAttribute JsxElement JsxSelfClosingElement JsxOpeningElement JsxClosingElement JsxFragment JsxOpeningFragment JsxClosingFragment JsxAttribute JsxAttributes JsxSpreadAttribute JsxExpression JsxNamespacedName",
  "never in a parsed file": "SyntheticExpression MissingDeclaration ImportTypeAssertionContainer Bundle",
};

test("every kind of node is in a carrier, or accounted for", () => {
  const ts = createRequire(import.meta.url)(compilerDir("6.0"));
  const seen = new Set(
    Object.values(ELSEWHERE).flatMap((names) => names.split(" ").map((name) => ts.SyntaxKind[name])),
  );
  const visit = (node) => void (seen.add(node.kind) && ts.forEachChild(node, visit));
  for (const [code] of [...TYPESCRIPT, ...GLOBAL]) {
    visit(ts.createSourceFile("a.ts", fill(code, { name: "N", value: "1", type: "typeof n" }), ts.ScriptTarget.Latest));
  }
  const isNode = (kind) => kind >= ts.SyntaxKind.FirstNode && kind < ts.SyntaxKind.FirstJSDocNode;
  assert.deepEqual(
    Object.keys(ts.SyntaxKind).filter((name) => isNode(ts.SyntaxKind[name]) && !seen.has(ts.SyntaxKind[name])),
    [],
  );
});
