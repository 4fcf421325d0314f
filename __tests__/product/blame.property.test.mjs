// The agent, the person and a teammate write errors into the same files, in a random order, through real git.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { git, tempDir, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";
import { begin, commit, repository, wrong } from "../support/task.mjs";

const SEEDS = (process.env.BLAME_SEEDS ?? "1,2,3").split(",").map(Number);
const STEPS = 14;
const NAMES = ["src/a.ts", "src/b.ts"];
/** Each author writes below a heading of their own, so that git finds no conflict. */
const START = ["teammate", "person", "agent"].map((who) => `// ${who}\n\n\n\n`).join("");

for (const seed of SEEDS) {
  test(`exactly the agent's lines are blamed, seed ${seed}`, (t) => {
    const dice = random(seed);
    const made = repository(t, Object.fromEntries(NAMES.map((name) => [name, `${START}export {};\n`])));
    const [{ root }, clone] = [made, tempDir()];
    git(root, "clone", "-q", ".", clone);
    const agent = begin(made, "--max-blocks", "99");
    const own = [];
    let count = 0;

    function err(who, dir) {
      const [name, file] = [`${who}${++count}`, dice.pick(NAMES)];
      const text = fs.readFileSync(path.join(dir, file), "utf8");
      write(dir, { [file]: text.replace(`// ${who}\n`, `// ${who}\n${wrong(name)}`) });
      return name;
    }
    function pull(how) {
      err("teammate", clone);
      commit(clone);
      git(root, "pull", "-q", "--autostash", "--no-edit", how, clone, "main");
    }
    function betweenTurns(action) {
      assert.deepEqual(agent.blamed(), own.toSorted(), played.join(", "));
      action();
      agent.prompt();
    }
    const moves = {
      edit: () => own.push(err("agent", root)),
      commit: () => commit(root),
      merge: () => pull("--no-rebase"),
      rebase: () => pull("--rebase"),
      hook: () => agent.ran(),
      restart: () => made.run(["daemon", "stop"]),
      "person edits": () => betweenTurns(() => err("person", root)),
      "person commits": () => betweenTurns(() => commit(root)),
      "person pulls": () => betweenTurns(() => pull("--rebase")),
    };
    const played = [];
    const choices = ["edit", "edit", ...Object.keys(moves)];
    while (played.length < STEPS) {
      played.push(dice.pick(choices));
      moves[played.at(-1)]();
    }
    assert.deepEqual(agent.blamed(), own.toSorted(), played.join(", "));
  });
}
