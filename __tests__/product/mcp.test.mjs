// The MCP server, through the official client.
import assert from "node:assert/strict";
import test from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { FILES } from "../support/daemon.mjs";
import { SLOW } from "../support/processes.mjs";
import { cliPath, conforming } from "../support/product.mjs";
import { commitAll, json, project, tempDir, write } from "../support/project.mjs";

async function connected(t, cwd) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath(), "mcp"], cwd, env: process.env }),
  );
  t.after(() => client.close());
  // The client holds each result against the schemas of this listing.
  const { tools } = await client.listTools();
  return { tools, call: (name, input, options) => client.callTool({ name, arguments: input }, options) };
}

const disk = { candidates: [{ id: "disk", files: {} }] };
const verdictOf = ({ structuredContent }) => conforming(structuredContent).results[0].verdict;

test("check, refresh and verify", async (t) => {
  const root = project({ ...FILES, "package.json": json({ scripts: { test: "node -e 0" } }) });
  const { tools, call } = await connected(t, root);
  assert.deepEqual(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    [
      ["check", true],
      ["verify", false],
      ["refresh", false],
    ],
  );
  assert.match(tools[1].description, /RUNS CODE/);
  for (const edit of [
    { file: "src/a.ts", oldText: "1", newText: '"1"' },
    { file_path: "src/a.ts", old_string: "1", new_string: '"1"' },
  ]) {
    const checked = await call("check", { candidates: [{ id: "a", edits: [edit] }], fixes: true, impact: true });
    assert.deepEqual([verdictOf(checked), /^a fail.*TS2322/ms.test(checked.content[0].text)], ["fail", true]);
  }
  write(root, { "src/a.ts": FILES["src/old.ts"] });
  assert.equal(verdictOf(await call("check", disk)), "fail");
  assert.equal((await call("refresh", {})).structuredContent.baseline.errorCount, 2);
  assert.equal((await call("verify", disk)).structuredContent.results[0].behaviorVerified, true);
  assert.match((await call("verify", {})).content[0].text, /types NOT verified/);
});

test("a call can name a commit as its baseline, and cannot save one", async (t) => {
  const root = project(FILES);
  commitAll(root);
  write(root, { "src/new.ts": FILES["src/old.ts"] });
  const { call } = await connected(t, root);
  assert.equal(verdictOf(await call("check", { ...disk, base: "HEAD", sameOptions: true })), "fail");
  assert.equal(verdictOf(await call("check", disk)), "pass");
  const verified = await call("verify", { base: "HEAD", skipTests: true });
  assert.equal(verified.structuredContent.results[0].check.verdict, "fail");
  assert.match((await call("check", { ...disk, saveBaseline: "file" })).content[0].text, /writes no file/);
});

test("a cancelled call frees its worker", async (t) => {
  const { call } = await connected(t, project(FILES));
  await assert.rejects(
    call("check", { candidates: [{ id: "slow", files: SLOW }] }, { signal: AbortSignal.timeout(1000) }),
  );
  assert.equal(verdictOf(await call("check", disk)), "pass");
});

test("a missing project is an error that a model can read", async (t) => {
  const { isError, content } = await (await connected(t, tempDir())).call("check", disk);
  assert.deepEqual([isError, /no tsconfig\.json/.test(content[0].text)], [true, true]);
});

test("the tools can require coverage, and an unknown argument warns and does nothing", async (t) => {
  const root = project({ ...FILES, "package.json": json({ scripts: { test: "node -e 0", other: "node -e 1" } }) });
  const { call } = await connected(t, root);
  const candidates = [{ id: "stray", files: { "scr/a.ts": "" } }];
  const checked = await call("check", { candidates, requireCoverage: true, fix: true });
  assert.equal(verdictOf(checked), "fail");
  assert.match(checked.content[0].text, /unknown_field.*"fixes"/);
  const verified = await call("verify", { testScript: "other" });
  assert.match(verified.content[0].text, /unknown_field.*"testScript"/);
  assert.doesNotMatch(JSON.stringify(verified.structuredContent), /other/);
});
