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
