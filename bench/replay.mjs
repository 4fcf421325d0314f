// The commits of a clone as a history. The clone is only read: they are checked out in a copy, with an index of its own.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compilerDir } from "../__tests__/support/compilers.mjs";
import { tempDir } from "../__tests__/support/project.mjs";
import { UsageError } from "./measure.mjs";
import { copyOf } from "./projects.mjs";

const CODE = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"].map((extension) => `*.${extension}`);

function git(dir, args, variables = {}) {
  // Without this, `git status` rewrites the index.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...variables };
  const run = spawnSync("git", ["-C", dir, ...args], { env, encoding: "utf8", maxBuffer: 1 << 30 });
  if (run.status !== 0) throw new UsageError(`git cannot read ${dir}: ${run.error?.message ?? run.stderr.trim()}`);
  return run.stdout;
}

function requireClean(top) {
  const changes = git(top, ["status", "--short", "--untracked-files=no"]).trimEnd();
  if (changes)
    throw new UsageError(`${top} has changes that are not committed. Commit or stash them first:\n${changes}`);
}

/** A function that puts a commit's tree in `root`, through the clone's filters and sparse patterns. */
function checkoutIn(root, top) {
  const GIT_DIR = git(top, ["rev-parse", "--absolute-git-dir"]).trim();
  const variables = { GIT_DIR, GIT_WORK_TREE: root, GIT_INDEX_FILE: path.join(tempDir(), "index") };
  fs.copyFileSync(path.join(GIT_DIR, "index"), variables.GIT_INDEX_FILE);
  const inCopy = (...args) =>
    git(root, ["-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", ...args], variables);
  return (commit) => {
    // Otherwise every file whose time has changed would be written again.
    inCopy("update-index", "-q", "--refresh");
    inCopy("read-tree", "--reset", "-u", "--no-recurse-submodules", commit);
  };
}

function filesOf(top, commit, root) {
  const listed = git(top, [
    "diff-tree",
    "-r",
    "--name-status",
    "--no-renames",
    "-z",
    `${commit}^`,
    commit,
    "--",
    ...CODE,
  ]);
  const textOf = (name) => git(top, ["cat-file", "--filters", `${commit}:${name}`]);
  const changes = [...listed.matchAll(/(\w)\0(.*?)\0/gs)];
  return Object.fromEntries(
    changes.map(([, status, name]) => [path.join(root, name), status === "D" ? null : textOf(name)]),
  );
}

/** The first or the last file that is no test, as the commit's hash falls. */
function singleOf(commit, names) {
  const sources = names.filter((name) => !/\.(test|spec)\./.test(path.basename(name)));
  return sources.at(Number.parseInt(commit.slice(0, 4), 16) % 2 ? 0 : -1) ?? names[0];
}

/** The last `commits` commits that change code. `config` is relative to `repo`. */
export function commitsOf(repo, config, commits) {
  const top = git(repo, ["rev-parse", "--show-toplevel"]).trim();
  requireClean(top);
  const original = path.resolve(fs.realpathSync(repo), config);
  if (!fs.existsSync(original)) throw new UsageError(`${original} does not exist: name the tsconfig with --project`);
  const listed = git(top, [
    "rev-list",
    "--first-parent",
    "--min-parents=1",
    `--max-count=${commits}`,
    "HEAD",
    "--",
    ...CODE,
  ]);
  if (listed === "") throw new UsageError(`${top} has no commit that changes code and has a parent`);

  const project = copyOf(original);
  if (process.env.TS) project.typescript = compilerDir();
  const checkout = checkoutIn(project.root, top);
  const stepOf = (commit) => {
    const files = filesOf(top, commit, project.root);
    return {
      name: commit.slice(0, 10),
      enter: () => checkout(`${commit}^`),
      files,
      singles: [singleOf(commit, Object.keys(files))],
    };
  };
  return { project, steps: listed.trim().split("\n").reverse().map(stepOf) };
}
