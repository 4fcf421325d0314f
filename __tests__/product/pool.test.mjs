// The library's pool of checker processes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { compilerDir } from "../support/compilers.mjs";
import { essence } from "../support/essence.mjs";
import { descendants, kill, SLOW } from "../support/processes.mjs";
import { library, ROOT } from "../support/product.mjs";
import { project } from "../support/project.mjs";

const { Session, openSession, checkAllParallel } = library();
const files = { "src/old.ts": "export const s: string = 1;\n" };
const [fine, slow] = [
  { id: "fine", files: { "src/old.ts": "export {};\n" } },
  { id: "slow", files: SLOW },
];

async function opened(t, options) {
  const pool = await openSession(project(files), { workers: 1, ...options });
  t.after(() => pool.close());
  return pool;
}

const stillJudges = async (pool) => assert.equal((await pool.checkCandidate(fine)).summary.fixedErrors, 1);

test("an aborted call rejects with its reason, and the pool goes on", async (t) => {
  const pool = await opened(t);
  await assert.rejects(pool.checkCandidate(slow, { signal: AbortSignal.timeout(300) }), { name: "TimeoutError" });
  await stillJudges(pool);
});

for (const release of ["6.0", "7.1"]) {
  test(`a checker of ${release} that dies at work fails its candidate, and fixes nothing`, async (t) => {
    const pool = await opened(t, { typescript: compilerDir(release) });
    const checkers = descendants(process.pid);
    const result = pool.checkCandidate({ id: "a", files: { ...SLOW, ...fine.files } });
    await sleep(1000);
    checkers.slice(release === "7.1" ? 1 : 0).forEach(kill);
    const { verdict, error, summary } = await result;
    assert.deepEqual([verdict, error.code, summary.fixedErrors], ["fail", "checker_crashed", 0]);
    await stillJudges(pool);
  });
}

test("closing rejects the calls under way and those after it", async (t) => {
  const pool = await opened(t);
  const rejected = assert.rejects(pool.checkCandidate(slow), /closed/);
  await pool.close();
  await rejected;
  await assert.rejects(pool.checkCandidate(fine), /closed/);
});

function script(text, ...flags) {
  return spawnSync(process.execPath, [...flags, "--input-type=module", "-e", text, project(files)], {
    cwd: ROOT,
    encoding: "utf8",
    timeout: 120_000,
  });
}

test("neither an idle pool nor an open session keeps a script alive", () => {
  const { status, stdout } = script(`import { openSession, Session } from "veredicto";
    console.log(await (await openSession(process.argv[1])).fileCount(), new Session(process.argv[1]).fileCount());`);
  assert.deepEqual([status, stdout], [0, "1 1\n"]);
});

test("a checker out of memory fails one candidate", () => {
  const { stdout, stderr } = script(
    `import { checkAllParallel } from "veredicto";
    const huge = { id: "huge", files: { "src/a.ts": "[[1]];".repeat(1e6) } };
    const options = { workers: 1, typescript: ${JSON.stringify(compilerDir("6.0"))} };
    const { results } = await checkAllParallel(process.argv[1], [huge, { id: "fine", files: {} }], options);
    console.log(results.map((result) => result.error?.code ?? result.verdict).join());`,
    "--max-old-space-size=150",
  );
  assert.equal(stdout, "checker_crashed,pass\n", stderr);
});

test("a wide check that is spread over workers gives what one process gives", async () => {
  const user = (at) => [`src/u${at}.ts`, `export const v: number = level;\n// ${"padding ".repeat(4000)}\n`];
  const root = project({
    ...files,
    "src/env.d.ts": "declare const level: number;\n",
    ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => user(at))),
  });
  const candidate = { id: "a", files: { "src/env.d.ts": "declare const level: string;\n" } };
  const session = new Session(root);
  const alone = session.checkCandidate(candidate);
  session.close();
  const { results } = await checkAllParallel(root, [candidate], { workers: 3 });
  assert.deepEqual([essence(root, results[0]), alone.summary.newErrors], [essence(root, alone), 30]);
});
