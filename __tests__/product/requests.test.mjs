// What a request may hold: unknown fields, `requireCoverage`, and input that is too large.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { withDaemon } from "../support/daemon.mjs";
import { candidatesFile, cli, library, output, serve, start } from "../support/product.mjs";
import { json, project, tempDir, write } from "../support/project.mjs";

const files = { "src/a.ts": "export const a = 1;\n", "package.json": json({ scripts: { test: "node -e 0" } }) };
const root = project(files);
const candidates = [
  { id: "misspelt", files: {}, edit: [] },
  { id: "unapplied", edits: [{ file: "src/a.ts", oldText: "absent", newText: "", replaceall: true }] },
  { id: "aliases", edits: [{ file_path: "src/a.ts", old_string: "1", new_string: "2", replace_all: true }] },
  { id: "stray", files: { "scr/a.ts": "" } },
];

function nearestFields({ warnings }) {
  return warnings.filter(({ code }) => code === "unknown_field").map(({ message }) => /"(\w+)"$/.exec(message)[1]);
}

/** `shared` are the known names nearest to the request's own unknown fields. */
function assertJudged(results, ...shared) {
  assert.deepEqual(results.map(nearestFields), [[...shared, "edits"], [...shared, "replaceAll"], shared, shared]);
  assert.deepEqual(
    results.map(({ verdict }) => verdict),
    ["pass", "fail", "pass", "fail"],
  );
}

test("the library warns of unknown fields and options, and can require coverage", async (t) => {
  const { Session, openSession, checkAllParallel, verify } = library();
  const options = { requireCoverage: true, fixes: true, unset: undefined };
  for (const session of [new Session(root, { bsae: "HEAD" }), await openSession(root, { workers: 1, bsae: "HEAD" })]) {
    t.after(() => session.close());
    assertJudged((await session.checkAll(candidates, options)).results, "base", "withFixes");
  }
  assertJudged((await checkAllParallel(root, candidates, { ...options, workers: 1 })).results, "withFixes");
  const { results } = await verify({ cwd: root, candidates: [candidates[0]], skipTests: true, afected: true });
  assert.deepEqual(nearestFields(results[0].check), ["affected", "edits"]);
});

test("so do the command, the daemon and HTTP", async (t) => {
  const { run } = withDaemon(t, files);
  const check = ["check", "--require-coverage", "--candidates", candidatesFile({ candidates, fixes: true })];
  for (const args of [check, [...check, "--daemon"]]) assertJudged(output(run(args)).results, "candidates");
  const { post } = await serve(t, root, "--workers", "1");
  assertJudged((await post("/v1/check", { candidates, requireCoverage: true, timeout: 1 })).results, "timeoutMs");
});

test("a patch that never ends is refused", async () => {
  for (const command of [["check"], ["verify", "--json"]]) {
    const child = start(root, [...command, "--patch", "-", "--max-file-bytes", "1000"]);
    child.stdin.on("error", () => {}).write("+".repeat(1001));
    const { results, exitCode } = output(await child.ended);
    const error = { code: "too_large", message: "the patch is over the limit of 1000 bytes: raise --max-file-bytes" };
    assert.deepEqual([(results[0].check ?? results[0]).error, exitCode], [error, 2]);
  }
});

test("an oversized text fails its own candidate, in less memory than it takes", () => {
  const limit = 2 ** 20;
  // Its JSON is several times the limit.
  const fits = '\u0001"\\'.repeat(limit / 4).padEnd(limit, "x");
  const all = [
    { files: { "a.md": 'say "x"\n'.repeat(8e6) }, id: "huge" },
    { id: "fits", files: { "a.md": fits } },
    { id: "over", files: { "a.md": `${fits}x` } },
  ];
  const dir = tempDir();
  write(dir, { array: JSON.stringify(all), lines: all.map((one) => JSON.stringify(one)).join("\n") });
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=60" };
  for (const name of ["array", "lines"]) {
    const args = ["check", "--candidates", path.join(dir, name), "--max-file-bytes", String(limit)];
    assert.deepEqual(
      output(cli(root, args, { env })).results.map(({ id, error }) => [id, error?.code]),
      [
        ["huge", "too_large"],
        ["fits", undefined],
        ["over", "too_large"],
      ],
    );
  }
});

test("a line or a JSON value that never ends is refused", async () => {
  for (const piece of ["[1,", "[1,\n"]) {
    const child = start(root, ["check", "--candidates", "-", "--max-request-bytes", "1000"]);
    child.stdin.on("error", () => {}).write(piece.repeat(400));
    const { status, stderr } = await child.ended;
    assert.deepEqual([status, /raise --max-request-bytes/.test(stderr)], [1, true]);
  }
});
