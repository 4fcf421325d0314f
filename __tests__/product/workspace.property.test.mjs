// Seeded workspaces, changed by candidates and on disk. A session must agree with a clean build, whatever it has loaded.
import assert from "node:assert/strict";
import test from "node:test";
import { assertLeads, cleanBuild, FROM_DIST, FROM_SOURCES, member, monorepo } from "../support/monorepo.mjs";
import { library } from "../support/product.mjs";
import { lines, tempDir, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";

const NAMES = ["a", "b", "c", "d"];
const STEPS = 6;
const [FIRST_SEED, SEEDS] = (process.env.WORKSPACE_SEEDS ?? "1,3").split(",").map(Number);

/** Each trait of a package, with its values. The first is the likeliest. A package imports only earlier ones. */
const traitsOf = (name) => ({
  layout: ["dist", "sources"],
  exists: [true, true, true, false],
  value: ["1", '"one"', "null"],
  field: ["title", "label"],
  body: ["1", "null", '""'],
  strict: [true, true, false],
  extra: [
    undefined,
    "export const extra: number = 1;",
    "export const extra: number = true;",
    "declare global { var flag: number } export {};",
  ],
  imports: [...NAMES.slice(0, NAMES.indexOf(name)), undefined],
  passesOn: [true, false],
  through: ["name", "name", "alias"],
});

/** Every statement keeps its line, so that an error keeps its label. */
function filesOf(name, { layout, exists, value, field, body, strict, extra, imports, passesOn, through }) {
  const [manifest, options] = layout === "dist" ? FROM_DIST : FROM_SOURCES;
  // A package that is built cannot take in another's sources.
  const isAliased = through === "alias" && layout === "sources" && imports;
  const paths = isAliased ? { [imports]: [`../${imports}/src/index.ts`] } : undefined;
  const files = member(name, [manifest, { ...options, strict, paths }], {
    "src/index.ts": lines(
      'export { value, size, type Item } from "./own.js";',
      passesOn && imports ? `export { value as passed } from "${imports}";` : "export const passed = 1;",
      extra ? 'import "./extra.js";' : "",
    ),
    "src/own.ts": lines(
      `export const value = ${value};`,
      `export interface Item { ${field}: string }`,
      `export function size(): number { return ${body}; }`,
    ),
    "src/use.ts": imports
      ? lines(
          `import { passed, size, value, type Item } from "${imports}";`,
          "export const sum: number = value;",
          "export const further: number = passed;",
          "export const title = (item: Item): string => item.title + size();",
          "export const isSet: number = flag;",
        )
      : null,
    "src/extra.ts": extra ?? null,
  });
  return exists ? files : Object.fromEntries(Object.keys(files).map((file) => [file, null]));
}

const render = (state) => Object.assign({}, ...NAMES.map((name) => filesOf(name, state[name])));
const difference = (from, to) => Object.fromEntries(Object.entries(to).filter(([file, text]) => from[file] !== text));

function drawState(dice) {
  const draw = ([trait, values]) => [trait, dice.chance(0.5) ? values[0] : dice.pick(values)];
  return Object.fromEntries(NAMES.map((name) => [name, Object.fromEntries(Object.entries(traitsOf(name)).map(draw))]));
}

function changed(state, dice) {
  for (;;) {
    const name = dice.pick(NAMES);
    const [trait, values] = dice.pick(Object.entries(traitsOf(name)));
    const next = { ...state, [name]: { ...state[name], [trait]: dice.pick(values) } };
    const differs = Object.keys(difference(render(state), render(next))).length > 0;
    if (differs && NAMES.some((other) => next[other].exists)) return next;
  }
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
  test(`a workspace's session agrees with a clean build (seed ${seed})`, (t) => {
    const dice = random(seed);
    let disk = changed(drawState(dice), dice);
    const root = monorepo(render(disk), NAMES);
    const before = cleanBuild(render(disk), NAMES);
    const options = { cacheDir: tempDir(), maxMemory: dice.pick([1, 2048]) };
    const session = new (library().Session)(root, options);
    t.after(() => session.close());
    const story = [JSON.stringify(disk)];
    let moved = 0;
    for (let step = 0; step < STEPS; step++) {
      const next = changed(dice.chance(0.3) ? changed(disk, dice) : disk, dice);
      const files = difference(render(disk), render(next));
      const isOnDisk = dice.chance(0.4);
      if (isOnDisk) write(root, files);
      story.push(`${isOnDisk ? "disk" : "candidate"} ${JSON.stringify(files)}`);
      const result = session.checkCandidate({ id: "c", files: isOnDisk ? {} : files });
      assertLeads(root, result, before, cleanBuild(render(next), NAMES), process.env.STORY && story.join("\n"));
      moved += result.summary.checkedFiles + result.summary.newErrors + result.summary.fixedErrors;
      if (isOnDisk) disk = next;
    }
    assert.ok(moved > 0);
  });
}
