// The gate on candidates, with real test runners and package managers.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { installed } from "../support/compilers.mjs";
import { eventually } from "../support/processes.mjs";
import { candidatesFile, cli, cliPath, library, output, start } from "../support/product.mjs";
import { fingerprint, json, lines, project, tempDir, tsconfig, write } from "../support/project.mjs";

const tools = path.join(installed("runners", ["vitest@4", "vite@7", "jest@30", "pnpm@10", "yarn@1"]), "node_modules");
const env = {
  ...process.env,
  NODE_TEST_CONTEXT: undefined,
  PATH: `${path.join(tools, ".bin")}${path.delimiter}${process.env.PATH}`,
};
const verify = (root, ...flags) => output(cli(root, ["verify", "--json", ...flags], { env }));
const yes = "node -e 0";

const sum = "/** @param {number} a @param {number} b */\nexport const sum = (a, b) => a + b;\n";
const spec = (name, wanted) =>
  lines(
    'import assert from "node:assert";',
    'import test from "node:test";',
    'import { sum } from "calc";',
    `test("${name}", () => assert.equal(sum(2, 3), ${wanted}));`,
  );
const workspace = (more = {}) =>
  project(
    {
      "package.json": json({ type: "module", workspaces: ["calc"], scripts: { test: "node --test" } }),
      "tsconfig.json": tsconfig({ allowJs: true, checkJs: true }, { include: ["calc"] }),
      "calc/package.json": json({ name: "calc", type: "module", exports: "./index.js" }),
      "calc/index.js": sum,
      "test/sum.test.js": spec("adds", 5),
      ...more,
    },
    { "node_modules/calc": "../calc" },
  );
const variant = (id, text) => ({ id, files: { "calc/index.js": sum.replace("a + b", text) } });

test("candidates are tested apart from the tree, through a workspace link", () => {
  const root = workspace();
  const before = fingerprint(root);
  const { results } = verify(
    root,
    "--candidates",
    candidatesFile([variant("same", "b + a"), variant("swapped", "a - b"), variant("untyped", "a.b")]),
  );
  assert.deepEqual(
    results.map((r) => [r.ok, r.behaviorVerified, ...r.checks.map((c) => c.status)]),
    [
      [true, true, "pass", "pass"],
      [false, false, "pass", "fail"],
      [false, false, "fail", "skipped"],
    ],
  );
  assert.equal(fingerprint(root), before);
});

test("--test-baseline forgives a test that already failed, and no other", () => {
  const root = workspace({ "test/old.test.js": spec("was red", 99) });
  const { results } = verify(
    root,
    "--test-baseline",
    "--candidates",
    candidatesFile([variant("same", "b + a"), variant("swapped", "a - b")]),
  );
  assert.deepEqual(
    results.map((r) => [r.ok, r.tests.newFailures.map((f) => f.name)]),
    [
      [true, []],
      [false, ["adds"]],
    ],
  );
});

test("a candidate that rewrites the tests or their script is flagged", () => {
  const cheats = [
    { "test/sum.test.js": spec("adds", -1) },
    { "package.json": json({ type: "module", scripts: { test: yes } }) },
  ];
  const candidates = cheats.map((more, i) => ({ id: `c${i}`, files: { ...variant("", "a - b").files, ...more } }));
  for (const result of verify(workspace(), "--candidates", candidatesFile(candidates)).results)
    assert.equal(result.testsModified.length, 1);
});

const RUNNERS = {
  "node --test": 'const test = require("node:test");',
  "vitest run --globals": "",
  jest: "",
};

for (const [script, prelude] of Object.entries(RUNNERS)) {
  const esm = script.startsWith("vitest");
  const load = (name, from) => (esm ? `import { ${name} } from "${from}";` : `const { ${name} } = require("${from}");`);
  const offer = (name, code) => lines(esm ? `export const ${name} = ${code};` : `exports.${name} = ${code};`);
  const suite = (name, ...tests) =>
    lines(
      prelude,
      load(name, `../src/${name}.js`),
      ...tests.map(([title, holds]) => `test("${title}", () => { if (!(${holds})) throw new Error("no"); });`),
    );
  const root = () =>
    project(
      {
        "package.json": json({ type: esm ? "module" : "commonjs", scripts: { test: script } }),
        "tsconfig.json": tsconfig({ allowJs: true, module: "nodenext", moduleResolution: "nodenext" }),
        "src/base.js": offer("base", "() => 1"),
        "src/one.js": lines(load("base", "./base.js")) + offer("one", "() => base()"),
        "src/two.js": offer("two", "() => 2"),
        "test/one.test.js": suite("one", ["is one", "one() === 1"]),
        "test/two.test.js": suite("two", ["is two", "two() === 2"], ["was red", "two() === 3"]),
      },
      { [`node_modules/${script.split(" ")[0]}`]: path.join(tools, script.split(" ")[0]) },
    );
  const returning = (name, value) => ({
    id: `${name} ${value}`,
    files: { [`src/${name}.js`]: offer(name, `() => ${value}`) },
  });

  test(`${script}: --test-baseline tells each test's fate`, () => {
    const cwd = root();
    const before = fingerprint(cwd);
    const candidates = [
      returning("base", "2 - 1"),
      returning("two", 3),
      { id: "dropped", files: { "test/one.test.js": null } },
    ];
    const { results } = verify(cwd, "--test-baseline", "--workers", "2", "--candidates", candidatesFile(candidates));
    const fates = ({ ok, tests }) => [
      ok,
      ...Object.entries({ ...tests, passed: [] }).flatMap(([fate, list]) => list.map(({ name }) => `${fate}: ${name}`)),
    ];
    assert.deepEqual(results.map(fates), [
      [true, "alreadyFailing: was red"],
      [false, "newFailures: is two", "fixed: was red"],
      [true, "alreadyFailing: was red", "removed: is one"],
    ]);
    assert.equal(results[1].tests.fixed[0].file, path.join(cwd, "test/two.test.js"));
    assert.equal(fingerprint(cwd), before);
  });

  test(`${script}: --affected runs the tests that import the change, or all`, () => {
    const candidates = [returning("base", "2 - 1"), returning("base", 0), { id: "data", files: { "data.json": "1" } }];
    const { results } = verify(root(), "--affected", "--candidates", candidatesFile(candidates));
    assert.deepEqual(
      results.map(({ ok, summary }) => [ok, /only the affected/.test(summary)]),
      [
        [true, true],
        [false, true],
        [false, false],
      ],
    );
  });
}

test("an unknown runner is judged by its exit code, and the summary says so", () => {
  const root = workspace({ "package.json": json({ type: "module", scripts: { test: "node test/sum.test.js" } }) });
  const { results } = verify(
    root,
    "--test-baseline",
    "--candidates",
    candidatesFile([variant("same", "b + a"), variant("swapped", "a - b")]),
  );
  assert.deepEqual(
    results.map(({ ok, summary }) => [ok, /exit code decided/.test(summary)]),
    [
      [true, true],
      [false, true],
    ],
  );
});

test("a scratch copy has ignored files, keeps writes to itself, and is clean for each candidate", () => {
  const run = lines(
    'import fs from "node:fs";',
    'if (fs.readFileSync(".env", "utf8") !== "KEY=1" || fs.existsSync("node_modules/.cache/seen")) process.exit(1);',
    'fs.mkdirSync("node_modules/.cache", { recursive: true });',
    'for (const file of [".env", "node_modules/.cache/seen"]) fs.writeFileSync(file, "KEY=2");',
  );
  const root = workspace({
    "package.json": json({ type: "module", scripts: { test: "node run.js" } }),
    "run.js": run,
    ".env": "KEY=1",
    ".gitignore": ".env\n",
    "node_modules/.cache/old": "",
  });
  const before = fingerprint(root);
  const { results } = verify(
    root,
    "--candidates",
    candidatesFile([variant("first", "b + a"), variant("second", "a + b + 0")]),
  );
  assert.deepEqual([results.map(({ ok }) => ok), fingerprint(root)], [[true, true], before]);
});

test("Ctrl-C leaves no scratch folder", async () => {
  const [root, temporary] = [workspace(), tempDir()];
  write(root, { "package.json": json({ scripts: { test: 'node -e "setTimeout(() => {}, 60000)"' } }) });
  const scratch = () => fs.readdirSync(temporary).filter((name) => name.startsWith("veredicto"));
  const child = start(root, ["verify", "--candidates", candidatesFile([variant("same", "b + a")])], {
    env: { ...env, TMPDIR: temporary },
  });
  await eventually(() => scratch().length > 0);
  child.kill("SIGINT");
  assert.deepEqual([(await child.ended).status, scratch()], [130, []]);
});

test("a pnpm workspace: its links lead to the patched copy", () => {
  const root = tempDir();
  write(root, {
    "package.json": json({ private: true, scripts: { test: "pnpm -r test" } }),
    "pnpm-workspace.yaml": "packages: [calc, app]\n",
    "tsconfig.json": tsconfig({ allowJs: true, checkJs: true }, { include: ["calc"] }),
    "calc/package.json": json({ name: "calc", type: "module", exports: "./index.js" }),
    "calc/index.js": sum,
    "app/package.json": json({
      name: "app",
      type: "module",
      scripts: { test: "node --test" },
      dependencies: { calc: "workspace:*" },
    }),
    "app/sum.test.js": spec("adds", 5),
  });
  execFileSync("pnpm", ["install", "--offline", "--no-frozen-lockfile", "--store-dir", tempDir()], { cwd: root, env });
  const before = fingerprint(root);
  const { results } = verify(
    root,
    "--candidates",
    candidatesFile([variant("same", "b + a"), variant("swapped", "a - b")]),
  );
  assert.deepEqual(
    results.map(({ ok, checks }) => [ok, checks[1].command]),
    [
      [true, "pnpm run test"],
      [false, "pnpm run test"],
    ],
  );
  assert.equal(fingerprint(root), before);
});

test("a lock file names the package manager", () => {
  const { ok, checks } = verify(project({ "package.json": json({ scripts: { test: yes } }), "yarn.lock": "" }));
  assert.deepEqual([ok, checks[1].command], [true, "yarn run test"]);
});

const stray = { id: "stray", files: { "scr/a.ts": "export {};\n" } };

test("a gap in the type check degrades the report and is named, and fails it under requireCoverage", async () => {
  const root = workspace({ "package.json": json({ scripts: { test: yes } }) });
  const text = cli(root, ["verify", "--candidates", candidatesFile([stray])], { env }).stdout;
  assert.match(text, /^KEEP stray: the type-check did not cover scr\/a\.ts \(no_project\), .* types NOT verified$/m);
  assert.match(text, /^ {2}gap: scr\/a\.ts unchecked \(no_project\): /m);

  const verified = async (options) =>
    (await library().verify({ cwd: root, candidates: [stray], ...options })).results[0];
  const allowed = await verified({});
  assert.deepEqual([allowed.ok, allowed.degraded, allowed.behaviorVerified], [true, true, true]);
  const required = await verified({ requireCoverage: true });
  assert.deepEqual([required.ok, required.degraded], [false, true]);
  assert.match(required.summary, /type-check failed.*scr\/a\.ts/);
  assert.match(required.checks[0].output, /^ {2}! scr\/a\.ts/m);
});

test("a script's output cannot be a command in verify's text", () => {
  const root = workspace({ "package.json": json({ scripts: { test: "echo ::error::made up; exit 1" } }) });
  const { stdout } = cli(root, ["verify"], { env });
  assert.match(stdout, /^REVERT.*error::made up/s);
  assert.doesNotMatch(stdout, /^\s*::/m);
});

// Root reads everything, unless it gives up that right.
const [launcher, ...launcherFlags] =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"] : ["env"];
const obeysPermissions = process.getuid !== undefined && spawnSync(launcher, [...launcherFlags, "true"]).status === 0;

test("what a scratch copy lacks is named, and what is unreadable leaves behaviour unverified", {
  skip: !obeysPermissions,
}, (t) => {
  const root = workspace({ "locked/red.test.js": spec("is red", 99), "secret.txt": "x" });
  execFileSync("mkfifo", [path.join(root, "pipe")]);
  for (const name of ["locked", "secret.txt"]) fs.chmodSync(path.join(root, name), 0);
  t.after(() => fs.chmodSync(path.join(root, "locked"), 0o755));
  const candidates = candidatesFile([variant("same", "b + a")]);
  for (const flags of [[], ["--test-baseline"]]) {
    const args = [
      ...launcherFlags,
      process.execPath,
      cliPath(),
      "verify",
      "--json",
      "--candidates",
      candidates,
      ...flags,
    ];
    const [result] = output(spawnSync(launcher, args, { cwd: root, env, encoding: "utf8" })).results;
    assert.deepEqual([result.ok, result.degraded, result.behaviorVerified], [true, true, false]);
    assert.match(
      result.summary,
      /without locked \(permission denied\), secret\.txt \(permission denied\).*copied: pipe/,
    );
  }
});
