// What is measured. Each project is a fresh copy, free to write in: { name, root, config, typescript }.
import fs from "node:fs";
import path from "node:path";
import { compilerDir, installed } from "../__tests__/support/compilers.mjs";
import { json, lines, tempDir, tsconfig, write } from "../__tests__/support/project.mjs";
import { random } from "../__tests__/support/random.mjs";
import { locateCompiler } from "../dist/checkers/locate.js";
import { nearest } from "../dist/folders.js";
import { findTarget } from "../dist/target.js";

const node = { module: "nodenext", moduleResolution: "nodenext", types: ["node"] };
export const PACKAGES = {
  rxjs: { version: "7.8.2", options: {} },
  zod: { version: "4.6.7", options: node },
  effect: { version: "3.22.6", options: { ...node, lib: ["es2022", "dom"], exactOptionalPropertyTypes: true } },
};

export const NAMES = [...Object.keys(PACKAGES), "app-92", "app-1000", "app-10000"];

export function open(name) {
  const root = tempDir();
  if (name in PACKAGES) fromPackage(root, name);
  else if (/^app-\d+$/.test(name)) write(root, layeredApp(Number(name.slice(4))));
  else throw new Error(`there is no project ${name}: use ${NAMES.join(", ")}`);
  write(root, { "package.json": json({ type: "module" }) });
  return { name, root, config: path.join(root, "tsconfig.json"), typescript: compilerDir() };
}

/** The node_modules that holds one release of a package. */
export const modulesOf = (name, version) =>
  path.join(installed(`${name}-${version}`, [`${name}@${version}`, "@types/node@22"]), "node_modules");

/** The TypeScript sources that a package ships. */
function fromPackage(root, name) {
  const { version, options } = PACKAGES[name];
  const modules = modulesOf(name, version);
  fs.cpSync(path.join(modules, name, "src"), path.join(root, "src"), { recursive: true });
  fs.symlinkSync(modules, path.join(root, "node_modules"));
  const inputs = { include: ["src/**/*.ts"], exclude: ["**/tests/**", "**/__tests__/**", "**/benchmarks/**"] };
  write(root, { "tsconfig.json": tsconfig({ lib: ["esnext", "dom"], ...options }, inputs) });
}

/** Links each package. One that is a link already is copied as it is, so that a workspace's own lead into the copy. */
function linkPackages(from, to) {
  fs.mkdirSync(to);
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, link] = [from, to].map((dir) => path.join(dir, entry.name));
    if (entry.isDirectory() && entry.name.startsWith("@")) linkPackages(source, link);
    else fs.symlinkSync(entry.isSymbolicLink() ? fs.readlinkSync(source) : source, link, "junction");
  }
}

function copyModules(from, to) {
  if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(from, to, "junction");
  else linkPackages(from, to);
}

/** A user's project, with its own compiler. Its repository is copied, and its packages are linked. */
export function copyOf(project) {
  const original = findTarget(project).mainConfig;
  const top = nearest(".git", path.dirname(original)) ?? path.dirname(original);
  const root = tempDir();
  const filter = (from, to) => {
    if (path.basename(from) === "node_modules") copyModules(from, to);
    return !["node_modules", ".git"].includes(path.basename(from));
  };
  fs.cpSync(top, root, { recursive: true, filter, verbatimSymlinks: true });
  const config = path.join(root, path.relative(top, original));
  return { name: path.basename(top), root, config, typescript: locateCompiler(original).path };
}

const LAYERS = ["model", "store", "service", "route"];

/** Four layers. Each module imports three of the layer below, mostly from its own feature, and all use `core`. */
export function layeredApp(count) {
  const dice = random(count);
  const files = {
    "tsconfig.json": tsconfig({ lib: ["es2022", "dom"] }),
    "src/core.ts": lines(
      "export type Result<T> = { ok: true; value: T } | { ok: false; reason: string };",
      "export function ok<T>(value: T): Result<T> { return { ok: true, value }; }",
      "export function map<A, B>(result: Result<A>, change: (value: A) => B): Result<B> { return result.ok ? ok(change(result.value)) : result; }",
    ),
  };
  const width = Math.floor((count - 1) / LAYERS.length);
  for (let index = 0; index < count - 1; index++) {
    const [layer, at] = [index % LAYERS.length, Math.floor(index / LAYERS.length)];
    const near = () => (dice.chance(0.8) ? Math.min(width - 1, at - (at % 25) + dice.below(25)) : dice.below(width));
    const below = layer === 0 ? [] : [...new Set([near(), near(), near()])].map((other) => place(layer - 1, other));
    const own = place(layer, at);
    files[`src/${own.file}.ts`] = appModule(own.name, below);
  }
  return files;
}

const place = (layer, at) => ({
  name: `${LAYERS[layer]}${at}`,
  file: `feature${Math.floor(at / 25)}/${LAYERS[layer]}/m${at}`,
});

function appModule(name, below) {
  const type = (of) => `${of[0].toUpperCase()}${of.slice(1)}`;
  return lines(
    'import { map, ok, type Result } from "../../core.js";',
    ...below.map(
      (it) => `import { load_${it.name}, total_${it.name}, type ${type(it.name)} } from "../../${it.file}.js";`,
    ),
    `export interface ${type(name)} {`,
    '  id: string;\n  amount: number;\n  state: "open" | "paid" | "void";\n  tags: string[];',
    ...below.map((it) => `  ${it.name}?: ${type(it.name)};`),
    "}",
    `export async function load_${name}(id: string): Promise<Result<${type(name)}>> {`,
    `  const found: ${type(name)} = { id, amount: id.length, state: "open", tags: [] };`,
    ...below.map((it) => `  map(await load_${it.name}(id), (value) => Object.assign(found, { ${it.name}: value }));`),
    "  return ok(found);\n}",
    `export function total_${name}(items: readonly ${type(name)}[]): number {`,
    '  let sum = items.filter((item) => item.state !== "void").reduce((all, item) => all + item.amount, 0);',
    ...below.map((it) => `  sum += total_${it.name}(items.flatMap((item) => item.${it.name} ?? []));`),
    "  return sum;\n}",
    `export function group_${name}(items: ${type(name)}[]) {`,
    `  const groups = new Map<string, ${type(name)}[]>();`,
    "  for (const item of items) for (const tag of item.tags) groups.set(tag, [...(groups.get(tag) ?? []), item]);",
    `  return [...groups].map(([tag, members]) => ({ tag, total: total_${name}(members) })).sort((a, b) => b.total - a.total);`,
    "}",
    `export class ${type(name)}Cache {`,
    `  private readonly kept = new Map<string, Promise<Result<${type(name)}>>>();`,
    `  async pick<K extends keyof ${type(name)}>(id: string, key: K): Promise<Result<${type(name)}[K]>> {`,
    `    const loading = this.kept.get(id) ?? load_${name}(id);`,
    "    this.kept.set(id, loading);\n    return map(await loading, (value) => value[key]);\n  }\n}",
  );
}
