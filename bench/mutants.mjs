// The Stryker plugin beside Stryker's own checker, on the same mutants and the same TypeScript.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { tscErrors } from "../__tests__/support/compilers.mjs";
import { tempDir } from "../__tests__/support/project.mjs";
import { random } from "../__tests__/support/random.mjs";
import { PLUGIN, runStryker, strykerModules } from "../__tests__/support/stryker.mjs";
import { ms, table, times } from "./measure.mjs";

/** A plugin that passes its calls on to the checker of `plugin`, and logs how long each takes. */
function timing(plugin, log) {
  const file = path.join(tempDir(), "timed.mjs");
  const source = `
    import fs from "node:fs";
    import * as inner from ${JSON.stringify(pathToFileURL(plugin))};
    const [{ factory, ...rest }] = inner.strykerPlugins;
    function timed(...given) {
      const checker = factory(...given);
      for (const name of ["init", "group", "check"]) {
        const method = checker[name].bind(checker);
        checker[name] = async (...args) => {
          const start = performance.now();
          const result = await method(...args);
          fs.appendFileSync(${JSON.stringify(log)}, performance.now() - start + "\\n");
          return result;
        };
      }
      return checker;
    }
    export const strykerPlugins = [{ ...rest, factory: Object.assign(timed, { inject: factory.inject }) }];
    export const { strykerValidationSchema } = inner;`;
  fs.writeFileSync(file, source);
  return file;
}

function measure(root, mutate, plugin, options) {
  const log = path.join(tempDir(), "times");
  const run = runStryker(root, { mutate, plugins: [timing(plugin, log)], ...options });
  assert.equal(run.status, 0, run.stdout);
  const took = fs.readFileSync(log, "utf8").trim().split("\n");
  const refused = run.mutants.filter(({ status }) => status === "CompileError").map(({ id }) => id);
  return { took: took.reduce((sum, time) => sum + Number(time), 0), count: run.mutants.length, refused };
}

/** Stryker's own checker refuses a project that has any error. */
function silenceOldErrors(root) {
  const files = new Set(tscErrors(root, ["-p", "."], "6.0").map((label) => path.join(root, label.split(":")[0])));
  for (const file of files) fs.writeFileSync(file, `// @ts-nocheck\n${fs.readFileSync(file, "utf8")}`);
}

/** The whole project is checked, and `fileCount` of its files are drawn to be mutated. */
export function mutants({ name, root, typescript }, fileCount, { seed }) {
  silenceOldErrors(root);
  const dice = random(seed);
  const sources = fs.readdirSync(path.join(root, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
  const mutate = new Set();
  while (mutate.size < Math.min(fileCount, sources.length)) mutate.add(`src/${dice.pick(sources.toSorted())}`);

  const same = path.join(strykerModules(), "typescript");
  const official = path.join(strykerModules(), "@stryker-mutator/typescript-checker/dist/src/index.js");
  const ours = (compiler) => ({ checkers: ["veredicto"], veredicto: { typescript: compiler } });
  const peer = measure(root, [...mutate], official, { checkers: ["typescript"] });
  const row = (judge, { took, refused }) => {
    const onlyIn = (one, other) => one.filter((id) => !other.includes(id)).length;
    const differences = [onlyIn(peer.refused, refused), onlyIn(refused, peer.refused)];
    return [judge, ms(took), times(took / peer.took), refused.length, ...differences];
  };
  const versionOf = (dir) => JSON.parse(fs.readFileSync(path.join(dir, "package.json"), "utf8")).version;
  table(`${peer.count} mutants in ${mutate.size} of the ${sources.length} files of ${name}`, [
    ["Checker", "Time in the checker", "Of Stryker's", "Compile errors", "Only Stryker's finds", "Only this finds"],
    row(`Stryker's own, ${versionOf(same)}`, peer),
    ...[same, typescript].map((it) => row(`veredicto, ${versionOf(it)}`, measure(root, [...mutate], PLUGIN, ours(it)))),
  ]);
}
