// The cache: what a second start checks, what is a miss, and that no state of its folder changes a result.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { compilerDir } from "../support/compilers.mjs";
import { candidatesFile, check, cli, cliPath, library, output, start } from "../support/product.mjs";
import { commitAll, json, lines, project, tempDir, tsconfig, write } from "../support/project.mjs";
import { started } from "../support/starts.mjs";

const DISK = [{ id: "disk", files: {} }];
const SHOP = {
  "src/size.ts": "export const size = 1;\n",
  "src/a.ts": lines('import { size } from "./size.js";', "export const n: number = size;"),
  "src/old.ts": "export const label: string = 7;\n",
  ...Object.fromEntries([..."uvwxyz"].map((name) => [`src/${name}.ts`, `export const ${name} = 0;\n`])),
};
const WORDY = { "src/size.ts": 'export const size = "large";\n' };
const TYPED = json({ types: "index.d.ts" });

const entriesIn = (dir) => fs.readdirSync(path.join(dir, "checks")).map((name) => path.join(dir, "checks", name));

/** How many files a start with the cache checks, or "all". It must find exactly what one without it does. */
function checkedWith(cacheDir, root, options = {}) {
  const [cached, plain] = [started(root, { ...options, cacheDir }), started(root, options)];
  assert.deepEqual(cached.baseline, plain.baseline);
  return cached.checked === plain.checked ? "all" : cached.checked;
}

function warmed(files, options = {}) {
  const [root, cacheDir] = [project(files), tempDir()];
  started(root, { ...options, cacheDir });
  return { root, cacheDir };
}

test("a second start checks only what changed, in any checkout", () => {
  const { root, cacheDir } = warmed(SHOP);
  assert.equal(checkedWith(cacheDir, root), 0);
  assert.equal(checkedWith(cacheDir, project(SHOP)), 0);
  assert.equal(checkedWith(cacheDir, project({ ...SHOP, ...WORDY })), 2);
  write(root, { "src/old.ts": null, "src/new/id.ts": "export const id = (x) => x;\n" });
  assert.equal(checkedWith(cacheDir, root), 1);
  assert.equal(checkedWith(cacheDir, root), 0);
});

test("a commit's errors are cached too", () => {
  const root = project(SHOP);
  commitAll(root);
  const cacheDir = tempDir();
  started(root, { cacheDir });
  write(root, WORDY);
  assert.equal(checkedWith(cacheDir, root, { base: "HEAD" }), 2);
  assert.equal(checkedWith(cacheDir, root, { base: "HEAD" }), 0);
});

test("a message with a path is found anew in another checkout", () => {
  const whole = lines('import * as all from "./size.js";', "export const n: number = all;");
  const { root, cacheDir } = warmed({ ...SHOP, "src/whole.ts": whole });
  assert.equal(checkedWith(cacheDir, root), 0);
  assert.equal(checkedWith(cacheDir, project({ ...SHOP, "src/whole.ts": whole })), 1);
});

test("what cannot be shown to be the same is checked again", () => {
  const { root, cacheDir } = warmed({
    ...SHOP,
    "package.json": json({ type: "module" }),
    "tsconfig.json": json({ extends: "./base.json", include: ["src"], exclude: ["src/later.ts"] }),
    "base.json": tsconfig({ module: "nodenext", moduleResolution: "nodenext" }, {}),
    "node_modules/sizes/package.json": TYPED,
    "node_modules/sizes/index.d.ts": "export declare const size: number;\n",
    "src/b.ts": lines('import { size } from "sizes";', 'export * from "absent";', "export const n: number = size;"),
    "src/c.ts": 'export * from "./later";\n',
  });
  const changes = {
    "an installed package": { "node_modules/sizes/index.d.ts": "export declare const size: string;\n" },
    "an import that now resolves": {
      "node_modules/absent/package.json": TYPED,
      "node_modules/absent/index.d.ts": "export {};\n",
    },
    "a file that only the wording of an error looks at": { "src/later.ts": "export {};\n" },
    "the format of modules": { "package.json": json({ type: "commonjs" }) },
    "an inherited option": { "base.json": tsconfig({ noImplicitAny: false }, {}) },
  };
  for (const [what, change] of Object.entries(changes)) {
    write(root, change);
    assert.equal(checkedWith(cacheDir, root), "all", what);
  }
  assert.equal(checkedWith(cacheDir, root, { typescript: compilerDir("6.0") }), "all");
});

test("an error that points into a `lib` file names that of the compiler in use", () => {
  const { root, cacheDir } = warmed({ ...SHOP, "src/lib.ts": "export const n = parseInt();\n" });
  const copy = tempDir();
  fs.cpSync(path.dirname(compilerDir()), path.join(copy, "node_modules"), { recursive: true });
  const { errors } = started(root, { cacheDir, typescript: path.join(copy, "node_modules/typescript") }).baseline;
  assert.ok(errors.find(({ code }) => code === "TS2554").related[0].file.startsWith(copy));
});

test("the workers of a pool share the cache, and keep in it what each of them looked for", () => {
  const nodeNext = { module: "nodenext", moduleResolution: "nodenext" };
  const root = project({
    ...SHOP,
    "package.json": json({ type: "module" }),
    "tsconfig.json": tsconfig(nodeNext, { include: ["src"], exclude: ["src/later.ts"] }),
    "src/z.ts": 'export * from "./later";\n',
  });
  const cacheDir = tempDir();
  const mending = [{ id: "mending", files: { "src/z.ts": "export {};\n" } }];
  const pooled = (...flags) => check(root, mending, ["--workers", "2", ...flags]);
  const expectSame = (errorCount) => {
    const [cached, plain] = [pooled("--cache-dir", cacheDir), pooled("--no-cache")];
    assert.deepEqual([cached.baseline, cached.baseline.errorCount], [plain.baseline, errorCount]);
    assert.deepEqual(cached.results[0].fixedDiagnostics, plain.results[0].fixedDiagnostics);
    return cached.results[0].fixedDiagnostics[0].code;
  };
  assert.equal(expectSame(2), "TS2834");
  write(root, WORDY);
  assert.equal(expectSame(3), "TS2834");
  write(root, { "src/later.ts": "export {};\n" });
  assert.equal(expectSame(3), "TS2835");
  assert.equal(entriesIn(cacheDir).length, 2);
  // Shares can meet a circular type in another order than one checker does.
  assert.equal(checkedWith(cacheDir, root), "all");
});

test("a damaged file is a miss, wherever the damage is", () => {
  const { root, cacheDir } = warmed(SHOP);
  const [file] = entriesIn(cacheDir);
  const bytes = fs.readFileSync(file);
  const replaced = (from, to) => Buffer.from(bytes.toString("latin1").replace(from, to), "latin1");
  write(root, WORDY);
  for (const damaged of [
    "",
    Buffer.alloc(64, 255),
    bytes.subarray(0, 200),
    replaced("TS2322", "TS2323"),
    replaced("size = 1", "size = 2"),
  ]) {
    for (const entry of entriesIn(cacheDir)) fs.rmSync(entry);
    fs.writeFileSync(file, damaged);
    assert.equal(checkedWith(cacheDir, root), "all");
  }
});

test("a cache that cannot be written costs nothing but time", () => {
  const { root, cacheDir } = warmed(SHOP);
  assert.equal(checkedWith(path.join(root, "package.json"), root), "all");
  const [file] = entriesIn(cacheDir);
  fs.rmSync(file);
  fs.mkdirSync(file);
  assert.equal(checkedWith(cacheDir, root), "all");
  assert.deepEqual(entriesIn(cacheDir), [file]);
});

test("a disk that fills up leaves no part of a file", () => {
  const [root, cacheDir] = [project({ ...SHOP, "src/long.ts": `// ${"x".repeat(9000)}\n` }), tempDir()];
  const command = [process.execPath, cliPath(), "check", "--candidates", candidatesFile(DISK), "--cache-dir", cacheDir];
  const run = spawnSync("sh", ["-c", 'ulimit -f 1 && exec "$@"', "sh", ...command], { cwd: root, encoding: "utf8" });
  assert.deepEqual([output(run).exitCode, output(run).baseline.errorCount, entriesIn(cacheDir)], [0, 1, []]);
});

test("starts at the same time leave whole files", async () => {
  const cacheDir = tempDir();
  const roots = [{}, WORDY, {}, WORDY].map((change) => project({ ...SHOP, ...change }));
  const args = ["check", "--candidates", candidatesFile(DISK), "--cache-dir", cacheDir];
  const runs = await Promise.all(roots.map((root) => start(root, args).ended));
  assert.deepEqual(
    runs.map((run) => output(run).baseline.errorCount),
    [1, 2, 1, 2],
  );
  assert.equal(entriesIn(cacheDir).length, 2);
  assert.deepEqual(
    roots.slice(0, 2).map((root) => checkedWith(cacheDir, root)),
    [0, 0],
  );
});

test("the cache is bounded, and removes only its own files, the least recently used first", () => {
  const { root, cacheDir } = warmed(SHOP);
  const [own] = entriesIn(cacheDir);
  const planted = (name, mebibytes, age) => {
    const file = path.join(cacheDir, "checks", name);
    fs.writeFileSync(file, "");
    fs.truncateSync(file, mebibytes * 2 ** 20);
    fs.utimesSync(file, 1e9 - age, 1e9 - age);
    return file;
  };
  const states = Array.from({ length: 10 }, (_, age) =>
    planted(`${path.basename(own).slice(0, 17)}${age}.veredicto`, 0, age),
  );
  const others = [planted("newer.veredicto", 300, 1), planted("older.veredicto", 300, 2), planted("notes.txt", 600, 3)];
  write(root, WORDY);
  started(root, { cacheDir });
  assert.deepEqual([own, ...others].map(fs.existsSync), [true, true, false, true]);
  assert.deepEqual(states.filter(fs.existsSync), states.slice(0, 6));
});

test("the commands use the user's cache unless told not to, and the library only when told to", () => {
  const root = project(SHOP);
  const fills = (work) => {
    process.env.XDG_CACHE_HOME = tempDir();
    work();
    return fs.existsSync(path.join(process.env.XDG_CACHE_HOME, "veredicto/checks"));
  };
  const judging = ["--candidates", candidatesFile(DISK)];
  for (const command of [["check"], ["verify", "--skip-tests"]]) {
    const run = (flags) => () => assert.equal(cli(root, [...command, ...judging, ...flags]).status, 0);
    assert.deepEqual([[], ["--no-cache"], ["--cache-dir", tempDir()]].map(run).map(fills), [true, false, false]);
  }
  const open = (options) => () => new (library().Session)(root, options).close();
  assert.deepEqual([{}, { cache: true }].map(open).map(fills), [false, true]);
  assert.match(cli(root, ["check", ...judging, "--no-cache", "--cache-dir", "x"]).stderr, /cannot both be given/);
});
