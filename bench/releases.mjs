// The npm releases of a package as a history, from the sources that they ship.
import fs from "node:fs";
import path from "node:path";
import { write } from "../__tests__/support/project.mjs";
import { random } from "../__tests__/support/random.mjs";
import { sourcesOf } from "./edits.mjs";
import { UsageError } from "./measure.mjs";
import { modulesOf, open, PACKAGES } from "./projects.mjs";

/** The releases that lead up to the one in `projects.mjs`. */
export const EARLIER = {
  rxjs: ["7.5.4", "7.5.5", "7.5.6", "7.5.7", "7.6.0", "7.7.0", "7.8.0", "7.8.1"],
  zod: ["4.5.4", "4.6.0", "4.6.1", "4.6.2", "4.6.3", "4.6.4", "4.6.5", "4.6.6"],
  effect: ["3.21.4", "3.21.5", "3.22.0", "3.22.1", "3.22.2", "3.22.3", "3.22.4", "3.22.5"],
};
const SINGLES = 5;

/** The texts of a release that the project includes, by their path in it. This leaves them on disk. */
function textsOf(project, version) {
  const src = path.join(project.root, "src");
  fs.rmSync(src, { recursive: true });
  fs.cpSync(path.join(modulesOf(project.name, version), project.name, "src"), src, { recursive: true });
  return Object.fromEntries(sourcesOf(project.config).map((file) => [file, fs.readFileSync(file, "utf8")]));
}

function difference(before, after) {
  const changed = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
  return Object.fromEntries(changed.sort().map((file) => [file, after[file] ?? null]));
}

function sample(dice, items, count) {
  const left = [...items];
  return Array.from({ length: Math.min(count, left.length) }, () => left.splice(dice.below(left.length), 1)[0]);
}

/** The last `count` releases, each over the one before. */
export function releasesOf(name, count, seed) {
  if (!Object.hasOwn(EARLIER, name))
    throw new UsageError(`${name} has no releases: use ${Object.keys(EARLIER).join(", ")}`);
  const project = open(name);
  const versions = [...EARLIER[name].slice(-count), PACKAGES[name].version];
  const trees = versions.map((version) => textsOf(project, version));
  const dice = random(seed);
  let onDisk = trees.at(-1);
  const steps = trees.slice(0, -1).map((tree, at) => {
    const files = difference(tree, trees[at + 1]);
    const enter = () => {
      write("/", difference(onDisk, tree));
      onDisk = tree;
    };
    return { name: versions[at + 1], enter, files, singles: sample(dice, Object.keys(files), SINGLES) };
  });
  return { project, steps: steps.filter(({ files }) => Object.keys(files).length > 0) };
}
