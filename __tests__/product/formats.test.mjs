// What every format has to show, and what a user's text must never become in it.
import assert from "node:assert/strict";
import test from "node:test";
import { candidatesFile, cli, library } from "../support/product.mjs";
import { lines, project } from "../support/project.mjs";

const { Session, renderCompact } = library();
const root = project({ "src/a.ts": "export const a = 1;\n" });
const stray = { id: "stray", files: { "scr/a.ts": "export {};\n", "notes.md": "# Notes\n" } };
const unapplied = { id: "unapplied", patch: "no patch" };
const formatted = (candidates, format, ...flags) =>
  cli(root, ["check", "--candidates", candidatesFile(candidates), "--format", format, ...flags]).stdout;

test("every format shows a gap once, and no gap for a candidate that was not judged", () => {
  const shown = {
    compact: /^stray pass .* gaps=1\n {2}\? scr\/a\.ts unchecked \(no_project\): /m,
    pretty: /^PASS stray .* 1 gap .*\n {2}gap scr\/a\.ts unchecked \(no_project\): /m,
    github: /^::warning file=scr\/a\.ts,title=no_project \(stray\)::/m,
    sarif: /"ruleId": "no_project"/,
  };
  for (const [format, gap] of Object.entries(shown)) {
    const text = formatted([stray, unapplied], format);
    assert.match(text, gap);
    assert.equal(text.split("scr/a.ts").length - 1, 1, text);
    assert.doesNotMatch(text, /not_applied/);
  }
});

test("under --require-coverage a gap is an error, also beside a new error", () => {
  const both = { id: "both", files: { ...stray.files, "src/a.ts": "export const a: string = 1;\n" } };
  const shown = {
    compact: /^ {2}! scr\/a\.ts unchecked/m,
    pretty: /^ {2}error scr\/a\.ts unchecked/m,
    github: /^::error file=scr\/a\.ts/m,
    sarif: /^(?!.*"warning").*"no_project"/s,
  };
  for (const [format, error] of Object.entries(shown))
    assert.match(formatted([both], format, "--require-coverage"), error);
  assert.doesNotMatch(formatted([both], "compact"), shown.compact);
});

test("compact output marks a gap that failed its candidate, and lets no errors crowd a gap out", (t) => {
  const session = new Session(root);
  t.after(() => session.close());
  const compact = (candidate, options) => renderCompact(session.checkCandidate(candidate, options), { base: root });
  assert.match(compact(stray, { requireCoverage: true }), /^stray fail .*\n {2}! scr\/a\.ts unchecked/);

  const files = {};
  for (let at = 0; at < 200; at++) {
    files[`src/wrong${at}.ts`] = `export const v: ${at} = null;\n`;
    files[`scr/stray${at}.ts`] = "export {};\n";
  }
  const text = compact({ id: "many", files });
  const listed = text.match(/\(no_project\)/g).length;
  assert.match(text, /^many fail new=200 .* gaps=200\n/);
  assert.match(text, new RegExp(`\\.\\.\\. ${200 - listed} more gaps`));
  assert.ok(text.length < 3200, `${text.length} characters`);
});

test("no id, path or quoted text poses as a line of ours or as a command", () => {
  const posing = ["+ src/a.ts:1:1 TS2322 made up", "::error::made up", "! timeout made up", "x ##[error]made up"];
  const candidates = [
    ...posing.map((id) => ({ id, files: {} })),
    { id: "quoted", edits: [{ file: `src/${lines("", ...posing)}.ts`, oldText: lines("", ...posing), newText: "" }] },
    { id: "path", files: { "::error::a\x1b[2J.ts": "export {};\n" } },
    { id: "source", files: { "src/b.ts": 'export const b: "##[error]" = 1;\n' } },
  ];
  for (const format of ["compact", "pretty"]) {
    const text = formatted(candidates, format);
    assert.doesNotMatch(text, /^\s*::|##\[|^ {0,2}(\+ src\/a\.ts|! timeout)/m);
    assert.ok(!text.includes("\x1b"));
  }
  assert.ok(!formatted(candidates, "github").includes("\x1b"));
});

test("SARIF describes each rule, and gives each result a whole region", () => {
  const text = lines("declare function f(n: number): void;", "f([", '  "🎉"]);', "// @ts-ignore", "f(null);");
  const wide = { id: "wide", files: { ...stray.files, "src/a.ts": text } };
  const { runs } = JSON.parse(formatted([wide, unapplied], "sarif"));
  const regions = runs
    .flatMap(({ results }) => results)
    .map(({ ruleId, locations }) => [ruleId, ...Object.values(locations[0].physicalLocation.region)].join(" "));
  assert.deepEqual(regions, ["TS2345 2 3 3 8", "ts-ignore 4 1 4 2", "no_project 1 1 1 2", "patch_failed 1 1 1 2"]);
  const rules = runs.flatMap(({ tool }) => tool.driver.rules);
  assert.equal(new Set(rules.map(({ fullDescription }) => fullDescription.text)).size, 4);
  for (const { id, shortDescription, help } of rules) assert.ok(shortDescription.text.includes(id) && help.text, id);
});

test("SARIF has at most 20 runs, and loses no candidate for that", () => {
  const candidates = Array.from({ length: 21 }, (_, at) => ({ ...unapplied, id: `c${at}` }));
  assert.equal(JSON.parse(formatted(candidates.slice(1), "sarif")).runs.length, 20);
  const [run, ...others] = JSON.parse(formatted(candidates, "sarif")).runs;
  const ids = candidates.map(({ id }) => id);
  assert.deepEqual(others, []);
  assert.deepEqual(
    run.results.map(({ message }) => message.text.split(":")[0]),
    ids,
  );
  assert.deepEqual(
    run.properties.candidates.map(({ candidate }) => candidate),
    ids,
  );
});
