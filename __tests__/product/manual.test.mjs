// The README's examples run as they are written, and the manual's links lead somewhere.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { compilerDir } from "../support/compilers.mjs";
import { cli, ROOT } from "../support/product.mjs";
import { commitAll, project, write } from "../support/project.mjs";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const blocks = (language, page = "README.md") =>
  [...read(page).matchAll(/```(\w+)\n(.*?)```/gs)].filter((it) => it[1] === language).map((it) => it[2]);
const untimed = (text) => text.replace(/ms=\d+/g, "").trim();
const env = { ...process.env, NODE_TEST_CONTEXT: undefined };

function printed(cwd, command, ...args) {
  const run = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  return run.stdout;
}

function shop() {
  const root = project(
    {},
    { "node_modules/veredicto": ROOT, "node_modules/.bin/tsc": path.join(compilerDir(), "bin/tsc") },
  );
  fs.cpSync(path.join(ROOT, "examples/shop"), root, { recursive: true });
  commitAll(root);
  return root;
}

test("npm run example prints what the README shows", () => {
  assert.equal(untimed(printed(ROOT, "npm", "run", "--silent", "example")), untimed(blocks("text")[0]));
});

test("npm run example:agent keeps the patch that it repaired", () => {
  assert.match(printed(ROOT, "npm", "run", "example:agent"), /Keep forgot-import.*import \{ price, withDiscount \}/s);
});

function runCommands(root, page) {
  const commands = blocks("sh", page).flatMap((text) => [...text.matchAll(/^npx veredicto ([^#\n]*)/gm)]);
  return commands.map(([, line]) => cli(root, line.trim().split(" "), { env }));
}

test("the example of a search mends its first step, and writes both", () => {
  const root = shop();
  write(root, { "search.ndjson": blocks("json", "docs/SEARCH.md")[0] });
  const [checked, applied] = runCommands(root, "docs/SEARCH.md");
  assert.match(checked.stdout, /^tax fail .*^mend pass /ms);
  assert.equal(applied.stdout, "wrote src/cart.ts\nwrote src/price.ts\n");
});

test("the README's commands give their verdicts", () => {
  const runs = runCommands(shop(), "README.md");
  assert.deepEqual(
    runs.map(({ status }) => status),
    [0, 0, 2, 2],
  );
  const wanted = [/\.claude\/settings\.json/, /working-tree pass/, /"typeChanged"/, /KEEP.*REVERT.*KEEP/s];
  for (const [at, pattern] of wanted.entries()) assert.match(runs[at].stdout, pattern);
});

test("the README's program prints what its comment says", () => {
  const [root, [program]] = [shop(), blocks("js")];
  write(root, { "use.mjs": program });
  assert.equal(printed(root, process.execPath, "use.mjs").trim(), /\/\/ (.*)/.exec(program)[1]);
});

test("every link leads to a file", () => {
  const pages = ["README.md", ...fs.readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`)];
  const links = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, to]) => path.join(ROOT, path.dirname(page), to)),
    );
  assert.deepEqual(
    links.filter((file) => !fs.existsSync(file)),
    [],
  );
});
