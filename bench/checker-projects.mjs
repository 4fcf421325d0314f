// Real code for each of the other checkers. Each project is a fresh copy, free to write in.
import fs from "node:fs";
import path from "node:path";
import { addEnvironment, VERSIONS, wheels } from "../__tests__/support/checkers.mjs";
import { installed } from "../__tests__/support/compilers.mjs";
import { json, lines, tempDir, tsconfig, write } from "../__tests__/support/project.mjs";

function fromNpm(name, version, folder, tools) {
  const [root, id] = [tempDir(), `${name}@${version}`];
  const modules = path.join(installed(`${name}-${version}`, [id, ...tools, "typescript@6.0.3"]), "node_modules");
  fs.cpSync(path.join(modules, name, folder), path.join(root, "src"), { recursive: true });
  fs.symlinkSync(modules, path.join(root, "node_modules"));
  write(root, { "package.json": json({ type: "module" }) });
  return root;
}

export const filesIn = (dir, extension) =>
  fs
    .readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => path.join(dir, name))
    .sort();

function rekaUi() {
  const root = fromNpm("reka-ui", "2.12.0", "src", [`vue-tsc@${VERSIONS["vue-tsc"]}`, "vue@3.5.48"]);
  const options = { lib: ["esnext", "dom"], jsx: "preserve", paths: { "@/*": ["./src/*"] } };
  write(root, { "tsconfig.json": tsconfig(options, { include: ["src/**/*.ts", "src/**/*.vue"] }) });
  return { root, sources: path.join(root, "src"), checker: "vue-tsc" };
}

/** With the file that Nuxt or an auto-import plugin would write. */
function rekaUiRegistered() {
  const project = rekaUi();
  const entry = (file, at) => `    Global${at}: typeof import("./${path.relative(project.sources, file)}")["default"];`;
  const entries = filesIn(project.sources, ".vue").map(entry);
  const text = lines("export {};", 'declare module "vue" {', "  interface GlobalComponents {", ...entries, "  }", "}");
  write(project.sources, { "components.d.ts": text });
  return project;
}

function svelteSonner() {
  const root = fromNpm("svelte-sonner", "1.2.3", "dist", [`svelte-check@${VERSIONS["svelte-check"]}`, "svelte@5.63.0"]);
  // A component's declarations would be read in its place.
  for (const file of filesIn(path.join(root, "src"), ".svelte"))
    if (!fs.existsSync(`${file}.js`)) fs.rmSync(`${file}.d.ts`, { force: true });
  write(root, { "tsconfig.json": tsconfig({ lib: ["esnext", "dom"], verbatimModuleSyntax: true }) });
  return { root, sources: path.join(root, "src"), checker: "svelte-check" };
}

function rich(checker) {
  const [root, release] = [tempDir(), "rich==15.0.0"];
  const sources = path.join(root, "rich");
  fs.cpSync(path.join(wheels(release), "rich"), sources, {
    recursive: true,
    filter: (it) => !it.endsWith("__pycache__"),
  });
  // Only its dependencies stay installed.
  fs.rmSync(path.join(addEnvironment(root, checker, release), "rich"));
  write(root, { "pyproject.toml": lines("[project]", 'name = "rich"', 'version = "15.0.0"') });
  return { root, sources, checker };
}

export const CHECKER_PROJECTS = {
  vue: rekaUi,
  "vue-global": rekaUiRegistered,
  ty: () => rich("ty"),
  pyright: () => rich("pyright"),
  mypy: () => rich("mypy"),
  svelte: svelteSonner,
};
