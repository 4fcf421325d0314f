// Whose error it is, through real git. Each test knows that from who wrote the line.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { FROM_SOURCES, member, monorepo } from "../support/monorepo.mjs";
import { git, json, lines, tempDir, tsconfig, write } from "../support/project.mjs";
import { begin, branch, commit, repository, wrong } from "../support/task.mjs";

const SHARED = lines("export const first = 1;", "", "", "", "export const last = 2;");
const FILES = { "src/shared.ts": SHARED, "src/old.ts": wrong("old") };
const MANY_BLOCKS = ["--max-blocks", "99"];
const packageOf = (name, types) => ({
  [`node_modules/${name}/package.json`]: json({ name, version: "1.0.0", types: "index.d.ts" }),
  [`node_modules/${name}/index.d.ts`]: types,
});

const ARRIVALS = {
  "a merge": [["merge", "--no-edit", "theirs"]],
  "a rebase": [["rebase", "theirs"]],
  "a pull": [["pull", "--rebase", ".", "theirs"]],
  "a cherry-pick": [["cherry-pick", "theirs"]],
  "a squashed merge": [
    ["merge", "--squash", "theirs"],
    ["commit", "-m", "squashed"],
  ],
};
for (const [name, commands] of Object.entries(ARRIVALS)) {
  test(`${name} brings an old error into a file in which the agent has committed its own`, (t) => {
    const made = repository(t, FILES);
    branch(made.root, "theirs", { "src/shared.ts": wrong("theirs") + SHARED });
    const agent = begin(made);
    commit(made.root, { "src/shared.ts": SHARED + wrong("mine") });
    for (const command of commands) {
      git(made.root, ...command);
      agent.ran();
    }
    assert.deepEqual(agent.blamed(), ["mine"]);
  });
}

test("a squash that is committed in the same command is its authors', be that a teammate or the agent", (t) => {
  const made = repository(t, FILES);
  branch(made.root, "theirs", { "src/shared.ts": wrong("theirs") + SHARED });
  const agent = begin(made);
  branch(made.root, "mine", { "src/shared.ts": SHARED + wrong("mine") });
  for (const name of ["mine", "theirs"]) {
    git(made.root, "merge", "--squash", name);
    commit(made.root);
    assert.deepEqual(agent.blamed(), ["mine"]);
  }
});

test("a checkout forgives that branch's errors, and the way back forgives none of the agent's", (t) => {
  const made = repository(t, FILES);
  branch(made.root, "theirs", { "src/theirs.ts": wrong("theirs") });
  const agent = begin(made);
  commit(made.root, { "src/mine.ts": wrong("mine") });
  git(made.root, "checkout", "-q", "theirs");
  assert.deepEqual(agent.blamed(), []);
  git(made.root, "checkout", "-q", "main");
  git(made.root, "commit", "--amend", "-m", "reworded");
  assert.deepEqual(agent.blamed(), ["mine"]);
});

test("what the agent writes to resolve a conflict is its own", (t) => {
  const made = repository(t, FILES);
  branch(made.root, "theirs", { "src/shared.ts": SHARED.replace("1", "3"), "src/theirs.ts": wrong("theirs") });
  commit(made.root, { "src/shared.ts": SHARED.replace("1", "4") });
  const agent = begin(made);
  assert.throws(() => git(made.root, "merge", "theirs"));
  assert.match(agent.ran(), /TS1185/);
  commit(made.root, { "src/shared.ts": SHARED + wrong("mine") });
  assert.deepEqual(agent.blamed(), ["mine"]);
});

test("the person's edit and commit between turns forgive only the person's lines", (t) => {
  const made = repository(t, FILES);
  const agent = begin(made, ...MANY_BLOCKS);
  agent.edit("src/shared.ts", SHARED + wrong("mine"));
  agent.blamed();
  commit(made.root, { "src/shared.ts": wrong("persons") + SHARED + wrong("mine") });
  made.run(["daemon", "stop"]);
  agent.prompt();
  assert.deepEqual(agent.blamed(), ["mine"]);
  assert.match(made.run(["refresh"]).stdout, /3 errors, is the baseline of 1 task/);
  assert.deepEqual(agent.blamed(), []);
});

test("the agent's error stays its own when its pull request comes back as a squash", (t) => {
  const made = repository(t, FILES);
  const mine = { "src/shared.ts": SHARED + wrong("mine") };
  // What the forge will make of it, beside a teammate's work.
  branch(made.root, "upstream", { ...mine, "src/theirs.ts": wrong("theirs") });
  const agent = begin(made);
  git(made.root, "checkout", "-qb", "feature");
  commit(made.root, mine);
  assert.deepEqual(agent.blamed(), ["mine"]);
  git(made.root, "checkout", "-q", "main");
  assert.deepEqual(agent.blamed(), []);
  git(made.root, "pull", "--ff-only", ".", "upstream");
  assert.deepEqual(agent.blamed(), ["mine"]);
  agent.edit("src/shared.ts", SHARED);
  assert.deepEqual(agent.blamed(), []);
});

const BETWEEN_TURNS = {
  "stashes and restores it": [
    ["stash", "--include-untracked"],
    ["stash", "pop"],
  ],
  "renames its file": [
    ["add", "."],
    ["mv", "src/mine.ts", "src/renamed.ts"],
  ],
};
for (const [name, commands] of Object.entries(BETWEEN_TURNS)) {
  test(`the agent's error stays its own when the person ${name}`, (t) => {
    const made = repository(t, FILES);
    const agent = begin(made, ...MANY_BLOCKS);
    agent.edit("src/mine.ts", wrong("mine"));
    for (const command of commands) {
      agent.blamed();
      git(made.root, ...command);
      agent.prompt();
    }
    agent.blamed();
    write(made.root, { "src/persons.ts": wrong("persons") });
    agent.prompt();
    assert.deepEqual(agent.blamed(), ["mine"]);
  });
}

test("an error that the agent has mended is not held against it where a teammate makes the same", (t) => {
  const made = repository(t, FILES);
  branch(made.root, "theirs", { "src/theirs.ts": wrong("same") });
  const agent = begin(made, ...MANY_BLOCKS);
  agent.edit("src/mine.ts", wrong("same"));
  assert.deepEqual(agent.blamed(), ["same"]);
  agent.prompt();
  write(made.root, { "src/mine.ts": "export {};\n" });
  git(made.root, "merge", "theirs");
  assert.deepEqual(agent.blamed(), []);
});

test("an edit that is stashed and restored while the project loads is the agent's", (t) => {
  const made = repository(t, FILES);
  const agent = begin(made);
  write(made.root, { "src/shared.ts": SHARED + wrong("mine") });
  for (let round = 0; round < 60; round++) {
    git(made.root, "stash", "-q");
    git(made.root, "stash", "pop", "-q");
  }
  assert.deepEqual(agent.blamed(), ["mine"]);
});

test("a new file that comes and goes while the project loads is the agent's", (t) => {
  const made = repository(t, FILES);
  const agent = begin(made);
  write(made.root, { "src/mine.ts": wrong("mine") });
  for (let round = 0; round < 60; round++) {
    git(made.root, "stash", "-q", "--include-untracked");
    git(made.root, "stash", "pop", "-q");
  }
  assert.deepEqual(agent.blamed(), ["mine"]);
});

test("a block that comes back as a prompt resets no count, and a person's prompt does", (t) => {
  const agent = begin(repository(t, FILES), "--max-blocks", "1");
  agent.edit("src/mine.ts", wrong("mine"));
  agent.prompt(agent.send("Stop").reason);
  assert.deepEqual(agent.blamed(), []);
  agent.prompt();
  assert.deepEqual(agent.blamed(), ["mine"]);
});

test("a subagent answers for its own errors, also in a worktree, and its parent for what it merges", (t) => {
  const made = repository(t, FILES);
  const agent = begin(made, ...MANY_BLOCKS);
  agent.edit("src/parent.ts", wrong("parent"));
  agent.edit("src/near.ts", wrong("near"), { agent_id: "near" });
  assert.deepEqual(agent.blamed("SubagentStop", { agent_id: "near" }), ["near"]);

  const far = { agent_id: "far", cwd: tempDir() };
  git(made.root, "worktree", "add", "-qb", "far", far.cwd);
  fs.symlinkSync(path.join(made.root, "node_modules"), path.join(far.cwd, "node_modules"));
  commit(far.cwd, { "src/far.ts": wrong("far") });
  assert.deepEqual(agent.blamed("SubagentStop", far), ["far"]);
  made.run(["daemon", "stop"], { cwd: far.cwd });
  git(made.root, "merge", "far");
  assert.deepEqual(agent.blamed(), ["far", "near", "parent"]);
});

test("each damaged file of a task heals, says so, and forgives nothing", (t) => {
  const made = repository(t, FILES);
  const agent = begin(made, ...MANY_BLOCKS);
  commit(made.root, { "src/mine.ts": wrong("mine") });
  agent.ran();
  const tasks = path.join(made.cache, "veredicto/tasks");
  for (const name of fs.readdirSync(tasks).sort()) {
    made.run(["daemon", "stop"]);
    fs.truncateSync(path.join(tasks, name), 20);
    assert.match(agent.send("Stop").reason, /^veredicto: 1 type error.*mine\.ts.*was damaged/s, name);
  }
});

test("a stale generated file is advice with its generator, a suppression is mentioned, and neither twice", (t) => {
  const agent = begin(
    repository(t, {
      ...FILES,
      ".gitignore": "node_modules\n.next\n",
      "tsconfig.json": tsconfig({}, { include: ["src", ".next/types"] }),
      ".next/types/routes.ts": 'export * from "../../src/page";\n',
      "src/page.ts": "export {};\n",
    }),
  );
  assert.match(agent.edit("src/page.ts", null), /npx next typegen.*routes\.ts:1:15 TS2307/s);
  assert.match(agent.edit("src/quiet.ts", `// @ts-ignore\n${wrong("quiet")}`), /^veredicto: these changes silence/);
  assert.equal(agent.ran(), "");
  assert.deepEqual(agent.blamed(), []);
  assert.equal(agent.edit(".next/types/routes.ts", `// @ts-ignore\n${wrong("generated")}`), "");
});

test("advice has one import from a package as code, and names a package that is not installed", (t) => {
  const agent = begin(
    repository(t, {
      ...packageOf("words", 'export * from "./inner/slug";\n'),
      "node_modules/words/inner/slug.d.ts": "export declare function slug(text: string): string;\n",
      "package.json": json({ dependencies: { words: "1" } }),
      // With this, as in a Next.js app, the checker's search asks for relative paths.
      "tsconfig.json": tsconfig({ paths: { "@/*": ["./*"] } }),
      "src/a.ts": 'import "words";\n',
    }),
  );
  const advice = agent.edit("src/b.ts", 'export const b = slug("a");\n');
  assert.match(advice, /add before line 1:\n {4}\| import \{ slug \} from "words";$/);
  assert.match(agent.edit("src/b.ts", 'export * from "absent";\n'), /"absent", which is not installed/);
});

test("an install that a merge needs is not the agent's, and an upgrade of its own is", (t) => {
  const manifest = (version) => ({ "package.json": json({ dependencies: { words: version } }) });
  const install = (type) => write(made.root, packageOf("words", `export declare const word: ${type};\n`));
  const made = repository(t, FILES);
  const use = lines('import { word } from "words";', 'export const b: "mine" = word;');
  branch(made.root, "theirs", { ...manifest("1"), "src/use.ts": use });
  branch(made.root, "later", { "src/later.ts": wrong("later") });
  const agent = begin(made, ...MANY_BLOCKS);
  git(made.root, "merge", "theirs");
  agent.ran();
  install('"mine"');
  assert.deepEqual(agent.blamed(), []);
  write(made.root, manifest("2"));
  install("number");
  assert.deepEqual(agent.blamed(), ["mine"]);
  git(made.root, "merge", "later");
  const { reason } = agent.send("Stop");
  assert.match(reason, /^veredicto: 1 type error.*"mine"/s);
  assert.doesNotMatch(reason, /dependencies_changed/);
});

test("in a workspace one daemon holds every package, and sees a generated file change", (t) => {
  const files = {
    ".gitignore": "node_modules\ngenerated\n",
    ...member("core", FROM_SOURCES, {
      "src/index.ts": 'export { kind } from "./generated/kind";\n',
      "src/generated/kind.d.ts": 'export declare const kind: "mine";\n',
    }),
    ...member("app", FROM_SOURCES, {
      "src/index.ts": 'import { kind } from "core";\nexport const a: "mine" = kind;\n',
    }),
  };
  const made = repository(t, files, monorepo(files, ["core", "app"]));
  branch(made.root, "theirs", { "packages/app/src/theirs.ts": wrong("theirs") });
  const agent = begin(made, ...MANY_BLOCKS);
  assert.match(agent.edit("packages/core/src/index.ts", "export const kind = 0;\n"), /app\/src\/index\.ts:2:14 TS2322/);
  git(made.root, "merge", "theirs");
  made.run(["daemon", "stop"]);
  assert.deepEqual(agent.blamed(), ["mine"]);

  agent.edit("packages/core/src/index.ts", 'export { other as kind } from "./generated/kind";\n');
  write(made.root, { "packages/core/src/generated/kind.d.ts": 'export declare const other: "mine";\n' });
  assert.deepEqual(agent.blamed(), []);

  const inside = { cwd: path.join(made.root, "packages/app/src") };
  assert.equal(JSON.parse(made.run(["daemon", "status", "--json"], inside).stdout).project, made.root);
  assert.match(made.run(["daemon", "stop", "--project", made.root], inside).stdout, /^stopped/);
});
