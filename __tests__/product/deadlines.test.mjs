// Every wait ends: with the answer, or with `timeout`.
import assert from "node:assert/strict";
import test, { describe } from "node:test";
import { withDaemon } from "../support/daemon.mjs";
import { eventually, running, SLOW } from "../support/processes.mjs";
import { candidatesFile, library, output, start } from "../support/product.mjs";
import { commitAll, project, write } from "../support/project.mjs";

const files = { "src/a.ts": "export const a = 1;\n" };
const disk = { id: "disk", files: {} };

// These mostly wait, so they wait together.
describe("a pool", { concurrency: true }, () => {
  test("fails the candidates of a first check that is too slow for its size", async () => {
    const root = project(files);
    commitAll(root);
    write(root, SLOW);
    const { results, baseline, exitCode } = output(
      await start(root, ["check", "--base", "HEAD", "--timeout", "1"]).ended,
    );
    assert.deepEqual([results[0].error.code, baseline.id, exitCode], ["timeout", "", 2]);
  });

  test("starts under a time limit that no check could keep", async () => {
    const pool = await library().openSession(project(files), { workers: 1, timeoutMs: 1 });
    assert.equal((await pool.checkCandidate(disk, { timeoutMs: 60_000 }).finally(() => pool.close())).verdict, "pass");
  });

  test("answers while its replacement worker is stuck on the disk, and recovers with the disk", async (t) => {
    const root = project(files);
    const pool = await library().openSession(root, { workers: 1 });
    t.after(() => pool.close());
    write(root, SLOW);
    await assert.rejects(pool.checkCandidate(disk, { signal: AbortSignal.timeout(100) }));
    assert.match((await pool.checkCandidate(disk, { timeoutMs: 1 })).error.message, /no checker was ready/);
    write(root, { "src/slow.ts": null });
    assert.equal((await pool.checkCandidate(disk)).verdict, "pass");
  });
});

const IMPATIENT = { VEREDICTO_DAEMON_SILENCE_MS: "1500" };
const onDaemon = (candidate) => ["check", "--daemon", "--candidates", candidatesFile([candidate])];

test("a frozen daemon is a timeout for every client, and a busy one is not", {
  skip: process.platform === "win32",
}, async (t) => {
  const { root, run, hook, status } = withDaemon(t, files, IMPATIENT);
  const busy = output(run([...onDaemon({ id: "slow", files: SLOW }), "--timeout", "2500"]));
  assert.match(busy.results[0].error.message, /the check took over 2500 ms/);
  const { pid } = status();
  process.kill(pid, "SIGSTOP");
  try {
    const { error } = output(run(onDaemon(disk))).results[0];
    assert.deepEqual([error.code, /has not answered/.test(error.message)], ["timeout", true]);
    const stop = { hook_event_name: "Stop", session_id: "task", cwd: root };
    assert.match(hook("claude", stop, "--timeout", "300").systemMessage, /could not check.*timeout of 300 ms/);
    const stopped = run(["daemon", "stop"]);
    assert.deepEqual([stopped.status, /does not answer/.test(stopped.stderr)], [1, true]);
    assert.equal(run(onDaemon(disk)).status, 0);
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await eventually(() => !running(pid));
  assert.equal(status().running, true);
});

test("a hook whose input never ends says so", async () => {
  const { status, stderr } = await start(project(files), ["hook", "claude", "--timeout", "100"]).ended;
  assert.deepEqual([status, /timeout/.test(stderr)], [1, true]);
});
