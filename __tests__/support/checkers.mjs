// Real checkers other than `tsc`, installed on first use, and what their own commands say about a folder.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { cached, installed, labelOf, labelsIn } from "./compilers.mjs";
import { library } from "./product.mjs";
import { write } from "./project.mjs";

export const VERSIONS = {
  "vue-tsc": "3.4.4",
  "svelte-check": "4.8.2",
  ty: "1.5.0",
  pyright: "1.1.414",
  mypy: "2.5.0",
};

// An active environment would take the place of each project's own.
delete process.env.VIRTUAL_ENV;

const modules = (name, packages) => path.join(installed(name, packages), "node_modules");

export const vueModules = (version = VERSIONS["vue-tsc"], typescript = "6.0.3") =>
  modules(`vue-tsc-${version}`, [`vue-tsc@${version}`, `typescript@${typescript}`, "vue@3.5.48"]);

export const svelteModules = () =>
  modules("svelte-check", [`svelte-check@${VERSIONS["svelte-check"]}`, "svelte@5.63.0", "typescript@6.0.3"]);

/** The folder into which pip has put these packages. */
export function wheels(...packages) {
  return cached(`pip-${packages.join("-")}`, (draft) => {
    const flags = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore", "--only-binary=:all:"];
    execFileSync("python3", ["-m", "pip", "install", ...flags, "--target", draft, ...packages], { stdio: "inherit" });
  });
}

/** Gives `root` a `.venv` with this checker and the `more` packages. Returns its folder of packages. */
export function addEnvironment(root, checker, ...more) {
  const venv = path.join(root, ".venv");
  execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
  const site = path.join(venv, "lib", fs.readdirSync(path.join(venv, "lib"))[0], "site-packages");
  for (const dir of [`${checker}==${VERSIONS[checker]}`, ...more].map((one) => wheels(one))) {
    for (const name of fs.readdirSync(dir).filter((one) => one !== "bin" && !fs.existsSync(path.join(site, one))))
      fs.symlinkSync(path.join(dir, name), path.join(site, name));
    if (fs.existsSync(path.join(dir, "bin/ty"))) fs.symlinkSync(path.join(dir, "bin/ty"), path.join(venv, "bin/ty"));
  }
  // pip's own script names the interpreter that ran pip.
  const script = '#!/bin/sh\nexec "$(dirname "$0")/python" -m mypy "$@"\n';
  if (checker === "mypy") fs.writeFileSync(path.join(venv, "bin/mypy"), script, { mode: 0o755 });
  return site;
}

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, place, code]) => `${place} ${code}`);
const pyright = () => path.join(wheels(`pyright==${VERSIONS.pyright}`), "pyright/dist/index.js");

/** For each checker: its cold command, and the errors in what that prints. */
const COMMANDS = {
  "vue-tsc": {
    command: () => [process.execPath, "node_modules/vue-tsc/bin/vue-tsc.js", "--noEmit", "--pretty", "false"],
    read: labelsIn,
  },
  "svelte-check": {
    command: () => [
      process.execPath,
      "node_modules/svelte-check/bin/svelte-check",
      "--tsconfig",
      "tsconfig.json",
      "--output",
      "machine-verbose",
    ],
    read: (text) =>
      [...text.matchAll(/^\d+ (\{"type":"ERROR".*)/gm)].map(([, json]) => {
        const { filename, start, code = "error" } = JSON.parse(json);
        return `${filename}:${start.line + 1}:${start.character + 1} ${code > 0 ? `TS${code}` : code}`;
      }),
  },
  ty: {
    command: () => [".venv/bin/ty", "check", "--output-format", "concise", "--color", "never"],
    read: (text) => matches(text, /^(\S+:\d+:\d+): error\[([\w-]+)\]/gm),
  },
  pyright: {
    command: () => [process.execPath, pyright(), "--outputjson", "--pythonpath", ".venv/bin/python"],
    read: (text, root) =>
      JSON.parse(text)
        .generalDiagnostics.filter(({ severity }) => severity === "error")
        .map(
          ({ file, range: { start }, rule = "error" }) =>
            `${path.relative(root, file)}:${start.line + 1}:${start.character + 1} ${rule}`,
        ),
  },
  mypy: {
    command: () => [".venv/bin/mypy", "--cache-dir", "/dev/null", "--show-column-numbers", "."],
    // An error about a whole line has no column.
    read: (text) =>
      [...text.matchAll(/^([^\s:]+:\d+)(:\d+)?: error: .*\[([\w-]+)\]$/gm)].map(
        ([, line, column = ":1", code]) => `${line}${column} ${code}`,
      ),
  },
};

/** The errors of a cold run in `root`, sorted, each as "shop/a.py:3:14 invalid-assignment". */
export function errorsOf(checker, root) {
  const [program, ...args] = COMMANDS[checker].command();
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: "1" };
  const run = spawnSync(program, args, { cwd: root, env, encoding: "utf8", maxBuffer: 1 << 28 });
  const found = COMMANDS[checker].read(run.stdout ?? "", root);
  if (run.status !== 0 && found.length === 0)
    throw new Error(`${checker} crashed: ${run.error ?? run.stdout + run.stderr}`);
  return found.sort();
}

/** A session until the end of test `t`. */
export function sessionOn(t, root, options) {
  const session = new (library().Session)(root, options);
  t.after(() => session.close());
  return session;
}

/** The new errors of a candidate, once its result has been held against a cold run with `files` on disk. */
export function agreeing(checker, root, session, files) {
  const { error, summary, newDiagnostics } = session.checkCandidate({ id: "c", files });
  assert.equal(error, undefined);
  const textOf = (file) => (fs.existsSync(file) ? fs.readFileSync(file) : null);
  const saved = Object.keys(files).map((name) => [name, textOf(path.join(root, name))]);
  const newFolders = Object.keys(files)
    .map((name) => path.dirname(path.join(root, name)))
    .filter((dir) => !fs.existsSync(dir));
  write(root, files);
  const truth = errorsOf(checker, root);
  write(root, Object.fromEntries(saved));
  for (const dir of newFolders) fs.rmSync(dir, { recursive: true, force: true });
  const added = newDiagnostics.map((diagnostic) => labelOf(root, diagnostic)).sort();
  assert.deepEqual(
    added,
    truth.filter((label) => added.includes(label)),
    `${checker} says ${truth}`,
  );
  assert.equal(summary.totalErrors, truth.length, `${checker} says ${truth}`);
  return added;
}
