// Seeded edits to components and to Python. Each kind is a pattern, and what takes the place of one of its matches.
import fs from "node:fs";
import path from "node:path";
import { filesIn } from "./checker-projects.mjs";

/** Half of the edits that add code add an error. */
const value = (at) => (at % 2 ? `"${at}"` : at);
const expression = (at) => (at % 2 ? `missing${at}` : at);

const ANYWHERE = /^/g;
const IN_SCRIPTS = {
  script: [/<\/script>(?!.*<\/script>)/gs, (end, at) => `const seeded${at}: number = ${value(at)};\n${end}`],
  rename: [/(?<=^\t?(?:const|let|function) )\w+/gm, (name, at) => `${name}${at}`],
  delete: [ANYWHERE, null],
};

const KINDS = {
  ".vue": {
    ...IN_SCRIPTS,
    template: [/(?<=^ +)<(?!template|slot)\w+/gm, (tag, at) => `${tag} :data-seeded="${expression(at)}"`],
    prop: [/^export interface \w+Props\b[^{\n]*\{$/gm, (head, at) => `${head}\n  seeded${at}: number`],
    slot: [/<slot\b/g, (tag, at) => `${tag} :seeded${at}="${at}"`],
    retype: [/(?<=^ +\w+\??: )(?:boolean|string|number)$/gm, () => "symbol"],
  },
  ".svelte": { ...IN_SCRIPTS, template: [/$/g, (_, at) => `\n<b>{${expression(at)}}</b>\n`] },
  ".py": {
    body: [/^( *)def .*\) -> .*:$/gm, (head, at, indent) => `${head}\n${indent}    seeded${at}: int = ${value(at)}`],
    signature: [/^ *def \w+\((?:self, |(?!self|cls))(?=\w)/gm, (head, at) => `${head}seeded${at}: int, `],
    rename: [/(?<=^(?:def|class) )\w+/gm, (name, at) => `${name}${at}`],
    retype: [/(?<=\) -> )(?:int|str|bool)(?=:$)/gm, () => "bytes"],
    delete: [ANYWHERE, null],
  },
};

const extensionOf = ({ checker }) => ({ "vue-tsc": ".vue", "svelte-check": ".svelte" })[checker] ?? ".py";

export const kindsOf = (project) => Object.keys(KINDS[extensionOf(project)]);
/** The kinds that are timed. */
export const timedKindsOf = (project) =>
  extensionOf(project) === ".py" ? ["body", "signature"] : ["script", "template"];

/** One candidate against the disk as it is: a file is drawn evenly, then a place in it. `at` makes its text distinct. */
export function draw(project, kind, at, dice) {
  const [pattern, replacement] = KINDS[extensionOf(project)][kind];
  const editable = filesIn(project.sources, extensionOf(project))
    .map((file) => ({ file, text: fs.readFileSync(file, "utf8") }))
    .filter(({ text }) => text.search(pattern) >= 0);
  const { file, text } = dice.pick(editable);
  const { 0: found, 1: group, index } = dice.pick([...text.matchAll(pattern)]);
  const edited = replacement && text.slice(0, index) + replacement(found, at, group) + text.slice(index + found.length);
  return { id: `${kind}-${at}-${path.basename(file)}`, files: { [file]: edited } };
}
