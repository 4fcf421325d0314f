// `parent` through each front end, and `apply`.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { withDaemon } from "../support/daemon.mjs";
import { candidatesFile, check, cli, cliPath, conforming, library, output, serve, start } from "../support/product.mjs";
import { fingerprint, lines, project, write } from "../support/project.mjs";

const files = {
  "src/price.ts": "export const price = (cents: number) => cents;\n",
  "src/cart.ts": 'import { price } from "./price";\nexport const total = price(1);\n',
};
const step = (id, parent, file, oldText, newText) => ({ id, parent, edits: [{ file, oldText, newText }] });
const widen = step("widen", undefined, "src/price.ts", "number)", "number, count: number)");
const mend = step("mend", "widen", "src/cart.ts", "(1)", "(1, 2)");
const renaming = (from, to) => lines(`diff --git a/${from} b/${to}`, `rename from ${from}`, `rename to ${to}`);
const apply = (root, candidates, ...flags) =>
  cli(root, ["apply", "--candidates", candidatesFile(candidates), ...flags]);

test("a child fails alone when its line is broken, and says where", () => {
  const root = project(files);
  const missed = step("missed", undefined, "src/price.ts", "not there", "");
  const childOf = (id, parent) => ({ id, parent, files: {} });
  const line = [childOf("early", "widen"), widen, missed, childOf("a", "missed"), childOf("b", "a"), mend];
  const { results } = check(root, [...line, childOf("self", "self"), childOf("c", "early")], ["--with-files"]);
  assert.deepEqual(
    results.map(({ error, verdict }) => error?.code ?? verdict),
    [
      "parent_failed",
      "fail",
      "patch_failed",
      "parent_failed",
      "parent_failed",
      "pass",
      "parent_failed",
      "parent_failed",
    ],
  );
  assert.match(results[0].error.message, /parent "widen" is unknown/);
  assert.match(results[4].error.message, /builds on "missed", which did not apply/);
  assert.deepEqual(Object.keys(results[5].files), [path.join(root, "src/cart.ts"), path.join(root, "src/price.ts")]);
});

test("HTTP, MCP and the daemon take parents, and give the texts of a line", async (t) => {
  const { root, run } = withDaemon(t, files);
  const request = { candidates: [widen, mend], withFiles: true, failFast: true };
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [cliPath(), "mcp"], cwd: root, env: process.env };
  await client.connect(new StdioClientTransport(server));
  t.after(() => client.close());
  const flags = ["--candidates", candidatesFile(request.candidates), "--with-files", "--fail-fast"];
  const replies = [
    await (await serve(t, root, "--workers", "1")).post("/v1/check", request),
    (await client.callTool({ name: "check", arguments: request })).structuredContent,
    output(run(["check", "--daemon", ...flags])),
  ];
  for (const { results } of replies) {
    const [parent, child] = results;
    assert.deepEqual([parent.verdict, child.verdict], ["fail", "pass"]);
    assert.match(child.files[path.join(root, "src/price.ts")], /count: number/);
  }
});

test("an old error follows its file through the renames of a whole line", () => {
  const root = project({ "src/a.ts": "export const a: string = 1;\n" });
  const line = [
    { id: "b", patch: renaming("src/a.ts", "src/b.ts") },
    { id: "c", parent: "b", patch: renaming("src/b.ts", "src/c.ts") },
  ];
  const { summary } = check(root, line).results[1];
  assert.deepEqual([summary.newErrors, summary.fixedErrors, summary.totalErrors], [0, 0, 1]);
});

test("in a stream on two workers, a long line follows the disk", async (t) => {
  const root = project(files);
  const child = start(root, ["check", "--candidates", "-", "--format", "ndjson", "--workers", "2"]);
  t.after(() => child.kill());
  const replies = readline.createInterface(child.stdout);
  const ask = async (candidate) => {
    child.stdin.write(`${JSON.stringify(candidate)}\n`);
    const { error, verdict } = JSON.parse((await once(replies, "line"))[0]);
    return error?.message ?? verdict;
  };
  assert.equal(await ask({ ...widen, files: { "notes.md": "x".repeat(50_000) } }), "fail");
  assert.equal(await ask(mend), "pass");
  write(root, { "src/late.ts": files["src/cart.ts"] });
  assert.equal(await ask({ id: "idle", parent: "mend", files: {} }), "fail");
  assert.equal(await ask(step("late", "idle", "src/late.ts", "(1)", "(1, 2)")), "pass");
});

test("compiler options that cannot be used are refused by name", () => {
  const root = project(files);
  const refusal = (options) => {
    const run = cli(root, ["check", "--candidates", candidatesFile([widen]), "--compiler-options", options]);
    assert.equal(run.status, 1, run.stdout);
    return run.stderr;
  };
  assert.match(refusal("strict"), /must be JSON/);
  assert.match(refusal("[]"), /must be an object/);
  assert.match(refusal('{"noUnusedLocal": false}'), /noUnusedLocal\b/);
  assert.match(refusal('{"strict": "no"}'), /strict.*boolean/);
  assert.match(refusal('{"noCheck": null}'), /noCheck cannot be null/);
});

test("apply writes a line's texts, and keeps modes and bytes that are no UTF-8", () => {
  const root = project({ ...files, "bin/run.sh": "true\n", "src/old/only.ts": "export {};\n" });
  fs.chmodSync(path.join(root, "bin/run.sh"), 0o755);
  fs.writeFileSync(path.join(root, "src/latin.ts"), Buffer.from("// caf\xe9\nexport const n = 1;\n", "latin1"));
  const last = {
    ...step("last", "mend", "src/latin.ts", "n = 1", "n = 2"),
    files: { "src/old/only.ts": null },
    patch: renaming("bin/run.sh", "tools/run.sh"),
  };
  const run = apply(root, [widen, mend, last], "--id", "last", "--json");
  const { written, deleted } = conforming(JSON.parse(run.stdout), "ApplyResult");
  assert.deepEqual([written.length, deleted.length], [4, 2]);
  assert.match(fs.readFileSync(path.join(root, "src/cart.ts"), "utf8"), /price\(1, 2\)/);
  assert.equal(fs.readFileSync(path.join(root, "src/latin.ts"), "latin1"), "// caf\xe9\nexport const n = 2;\n");
  assert.equal(fs.statSync(path.join(root, "tools/run.sh")).mode & 0o777, 0o755);
  assert.deepEqual(fs.readdirSync(path.join(root, "src")), ["cart.ts", "latin.ts", "price.ts"]);
});

test("apply changes nothing when a part cannot be written", () => {
  const root = project(files);
  const before = fingerprint(root);
  const change = { "src/cart.ts": null, "src/new/a.ts": "", "src/price.ts": "" };
  const binary = lines("diff --git a/a.png b/a.png", "Binary files a/a.png and b/a.png differ");
  const refused = [
    [{ files: { ...change, [`src/z/${"z".repeat(300)}.ts`]: "" } }, /cannot write .*Nothing was changed/],
    [{ files: change, patch: binary }, /a\.png without giving its text/],
    [{ files: { ...change, "../outside.ts": "" } }, /outside the workspace/],
    [{ files: change, parent: "nobody" }, /"nobody" is unknown/],
  ];
  for (const [candidate, cause] of refused)
    assert.throws(() => library().apply([{ id: "a", ...candidate }], "a", { project: root }), cause);
  assert.match(apply(root, [widen, mend]).stderr, /pass --id/);
  assert.equal(apply(root, [mend]).status, 2);
  assert.equal(fingerprint(root), before);
});
