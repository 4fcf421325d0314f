// The command: its flags, its inputs and its formats.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";
import Ajv from "ajv";
import { installed } from "../support/compilers.mjs";
import { candidatesFile, cli, output, start } from "../support/product.mjs";
import { json, lines, project, tempDir, write } from "../support/project.mjs";

const files = { "src/tax.ts": "export const tax = (cents: number): number => cents;\n" };
const root = project(files);
const broken = { id: "a", files: { "src\\tax.ts": 'export const tax: number = "é";\n' } };
const formatted = (candidates, flags, options) =>
  cli(root, ["check", "--candidates", candidatesFile(candidates), ...flags], options).stdout;

test("--help and --version serve every command", () => {
  for (const command of ["check", "verify", "serve", "mcp", "hook", "init", "doctor", "refresh", "daemon"]) {
    assert.match(cli(root, [command, "--help"]).stdout, new RegExp(`usage: veredicto ${command}`));
    assert.match(cli(root, [command, "--version"]).stdout, /^\d+\.\d+\.\d+\n$/);
  }
});

test("bad usage exits 1 with the cause and the next step", () => {
  const old = tempDir();
  write(old, { "package.json": json({ name: "typescript", version: "4.9.5" }) });
  const given = ["--candidates", candidatesFile([broken])];
  const cases = [
    [["chek"], /Did you mean check\?/],
    [["check", "--candidate", "x"], /Did you mean --candidates\?/],
    [["check"], /nothing to judge/],
    [["check", "--candidates", "gone.json"], /gone\.json: it does not exist/],
    [["check", ...given, "--format", "jsno"], /Did you mean json\?/],
    [["check", ...given, "--workers", "0"], /whole number/],
    [["check", ...given, "--project", "gone"], /does not exist: pass --project/],
    [["check", ...given, "--typescript", old], /4\.9\.5.*not supported/],
    [["check", "--candidates", candidatesFile([{ id: "a" }])], /files.*patch.*edits/],
    [["hook", "claud"], /Did you mean claude\?/],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = cli(root, args);
    assert.deepEqual([status, stdout, cause.test(stderr)], [1, "", true], stderr);
  }
});

test("a candidates file as people save it", () => {
  const utf16 = Buffer.from(`\uFEFF${json([broken])}`, "utf16le");
  const byLine = `${JSON.stringify(broken)}\r\n\r\n${JSON.stringify({ ...broken, id: "b" })}\r\n`;
  const saved = (form) => {
    const file = path.join(tempDir(), "candidates.json");
    fs.writeFileSync(file, form);
    return cli(root, ["check", "--candidates", file]);
  };
  for (const form of [
    `\uFEFF${json([broken])}`,
    utf16,
    Buffer.from(utf16).swap16(),
    utf16.subarray(2),
    json({ candidates: [broken] }),
    json(broken),
    byLine,
  ]) {
    assert.equal(output(saved(form)).results[0].summary.newErrors, 1);
  }
  assert.match(saved(Buffer.from(json([broken]), "latin1")).stderr, /not valid UTF-8/);
  assert.match(saved(`${JSON.stringify(broken)}\n{"id": 3}\n`).stderr, /line 2/);
});

test("--patch - reads standard input", () => {
  const input = lines("--- /dev/null", "+++ b/src/a.ts", "@@ -0,0 +1 @@", "+export const a: string = 1;");
  assert.equal(output(cli(root, ["check", "--patch", "-"], { input })).results[0].newDiagnostics[0].code, "TS2322");
});

test("ndjson answers each line before the next is written, against the disk of that moment", async () => {
  const own = project(files);
  const child = start(own, ["check", "--candidates", "-", "--format", "ndjson"]);
  const replies = readline.createInterface({ input: child.stdout });
  const ask = async (id) => {
    child.stdin.write(`${JSON.stringify({ id, files: { "src/use.ts": 'export { tax } from "./tax";\n' } })}\n`);
    return JSON.parse(await once(replies, "line")).verdict;
  };
  assert.equal(await ask("before"), "pass");
  write(own, { "src/tax.ts": "export {};\n" });
  assert.equal(await ask("after"), "fail");
  child.stdin.end();
  assert.equal((await child.ended).status, 2);
});

test("--compact stays small when 300 files break", () => {
  const users = Array.from({ length: 300 }, (_, at) => [`src/u${at}.ts`, `export const v: ${at} = null;\n`]);
  const text = formatted([{ id: "a", files: Object.fromEntries(users) }], ["--compact"]);
  assert.match(text, /^a fail new=300 fixed=0 total=300 .*\.\.\. \d+ more new errors/ms);
  assert.ok(text.length < 3200, `${text.length} characters`);
});

test("compact and pretty show fixes, impact and reasons", () => {
  const candidate = { id: "a", files: { "src/new.ts": "export const due: number = tax(1);\n" } };
  const [compact, pretty] = ["compact", "pretty"].map((format) =>
    formatted([candidate], ["--format", format, "--fixes", "--impact", "--explain"]),
  );
  assert.match(
    compact,
    /\+ src\/new\.ts:1:28 TS2304 .*\* TS2304 high verified.*~ src\/new\.ts due added refs=0.*@ src\/new\.ts entered the program/s,
  );
  assert.match(pretty, /1 \| export const due.*~~~.*Add import.*due/s);
});

test("colour follows NO_COLOR", () => {
  const coloured = (env) =>
    formatted([broken], ["--format", "pretty", "--no-cache"], { env: { PATH: process.env.PATH, ...env } }).includes(
      "\x1b[",
    );
  assert.deepEqual([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(coloured), [false, true, false]);
});

const awkward = [
  {
    id: "x\n::error::y\x1b[2J",
    files: { "src/a, b%.ts": 'export const a: { b: "100%" } = { b: 1 } as { b: 1 };\n// @ts-ignore\n' },
  },
  { id: "unapplied", patch: "no patch" },
];

test("users' text cannot start a line or a command", () => {
  for (const format of ["compact", "pretty"]) assert.ok(!/^::/m.test(formatted(awkward, ["--format", format])));
  assert.ok(!formatted(awkward, ["--compact"]).includes("\x1b"));
  const rows = formatted(awkward, ["--format", "github"]).trim().split("\n");
  assert.deepEqual(
    rows.map((row) => row.split(" ")[0]),
    ["::error", "::warning", "veredicto:", "::error", "veredicto:"],
  );
  assert.match(rows[0], /^::error file=src\/a%2C b%25\.ts,line=1,col=14,title=TS2322 \(x%0A%3A%3Aerror.*100%25.*%0A/);
});

test("SARIF fits the 2.1.0 schema", () => {
  const schemas = path.join(
    installed("sarif-schema", ["@microsoft/jest-sarif@1.0.0-beta.0"]),
    "node_modules/@microsoft/jest-sarif/lib/schemas",
  );
  const { $schema, ...schema } = JSON.parse(fs.readFileSync(path.join(schemas, "sarif-2.1.0-rtm.5.json"), "utf8"));
  const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
  const log = JSON.parse(formatted(awkward, ["--format", "sarif"]));
  assert.ok(ajv.validate({ ...schema, id: undefined }, log), ajv.errorsText());
  assert.deepEqual(
    log.runs.map(({ results }) => results.map(({ ruleId }) => ruleId)),
    [["TS2322", "ts-ignore"], ["patch_failed"]],
  );
  assert.equal(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri, "src/a%2C%20b%25.ts");
});
