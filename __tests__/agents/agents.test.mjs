// The real Codex and Gemini CLI, with the settings that `init` writes, against a scripted model. See `npm run test:agents`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import test from "node:test";
import { tscErrors } from "../support/compilers.mjs";
import { cli, ROOT } from "../support/product.mjs";
import { commitAll, git, json, lines, project, tempDir, write } from "../support/project.mjs";
import { AGENTS } from "./agents.mjs";
import { scriptedModel } from "./model.mjs";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "run these with `npm run test:agents`");

const FILES = {
  "package.json": json({ private: true, scripts: { test: "node --test test/" } }),
  "test/smoke.test.js": 'require("node:test")("starts", () => {});\n',
  "src/price.ts": "export const price = (cents: number): number => cents / 100;\n",
  "src/old.ts": "export const old: string = 1;\n",
};
const OLD_ERROR = "src/old.ts:1:14 TS2322";
const IMPORT = 'import { price } from "./price";';
const USE = "export const total: number = price(250);";
const BLOCK = /1 type error is new.*cart\.ts:1:30 TS2304.*Fix this before you finish/s;

function setUp(name) {
  const root = project(FILES, { "node_modules/veredicto": ROOT });
  assert.equal(cli(root, ["init", name]).status, 0);
  commitAll(root);
  return root;
}

/** Runs the agent to its end, and returns what the model was told after each step. */
async function play(t, name, root, steps, cwd = root) {
  const { url, heard } = await scriptedModel(t, AGENTS[name], steps);
  const { words, variables, home } = AGENTS[name].launch(url, root, "Add up the cart.");
  const env = { PATH: process.env.PATH, HOME: tempDir(), TMPDIR: tempDir(), ...variables };
  write(env.HOME, home);
  t.after(() => cli(cwd, ["daemon", "stop"], { env }));
  const child = spawn(process.execPath, words, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: 180_000 });
  const [[status], ...printed] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  assert.equal(status, 0, printed.join("\n"));
  return heard.slice(1);
}

for (const name of Object.keys(AGENTS)) {
  test(`${name}: the model errs, gets advice, is blocked, mends it, calls the tools and ends`, async (t) => {
    const root = setUp(name);
    const [advice, block, checked, mended, verified, refreshed, ...more] = await play(t, name, root, [
      { write: ["src/cart.ts", lines(USE)] },
      { say: "Done." },
      { mcp: "check" },
      { write: ["src/cart.ts", lines(IMPORT, USE)] },
      { mcp: "verify", input: { candidates: [{ id: "more", files: { "src/tax.ts": "export const tax = 2;\n" } }] } },
      { mcp: "refresh" },
    ]);
    assert.match(advice, /cart\.ts:1:30 TS2304/);
    assert.ok(advice.includes(`| ${USE}`) && advice.includes(`| ${IMPORT}`), advice);
    assert.match(block, BLOCK);
    assert.match(checked, /working-tree fail.*cart\.ts:1:30 TS2304/s);
    assert.doesNotMatch([advice, block, checked].join(), /old\.ts|protocolVersion/);
    assert.doesNotMatch(mended, /veredicto:/);
    assert.match(verified, /KEEP/);
    assert.match(refreshed, /baseline.*1/);
    assert.deepEqual(more, []);
    assert.deepEqual(tscErrors(root, ["-p", "."]), [OLD_ERROR]);
  });

  test(`${name}: a model that mends nothing is blocked three times, and never for a teammate's error`, async (t) => {
    const root = setUp(name);
    git(root, "checkout", "-qb", "teammate");
    write(root, { "src/theirs.ts": "export const theirs: boolean = 0;\n" });
    commitAll(root);
    git(root, "checkout", "-q", "-");
    const [merged, advice, ...blocks] = await play(t, name, root, [
      { shell: "git merge --ff-only teammate" },
      { shell: `echo '${USE}' > src/cart.ts; exit 1` },
    ]);
    assert.doesNotMatch(merged, /veredicto:/);
    assert.match(advice, /1 type error is new.*cart\.ts:1:30 TS2304/s);
    assert.deepEqual(
      blocks.map((said) => BLOCK.test(said)),
      [true, true, true],
    );
    assert.equal(tscErrors(root, ["-p", "."]).length, 3);
  });
}

// Gemini CLI loads no project hook from a subfolder.
test("codex: the hooks and the server start in a subfolder of a worktree with no node_modules", async (t) => {
  const root = setUp("codex");
  const worktree = path.join(tempDir(), "worktree");
  git(root, "worktree", "add", "-q", worktree);
  const steps = [{ write: ["cart.ts", lines(USE)] }, { mcp: "check" }, { write: ["cart.ts", lines(IMPORT, USE)] }];
  const [advice, checked, _mended, ...more] = await play(t, "codex", root, steps, path.join(worktree, "src"));
  assert.match(advice, /cart\.ts:1:30 TS2304/);
  assert.match(checked, /working-tree fail/);
  assert.deepEqual(more, []);
});
