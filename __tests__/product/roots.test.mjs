// After files come or go, TypeScript 7.1 globs only some folders. The roots must still be those of `tsc`, in its order.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import test from "node:test";
import { Compilers } from "../../dist/checkers/compilers.js";
import { compilerDir } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { project, tsconfig, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";

const FOLDERS = ["src", "src/a", "src/a/b", "src/a-b", "src/B", "src/left-out", "src/z", "lib", "lib/m"];
const ENDINGS = [".ts", ".ts", ".d.ts", ".js", ".spec.ts"];
const INPUTS = { files: ["src/z/first.ts"], include: ["src/**/*.spec.ts", "lib", "src"], exclude: ["src/left-out"] };
const CODE = "export {};\n";

function rootsOfTsc(root) {
  const shown = execFileSync(process.execPath, [path.join(compilerDir(), "bin/tsc"), "-p", root, "--showConfig"]);
  return JSON.parse(shown).files.map((file) => path.resolve(root, file));
}

test("the roots keep the order of their globs while files come and go at random", (t) => {
  const dice = random(41);
  const anyFile = () => `${dice.pick(FOLDERS)}/${dice.pick(["a", "m", "Z"])}${dice.pick(ENDINGS)}`;
  const names = ["src/z/first.ts", ...FOLDERS.map((dir) => `${dir}/k.ts`), ...Array.from({ length: 15 }, anyFile)];
  const files = Object.fromEntries(names.map((name) => [name, CODE]));
  const root = project({ ...files, "tsconfig.json": tsconfig({ allowJs: true }, INPUTS) });
  const { mock } = t.mock.method(Compilers.prototype, "answer");
  const session = new (library().Session)(path.join(root, "tsconfig.json"));
  t.after(() => session.close());
  for (let step = 0; step < 40; step++) {
    const touched = Array.from({ length: 1 + dice.below(3) }, anyFile);
    write(root, Object.fromEntries(touched.map((name) => [name, dice.chance(0.45) ? null : CODE])));
    session.refresh();
    const { roots } = mock.calls.findLast((call) => call.arguments[1] === "listing").result;
    assert.deepEqual(roots, rootsOfTsc(root), `after ${touched}`);
  }
});
