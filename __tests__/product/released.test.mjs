// What 0.1.0 offered stays: programs written against it keep working, and files that it stored still open.
// `__tests__/fixtures/released` holds that release's facts. They are never updated: new things are simply not in them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { tscErrors } from "../support/compilers.mjs";
import { FILES, withDaemon } from "../support/daemon.mjs";
import { commandsOf, outline, outlineSchema, replyBreaks, requestBreaks } from "../support/interface.mjs";
import { candidatesFile, cli, cliPath, conforming, library, ROOT, serve } from "../support/product.mjs";
import { json, project, tsconfig, write } from "../support/project.mjs";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const released = (name) => JSON.parse(read(`__tests__/fixtures/released/${name}.json`));

const root = project({ ...FILES, "package.json": json({ scripts: { test: "node -e 0", red: "exit 1" } }) });
const good = { id: "good", files: { "src/b.ts": "export const b = 2;\n" } };
const bad = { id: "bad", files: { "src/b.ts": "export const b: string = 2;\n" } };
const verdicts = ({ results }) => results.map(({ verdict }) => verdict);

test("every command keeps its words and its flags", () => {
  const present = commandsOf(cliPath());
  for (const [name, { words, flags }] of Object.entries(released("commands"))) {
    for (const word of words) assert.ok(present[name]?.words.includes(word), `${name} ${word}`);
    for (const [flag, kind] of Object.entries(flags)) assert.equal(present[name]?.flags[flag], kind, `${name} ${flag}`);
  }
});

test("every format is served, and the exit code is 0 for a pass, 2 for a failure and 1 for bad usage", () => {
  const [passing, failing] = [[good], [good, bad]].map((batch) => ["--candidates", candidatesFile(batch)]);
  const formats = ["json", "ndjson", "compact", "pretty", "sarif", "github"];
  const cases = [
    [0, "check", ...passing],
    ...formats.map((format) => [2, "check", ...failing, "--format", format]),
    [2, "check", "--candidates", candidatesFile([{ id: "unapplied", patch: "no patch" }])],
    [1, "check", "--no-such-flag"],
    [1, "check", ...passing, "--project", "gone"],
    [0, "verify"],
    [2, "verify", "--test-script", "red"],
    [2, "verify", ...failing],
    [1, "verify", "--cwd", "gone"],
  ];
  for (const [exitCode, ...args] of cases) assert.equal(cli(root, args).status, exitCode, args.join(" "));
});

test("no request has become stricter, and every reply keeps its fields and their types", () => {
  const present = outlineSchema(JSON.parse(read("docs/veredicto.schema.json")), "CheckResponse");
  for (const [name, fields] of Object.entries(released("schema"))) {
    const breaks = ["CheckRequest", "Candidate", "Edit"].includes(name) ? requestBreaks : replyBreaks;
    assert.deepEqual(breaks(fields, present[name]), [], name);
  }
});

test("the comparison of schemas tells an addition from a break", () => {
  const old = { "": "object", id: "string", "note?": "null|string" };
  const { id, ...withoutId } = old;
  const cases = [
    // The change, then whether it breaks a request, and a reply.
    [{ ...old, "more?": "string" }, false, false],
    [{ ...old, more: "string" }, true, false],
    [{ ...withoutId, "id?": id }, false, true],
    [{ ...old, id: "null|string" }, false, true],
    [{ ...old, id: "string(minLength 1)" }, true, true],
    [withoutId, true, true],
  ];
  for (const [now, ...expected] of cases) {
    const found = [requestBreaks, replyBreaks].map((breaks) => breaks(old, now).length > 0);
    assert.deepEqual(found, expected, JSON.stringify(now));
  }
});

test("every HTTP route answers as it did", async (t) => {
  const { url, post } = await serve(t, root, "--workers", "1");
  const {
    ok,
    protocolVersion,
    project: config,
    files,
    baselineErrors,
  } = await (await fetch(`${url}/v1/health`)).json();
  assert.deepEqual([ok, protocolVersion, config, files, baselineErrors], [true, 1, `${root}/tsconfig.json`, 2, 1]);

  const switches = ["fixes", "repair", "impact", "explain", "full", "parallel", "forbidSuppressions", "refresh"];
  const options = { ...Object.fromEntries(switches.map((name) => [name, true])), workers: 1, timeoutMs: 60_000 };
  const checked = conforming(await post("/v1/check", { candidates: [good, bad], ...options }));
  assert.deepEqual([checked.status, verdicts(checked), checked.results[0].warnings], [200, ["pass", "fail"], []]);

  const body = JSON.stringify({ candidates: [bad] });
  const stream = await fetch(`${url}/v1/check`, { method: "POST", headers: { accept: "application/x-ndjson" }, body });
  assert.equal(conforming(JSON.parse(await stream.text()), "CandidateResult").verdict, "fail");

  assert.equal(conforming((await post("/v1/refresh")).baseline, "BaselineInfo").errorCount, 1);
  const refusals = [await post("/v1/check", {}), await post("/v1/none", {}), await post("/v1/health", {})];
  assert.deepEqual(
    refusals.map(({ status, error }) => `${status} ${typeof error}`),
    ["400 string", "404 string", "405 string"],
  );
});

test("every MCP tool takes the arguments that it took, and answers with structured content", async (t) => {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath(), "mcp"], cwd: root, env: process.env }),
  );
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const present = Object.fromEntries(tools.map(({ name, inputSchema }) => [name, outline(inputSchema)]));
  for (const [name, input] of Object.entries(released("mcp-tools")))
    assert.deepEqual(requestBreaks(input, present[name]), [], name);

  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  assert.deepEqual(verdicts(conforming(await call("check", { candidates: [good, bad] }))), ["pass", "fail"]);
  assert.equal(conforming(await call("verify", {}), "VerifyReport").ok, true);
  assert.equal(conforming((await call("refresh", {})).baseline, "BaselineInfo").errorCount, 1);
});

test("the library keeps its exports, for `require` and for `import`", async () => {
  const functions = ["Session", "VeredictoError", "checkAllParallel", "createServer", "openSession", "renderCompact"];
  for (const exported of [library(), await import("veredicto")]) {
    for (const name of [...functions, "validateCandidates", "verify"])
      assert.equal(typeof exported[name], "function", name);
    assert.equal(exported.PROTOCOL_VERSION, 1);
  }
});

test("a Session and a pool keep their members, and only the pool's return promises", async (t) => {
  const { Session, openSession } = library();
  for (const session of [new Session(root), await openSession(root, { workers: 1 })]) {
    t.after(() => session.close());
    const answer = (value) => {
      assert.equal(value instanceof Promise, !(session instanceof Session));
      return value;
    };
    assert.deepEqual(
      [session.project, session.checker.name, session.baseline.map(({ code }) => code)],
      [`${root}/tsconfig.json`, "typescript", ["TS2322"]],
    );
    assert.equal((await answer(session.checkCandidate(bad))).verdict, "fail");
    assert.deepEqual(verdicts(await answer(session.checkAll([good, bad]))), ["pass", "fail"]);
    assert.equal(await answer(session.baselineErrorCount()), 1);
    assert.equal(await answer(session.fileCount()), 2);
    assert.equal((await answer(session.refresh())).errorCount, 1);
  }
});

test("a program written against the released types compiles", () => {
  const dir = project(
    {
      "src/program.mts": read("__tests__/fixtures/released/program.mts"),
      "tsconfig.json": tsconfig({ module: "nodenext", moduleResolution: "nodenext", types: ["node"] }),
    },
    { "node_modules/veredicto": ROOT, "node_modules/@types": path.join(ROOT, "node_modules/@types") },
  );
  assert.deepEqual(tscErrors(dir, ["-p", "."]), []);
});

/** How the release named a task's files: FNV-1a in 64 bits. */
function storedName(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

test("a task that the release stored is found, with its baseline and its count of blocks", (t) => {
  const { root: own, cache, hook } = withDaemon(t);
  const stored = (name) => read(`__tests__/fixtures/${name}.json`).replaceAll("/project", own);
  const task = `veredicto/tasks/${storedName("task")}`;
  write(cache, {
    [`${task}.json`]: stored("task-notes-1"),
    [`${task}.${storedName(`${own}/tsconfig.json`)}.json.gz`]: gzipSync(stored("task-baseline-1")),
  });
  write(own, { "src/a.ts": 'export const a: number = "x".lenght;\n' });
  const stop = () => hook("claude", { hook_event_name: "Stop", session_id: "task", cwd: own });
  const { decision, reason } = stop();
  assert.equal(decision, "block");
  assert.match(reason, /TS2551/);
  assert.doesNotMatch(reason, /old\.ts/, "that error is in the stored baseline");
  assert.equal(stop()?.decision, undefined, "the notes had counted two of the three blocks");
});
