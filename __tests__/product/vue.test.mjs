// Vue components, held against the project's own vue-tsc.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { agreeing, sessionOn, vueModules } from "../support/checkers.mjs";
import { json, lines, tempDir, tsconfig, write } from "../support/project.mjs";

const component = (script, template) =>
  lines('<script setup lang="ts">', script, "</script>", "<template>", template, "</template>");
const config = (rest) => tsconfig({ lib: ["es2022"], jsx: "preserve" }, { include: ["src"], ...rest });

const FILES = {
  "package.json": json({ type: "module" }),
  "tsconfig.json": config(),
  "src/cart.ts": 'export const cart = { owner: "Ada", size: 2 };\n',
  "src/Badge.vue": component("defineProps<{ count: number }>();", "<b>{{ count }}</b>"),
  "src/App.vue": component(
    'import Badge from "./Badge.vue";\nimport { cart } from "./cart";',
    '<h1>😀 {{ cart.owner.length }}</h1>\n<Badge :count="cart.size" />',
  ),
  "src/Expects.vue": component('import Badge from "./Badge.vue";', '<!-- @vue-expect-error -->\n<Badge count="1" />'),
  "src/Chip.vue": component("defineProps<{ size: number }>();", '<i><slot :size="size" /></i>'),
  "src/components.d.ts": lines(
    "export {};",
    'declare module "vue" { interface GlobalComponents { Chip: typeof import("./Chip.vue")["default"] } }',
  ),
  "src/Page.vue": component("const one = 1;", '<Chip :size="one" v-slot="{ size }">{{ size.toFixed() }}</Chip>'),
  "src/Old.vue": component("const year = 1999;", '<p :id="year.length">Since</p>'),
};
const edited = (file, from, to) => ({ [file]: FILES[file].replace(from, to) });

function vueProject(more = {}) {
  const root = tempDir();
  write(root, { ...FILES, ...more });
  fs.symlinkSync(vueModules(), path.join(root, "node_modules"));
  return root;
}

const root = vueProject();
const session = sessionOn(test, root);
const judge = (files, options) => session.checkCandidate({ id: "c", files }, options);
const added = (files) => agreeing("vue-tsc", root, session, files).map((label) => label.replace(/:\d+:\d+/, ""));

test("vue-tsc is chosen where it is installed, unless TypeScript is asked for", (t) => {
  const { checker, baseline } = session.checkAll([{ id: "c", files: {} }]);
  assert.deepEqual([checker.name, checker.typescript, baseline.errorCount], ["vue-tsc", "6.0.3", 1]);
  const plain = sessionOn(t, root, { checker: "typescript" });
  const { gaps } = plain.checkCandidate({ id: "c", files: edited("src/Badge.vue", "<b>", "<b >") });
  assert.deepEqual(
    gaps.map(({ reason }) => reason),
    ["unsupported_language"],
  );
});

test("changes reach templates through props, modules and global components", () => {
  const files = {
    ...edited("src/Badge.vue", "count: number", "count: string"),
    ...edited("src/cart.ts", '"Ada"', "7"),
    ...edited("src/Chip.vue", ':size="size"', ':size="String(size)"'),
  };
  const wanted = ["src/App.vue TS2339", "src/App.vue TS2322", "src/Expects.vue TS2578", "src/Page.vue TS2551"];
  assert.deepEqual(added(files).sort(), wanted.sort());
});

test("components come and go", () => {
  const files = {
    "src/Badge.vue": null,
    "src/views/Shop.vue": component("const open = true;", '<p v-if="open">{{ closed }}</p>'),
    "src/routes.ts": 'export const shop = () => import("./views/Shop.vue");\n',
  };
  const wanted = [
    "src/App.vue TS2307",
    "src/Expects.vue TS2307",
    "src/Expects.vue TS2578",
    "src/views/Shop.vue TS2339",
  ];
  assert.deepEqual(added(files), wanted);
});

test("@vue-ignore covers an element's attributes, and not its children", () => {
  const files = edited("src/Old.vue", /<p .*/, '<!-- @vue-ignore -->\n<p :id="year.length">{{ year.size }}</p>');
  assert.deepEqual(added(files), ["src/Old.vue TS2339"]);
});

test("an edit that keeps a component's type re-checks it alone, also where it is global", () => {
  for (const files of [edited("src/Badge.vue", "<b>", '<b class="a">'), edited("src/Chip.vue", "<i>", '<i :id="no">')])
    assert.equal(judge(files).summary.checkedFiles, 1);
});

test("a component is re-checked alone although an earlier one had its props in another order", (t) => {
  const script = (one, two) => `withDefaults(defineProps<{ ${one}?: 1; ${two}?: 1 }>(), { ${one}: 1, ${two}: 1 });`;
  const scripts = { "src/Box.vue": script("wide", "tall"), "src/Bag.vue": script("tall", "wide") };
  // Beside a plain script, all of the setup is part of the export.
  const withTwoScripts = (setup) => `<script lang="ts">export type Size = 1;</script>\n${component(setup, "<p />")}`;
  const root = vueProject({
    ...Object.fromEntries(Object.entries(scripts).map(([file, text]) => [file, withTwoScripts(text)])),
    "src/Shelf.vue": component('import Box from "./Box.vue";\nimport Bag from "./Bag.vue";', "<Box /><Bag />"),
  });
  const session = sessionOn(t, root);
  for (const [file, text] of Object.entries(scripts)) {
    const files = { [file]: withTwoScripts(`${text}\nconst inner: string = 1;`) };
    const { summary } = session.checkCandidate({ id: "c", files });
    assert.deepEqual([summary.newErrors, summary.checkedFiles], [1, 1]);
  }
});

test("an old error moves, is mended, or is hidden by a suppression", () => {
  const outcome = (from, to) => {
    const { summary, suppressions } = judge(edited("src/Old.vue", from, to));
    return [summary.newErrors, summary.fixedErrors, summary.hiddenErrors, ...suppressions.map(({ kind }) => kind)];
  };
  assert.deepEqual(outcome("<p ", "<h2>Title</h2>\n<p "), [0, 0, 0]);
  assert.deepEqual(outcome("year.length", "String(year)"), [0, 1, 0]);
  for (const kind of ["vue-ignore", "vue-expect-error", "vue-skip"])
    assert.deepEqual(outcome("<p ", `<!-- @${kind} -->\n<p `), [0, 0, 1, kind]);
  assert.deepEqual(outcome("year.length", "(year as any).length"), [0, 0, 1, "any-cast"]);
  assert.deepEqual(outcome(' lang="ts"', ""), [0, 0, 1, "ts-nocheck"]);
});

test("repairs and impact are in the component's own text", () => {
  const misspelt = judge(edited("src/App.vue", "cart.owner", "cart.owners"), { repair: true });
  assert.deepEqual(Object.values(misspelt.repaired.files), [FILES["src/App.vue"]]);
  const { impact } = judge(edited("src/cart.ts", "2 }", "2, sum: 0 }"), { withImpact: true });
  const places = impact.changedExports[0].references.filter(({ file }) => file.endsWith("App.vue"));
  assert.ok(places.length > 0);
  for (const { position } of places)
    assert.match(FILES["src/App.vue"].split("\n")[position.line - 1].slice(position.col - 1), /^cart\b/);
});

test("a plugin runs only if vue-tsc is named and the disk had it", (t) => {
  const trace = tempDir();
  const plugin = (name) =>
    `require("node:fs").writeFileSync(${JSON.stringify(path.join(trace, name))}, ""); module.exports = () => [];\n`;
  const using = (...plugins) => ({ "tsconfig.json": config({ vueCompilerOptions: { plugins } }) });
  const home = vueProject({ "own.cjs": plugin("own"), "other.cjs": plugin("other"), ...using("./own.cjs") });
  const touch = { id: "c", files: edited("src/Badge.vue", "<b>", "<b >") };

  assert.deepEqual([sessionOn(t, home).checkCandidate(touch).coverage, fs.readdirSync(trace)], ["partial", []]);
  const named = sessionOn(t, home, { checker: "vue-tsc" });
  assert.equal(named.checkCandidate(touch).coverage, "full");
  const { coverage } = named.checkCandidate({ id: "c", files: using("./own.cjs", "./other.cjs") });
  assert.deepEqual([coverage, fs.readdirSync(trace)], ["partial", ["own"]]);
});
