// Small random projects, and random edits of them.
//
// A model is a list of declarations. Each takes a payload from another or from a literal, and passes it on through a
// carrier or a motif. Probes demand that a payload is a number, or tell its twins apart, or read a motif's members, so
// that a changed type shows far from where it was changed.
import path from "node:path";
import { fill, GLOBAL, JAVASCRIPT, TYPESCRIPT } from "./carriers.mjs";
import { choose, MOTIFS, optionCounts, SUITE, USES } from "./motifs.mjs";
import { OUTPUT } from "./oracle.mjs";
import { json, tsconfig } from "./project.mjs";
import { DOM } from "./small-lib.mjs";
import { KIT, TWINS } from "./twins.mjs";

const ROUTES = ["named", "renamed", "namespace", "star", "reexport", "starNamespace", "default", "inline", "alias"];
const LITERALS = [
  ["(1 as number)", "number", "Number()"],
  ['("" as string)', "string", "String()"],
  ["1", "1", "1"],
  ["(null as any)", "any", "JSON.parse('')"],
];
// Under `noEmit`, `tsc` reports the errors of declaration output only where it has found no other.
const PRINTED = { declaration: true, noEmit: false, emitDeclarationOnly: true, rootDir: ".", outDir: `${OUTPUT}/app` };
const OPTIONS = [
  PRINTED,
  { ...PRINTED, composite: true },
  { noUnusedLocals: true },
  { noUnusedLocals: true, noUnusedParameters: true },
  { isolatedModules: true },
  { verbatimModuleSyntax: true },
  { noImplicitAny: false },
  { useDefineForClassFields: false },
  { noImplicitReturns: true },
  { target: "es2017", importHelpers: true },
  { module: "nodenext", moduleResolution: "nodenext" },
];
const PROBES = {
  ts: [
    "export const $N: number = $E;",
    "export function $N(): number { return $E; }",
    "export function $N(): void { const own: $T = 1; void own; }",
    "// @ts-expect-error\nexport const $N: string = $E;",
    "export const $N: { reveal: 0 } = [$E];",
  ],
  js: ["/** @type {number} */ export const $N = $E;", "export function $N() { return Math.abs($E); }"],
};

const filler = JSON.stringify("x".repeat(6000));
/** Each makes a file large enough to be checked in part. The first can be blanked, and the second is needed. */
export const BULK = [`function bulk(): void { ${filler}; }\nvoid bulk;`, `const bulk = [${filler}];\nvoid bulk;`];

const isJs = (file) => file.endsWith(".js");
const inLibrary = (file) => file.startsWith("lib/");

const named = (model, name) => model.items.find((item) => item.name === name);

/** The number of options of each choice in an item. */
export function choicesOf({ probe, motif }) {
  return optionCounts(motif ? [motif.code, ...Object.values(motif.beside ?? {})] : [probe ?? ""]);
}

/** `item` with one of its choices made anew. */
function repick(dice, item) {
  const choice = dice.below(choicesOf(item).length);
  return {
    ...item,
    picks: { ...item.picks, [choice]: item.picks?.[choice] && dice.chance(0.5) ? 0 : 1 + dice.below(60) },
  };
}

/** Some start with choices that are not the sound ones, so that edits meet old errors. */
const worn = (dice, item) => (dice.chance(0.3) ? worn(dice, repick(dice, item)) : item);

function declaration(dice, model, id, file = dice.pick(model.files)) {
  const common = { name: `D${id}`, file, ...source(dice, model, file) };
  if (isJs(file)) return { ...common, kind: "export", carrier: dice.pick(JAVASCRIPT) };
  if (dice.chance(model.motifShare)) {
    const motif = dice.pick(MOTIFS);
    const kind = motif.isGlobal ? "global" : "export";
    return worn(dice, { ...common, kind, motif, carrier: [motif.code, motif.access] });
  }
  const kind = dice.chance(0.92) ? "export" : dice.pick(["global", "augment", "script"]);
  return { ...common, kind, carrier: dice.pick(kind === "global" ? GLOBAL : TYPESCRIPT) };
}

/** The library of a project with references cannot see the app. */
function source(dice, model, file) {
  const visible = model.items.filter((item) => !item.probe && (inLibrary(item.file) || !inLibrary(file)));
  const from = dice.chance(0.7) ? dice.pick(visible)?.name : undefined;
  const family = !isJs(file) && dice.chance(model.twinShare) ? dice.pick(Object.values(TWINS)) : undefined;
  return { from, family, route: dice.pick(ROUTES), literal: dice.chance(family ? 0.3 : 0.9) ? 0 : dice.below(60) };
}

/** The item whose literal `item` passes on. Only for a model without circles. */
const origin = (model, item) => (item.from ? origin(model, named(model, item.from)) : item);

function probe(dice, model, id) {
  const file = dice.pick(dice.chance(model.large.length > 0 ? 0.3 : 0.6) ? model.probeFiles : model.files);
  const item = { name: `p${id}`, file, ...source({ ...dice, chance: () => true }, model, file), family: undefined };
  if (isJs(file)) return { ...item, probe: dice.pick(PROBES.js) };
  const from = named(model, item.from);
  if (from?.motif && dice.chance(0.8)) return { ...item, isReader: true, probe: dice.pick(from.motif.readers) };
  const family = from && origin(model, from).family;
  if (family) return { ...item, probe: dice.pick(family.probes) };
  if (dice.chance(model.motifShare / 2)) return worn(dice, { ...item, probe: dice.pick([SUITE, USES]) });
  return { ...item, probe: dice.pick(PROBES.ts.slice(0, model.reveals ? undefined : 4)) };
}

export function generate(dice) {
  const options = Object.assign({}, ...OPTIONS.filter(() => dice.chance(0.14)));
  const [references, javascript] = [dice.chance(0.12), dice.chance(0.25)];
  const files = Array.from({ length: 4 + dice.below(6) }, (_, at) => {
    return `${references && at % 2 ? "lib" : "src"}/m${at}.${javascript && dice.chance(0.3) ? "js" : "ts"}`;
  });
  const probeFiles = Array.from({ length: 8 }, (_, at) => `src/probe${at}.ts`);
  const model = { options, references, javascript, files, probeFiles, reveals: dice.chance(0.4), items: [] };
  model.large = dice.chance(0.4) ? [...files.filter((file) => !isJs(file)), ...probeFiles.slice(0, 3)] : [];
  model.hasSmallLib = dice.chance(0.97);
  model.twinShare = dice.pick([0, 0.3, 0.9]);
  model.motifShare = dice.pick([0, 0.2, 0.5]);
  const count = 5 + dice.below(10);
  for (let id = 0; id < count; id++) model.items.push(declaration(dice, model, id));
  for (let id = 0; id < count * 1.5; id++) model.items.push(probe(dice, model, id));
  return model;
}

class Texts {
  files = new Map();

  add(file, line, part = "body") {
    if (!this.files.has(file)) this.files.set(file, { head: new Set(), body: new Set() });
    this.files.get(file)[part].add(line);
  }

  toObject() {
    const text = ({ head, body }) => `${[...head, ...body].join("\n")}\n`;
    return Object.fromEntries([...this.files].map(([file, parts]) => [file, text(parts)]));
  }
}

const specifier = (from, to) => `"./${path.posix.relative(path.posix.dirname(from), to).replace(/\.\w+$/, ".js")}"`;
const beside = (file, name) => `${path.posix.dirname(file)}/${name}`;

/** Adds what `file` needs to name the export `name` of `home`, and returns its name for it. */
function reach(texts, file, { name, file: home }, route, isType) {
  if (home === file) return name;
  const bring = (clause, from) => texts.add(file, `import ${clause} from ${specifier(file, from)};`, "head");
  const forward = (barrel, clause) => {
    texts.add(beside(home, barrel), `export ${clause} from ${specifier(beside(home, barrel), home)};`);
    return beside(home, barrel);
  };
  const [space, own] = [`ns_${path.parse(home).name}`, `${route}_${name}`];
  if ((isType && isJs(file)) || (isType && route === "inline")) return `import(${specifier(file, home)}).${name}`;
  switch (route) {
    case "named":
      bring(`{ ${name} }`, home);
      return name;
    case "star":
      forward("inner.ts", "*");
      texts.add(beside(home, "index.ts"), 'export * from "./inner.js";');
      bring(`{ ${name} as ${own} }`, beside(home, "index.ts"));
      return own;
    case "reexport":
      bring(`{ ${own} }`, forward("names.ts", `{ ${name} as ${own} }`));
      return own;
    case "starNamespace":
      bring(`{ ${space} as all_${space} }`, forward("spaces.ts", `* as ${space}`));
      return `all_${space}.${name}`;
    case "default":
      bring(own, forward(`default${name}.ts`, `{ ${name} as default }`));
      return own;
    case "renamed":
      bring(`{ ${name} as ${own} }`, home);
      return own;
    default:
      bring(`* as ${space}`, home);
      if (route !== "alias" || isJs(file)) return `${space}.${name}`;
      texts.add(file, `import ${own} = ${space}.${name};`, "head");
      return own;
  }
}

function accessOf(texts, file, from, route) {
  const { name, kind } = from;
  if (kind === "script") return name;
  if (kind === "global") return fill(from.carrier[1], { name });
  if (kind === "augment") {
    return `type ${reach(texts, file, { name: "Open", file: beside(from.file, "open.ts") }, route, true)}["${name}"]`;
  }
  const reference = reach(texts, file, from, route, from.carrier[1].startsWith("type "));
  return fill(from.carrier[1], { name, reference });
}

function payload(texts, model, item, code) {
  const from = named(model, item.from);
  const [value, type, inJs] = LITERALS[item.literal % LITERALS.length];
  if (!from && !item.family) return { value: isJs(item.file) ? inJs : value, type };
  const access = from
    ? accessOf(texts, item.file, from, item.route)
    : item.family.values[item.literal % item.family.values.length];
  if (access.startsWith("type ")) {
    const type = `(${access.slice(5)})`;
    return { type, value: isJs(item.file) ? `/** @type {${type}} */ (JSON.parse(''))` : `(null! as ${type})` };
  }
  if (code.includes("$T")) texts.add(item.file, `const of_${item.name} = ${access};`);
  return { value: access, type: `(typeof of_${item.name})` };
}

/** How a reader names its motif, which an edit may have removed. */
function subjectOf(texts, model, { file, from, route }) {
  const motif = named(model, from);
  return motif?.kind === "export" ? reach(texts, file, motif, route, false) : from;
}

function renderItem(texts, model, item) {
  const { name, file, kind } = item;
  if (kind === "augment") texts.add(beside(file, "open.ts"), "export interface Open { base?: 0 }");
  if (kind === "script") {
    texts.add(file, `export type Of${name} = ${payload(texts, model, item, "$T").type};`);
    texts.add(beside(file, "globals.d.ts"), `declare const ${name}: import(${specifier(file, file)}).Of${name};`);
    return;
  }
  if (item.isReader) {
    texts.add(file, fill(item.probe, { name, reference: subjectOf(texts, model, item) }));
    return;
  }
  const augmentation = kind === "augment" && 'declare module "./open.js" { interface Open { $N: $T } }';
  const neighbours = item.motif?.beside ?? {};
  const templates = [item.probe ?? (augmentation || item.carrier[0]), ...Object.values(neighbours)];
  const [code, ...others] = choose(templates, item.picks);
  texts.add(file, fill(code, { name, ...payload(texts, model, item, code) }));
  for (const [at, neighbour] of Object.keys(neighbours).entries()) {
    texts.add(beside(file, fill(neighbour, { name })), fill(others[at], { name }));
  }
}

function importKit(texts, model) {
  const kit = model.references ? "lib/kit.ts" : "src/kit.ts";
  for (const [file, text] of Object.entries(texts.toObject())) {
    if (!text.includes("kit.")) continue;
    texts.add(kit, KIT);
    texts.add(file, `import * as kit from ${specifier(file, kit)};`, "head");
  }
}

function configs({ javascript, references, options: chosen }) {
  const options = {
    lib: ["es2020"],
    jsx: "react",
    allowJs: javascript,
    checkJs: javascript,
    resolveJsonModule: true,
    ...chosen,
  };
  const include = (dir) => [dir, `${dir}/*.data.json`];
  if (!references) return { "tsconfig.json": tsconfig(options, { include: include("src") }) };
  const library = { ...options, ...PRINTED, composite: true, outDir: `../${OUTPUT}/lib` };
  const record = (project) => ({ tsBuildInfoFile: `${project}.tsbuildinfo`, incremental: true });
  return {
    "tsconfig.json": tsconfig(
      { ...options, ...record(`${OUTPUT}/app`) },
      { include: include("src"), references: [{ path: "lib" }] },
    ),
    "lib/tsconfig.json": tsconfig({ ...library, ...record(`../${OUTPUT}/lib`) }, { include: include(".") }),
  };
}

export function render(model) {
  const texts = new Texts();
  for (const file of model.files) texts.add(file, "export {};");
  for (const [at, file] of (model.large ?? []).entries()) texts.add(file, BULK[Number(at % 4 === 3)]);
  for (const item of model.items) renderItem(texts, model, item);
  importKit(texts, model);
  if (!model.hasSmallLib)
    for (const dir of model.references ? ["src", "lib"] : ["src"]) texts.add(`${dir}/dom.d.ts`, DOM);
  return { "package.json": json({ type: "module" }), ...configs(model), ...texts.toObject() };
}

function changeModel(dice, model) {
  const items = model.items.map((item) => ({ ...item }));
  const changed = { ...model, items };
  const declarations = items.filter(({ probe }) => !probe);
  const withChoices = items.filter((item) => choicesOf(item).length > 0);
  const twins = declarations.filter(({ from, family }) => family && !from);
  if (withChoices.length > 0 && dice.chance(0.5)) {
    const item = dice.pick(withChoices);
    Object.assign(item, repick(dice, item));
    return changed;
  }
  if (twins.length > 0 && dice.chance(0.6)) {
    dice.pick(twins).literal = dice.below(840);
    return changed;
  }
  const item = dice.pick(declarations);
  const toLiteral = () => Object.assign(item, { from: undefined, literal: dice.below(60) });
  const replace = (file) => items.splice(items.indexOf(item), 1, declaration(dice, model, item.name.slice(1), file));
  dice.pick([
    toLiteral,
    toLiteral,
    toLiteral,
    () => Object.assign(item, source(dice, model, item.file)),
    () => Object.assign(dice.pick(items), { route: dice.pick(ROUTES) }),
    () => replace(item.file),
    () => replace(dice.pick(model.files)),
    () =>
      Object.assign(dice.pick(items.filter(({ file }) => file.includes("probe"))) ?? {}, {
        file: `src/probe${dice.below(12)}.ts`,
      }),
    () => declarations.length > 1 && items.splice(items.indexOf(item), 1),
    () => items.unshift(declaration(dice, model, dice.below(40))),
  ])();
  return changed;
}

const SWAPS = [
  [/number/g, "string"],
  [/^export (?=const|let|function|class|interface|type \w|enum|namespace)/gm, ""],
  [/^(?=const|let|function|class|interface|type|namespace)/gm, "export "],
  [/\bconst\b/g, "let"],
  [/\blet\b/g, "var"],
  [/^import (?=[{*])/gm, "import type "],
  [/^export (?=[{*])/gm, "export type "],
  [/return /g, "if (Math.random()) return null; return "],
  [/\bk(?=: |\()/g, "k?"],
  [/\bk\b/g, "renamed"],
  [/(?<=\)): \([^{=]*\)(?= {| =>)/g, ""],
  [/\bprivate\b|\bprotected\b/g, "public"],
  [/\bfunction\b/g, "async function"],
  [/\bclass\b/g, "abstract class"],
  [/if \(!/g, "if ("],
  [/^/gm, "// note\n"],
  [/^/gm, "throw 0;\n"],
  [/;$/gm, " + ;"],
];

function changeText(dice, files) {
  const names = Object.keys(files).filter((name) => !name.endsWith(".json") && files[name] !== null);
  const file = dice.pick(names.filter((name) => dice.chance(0.3) || !name.includes("probe"))) ?? names[0];
  const rows = files[file].split("\n");
  const row = () => dice.below(rows.length);
  const someModule = () => specifier(file, dice.pick(names.filter((name) => inLibrary(name) || !inLibrary(file))));
  const withRows = (change) => () => {
    change();
    return { [file]: rows.join("\n") };
  };
  const swap = () => {
    const [pattern, text] = dice.pick(SWAPS.filter(([pattern]) => files[file].match(pattern)));
    const { index, 0: found } = dice.pick([...files[file].matchAll(pattern)]);
    return { [file]: files[file].slice(0, index) + text + files[file].slice(index + found.length) };
  };
  const other = (pattern, text) =>
    withRows(() => rows.push(...rows.splice(row(), 1).map((it) => it.replace(pattern, text))));
  return dice.pick([
    swap,
    swap,
    swap,
    swap,
    withRows(() => rows.splice(row(), 1)),
    withRows(() => rows.splice(row(), 0, ...rows.splice(row(), 1))),
    withRows(() => rows.splice(row(), 0, dice.pick(files[dice.pick(names)].split("\n")))),
    withRows(() =>
      rows.push(dice.pick(["const Math = 0;", "type Array<X> = X;", "export default 0;", "export const D1 = '';"])),
    ),
    other(/\bm\d+/, `m${dice.below(4)}`),
    withRows(() =>
      rows.unshift(`import ${dice.pick(["", "* as added from ", "{ D1 as added } from "])}${someModule()};`),
    ),
    () => ({ [file]: files[file].replace(/^import .*\n/m, "") }),
    () => ({
      [beside(file, "added.ts")]:
        `export * from ${someModule()};\n${rows.filter((it) => it.startsWith("import ")).join("\n")}\n`,
    }),
    () => ({ [file]: null }),
    () => ({
      [file.replace(/(\.d)?\.\w+$/, dice.pick([".ts", ".tsx", ".d.ts", "2.ts"]))]: files[file].replaceAll(
        "number",
        "string",
      ),
    }),
  ])();
}

/**
 * The `files` of a candidate, and the model that it leads to. Like an agent, it may leave out some of the files that its
 * change needs.
 */
export function edit(dice, model, files) {
  let [now, next] = [{ ...files }, model];
  const differing = () => Object.entries(now).filter(([name, text]) => text !== (files[name] ?? null));
  if (dice.chance(0.72)) {
    const was = render(model);
    const forgets = dice.chance(0.15);
    for (let tries = 0; tries < 3 && (differing().length === 0 || dice.chance(0.2)); tries++) {
      next = changeModel(dice, next);
      const is = render(next);
      for (const name of Object.keys({ ...was, ...is })) {
        if (was[name] !== is[name] && !(forgets && dice.chance(0.5))) now[name] = is[name] ?? null;
      }
    }
  }
  while (differing().length === 0 || dice.chance(0.1)) now = { ...now, ...changeText(dice, now) };
  return { files: Object.fromEntries(differing()), model: next };
}
