// What is tested holds the bytes that the file would have, and what a result cannot spell is warned of.
import assert from "node:assert/strict";
import test from "node:test";
import { candidatesFile, check, cli, output } from "../support/product.mjs";
import { json, lines, project } from "../support/project.mjs";

const text = (n) => lines('export const drink = "caf\xe9";', `export const n = ${n};`);
const encoded = (n) => ({
  "src/latin.ts": Buffer.from(text(n), "latin1"),
  "src/wide.ts": Buffer.from(`\uFEFF${text(n)}`, "utf16le"),
});
const edits = Object.keys(encoded(1)).map((file) => ({ file, oldText: "n = 1", newText: "n = 2" }));

test("verify tests an edited Latin-1 or UTF-16 file with its own bytes", () => {
  const comparisons = Object.entries(encoded(2)).map(
    ([file, bytes]) => `assert.equal(fs.readFileSync("${file}", "hex"), "${bytes.toString("hex")}");`,
  );
  const root = project({
    ...encoded(1),
    "package.json": json({ scripts: { test: "node compare.mjs" } }),
    "compare.mjs": lines('import assert from "node:assert";', 'import fs from "node:fs";', ...comparisons),
  });
  const candidates = candidatesFile([
    { id: "both", edits },
    { id: "one", edits: edits.slice(1) },
  ]);
  const { results } = output(cli(root, ["verify", "--json", "--candidates", candidates]));
  assert.deepEqual(Object.fromEntries(results.map(({ id, ok }) => [id, ok])), { both: true, one: false });
});

test("a result warns of the file whose text has U+FFFD in place of a byte", () => {
  const [{ warnings }] = check(project(encoded(1)), [{ id: "a", edits }], ["--repair"]).results;
  assert.equal(warnings.length, 1);
  assert.equal(warnings[0].code, "not_utf8");
  assert.match(warnings[0].message, /latin\.ts/);
});
