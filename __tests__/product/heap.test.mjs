// The native compiler collects its garbage less often in a small project, and as usual in any other.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { compilerDir } from "../support/compilers.mjs";
import { descendants } from "../support/processes.mjs";
import { library } from "../support/product.mjs";
import { json, lines, project, tsconfig } from "../support/project.mjs";

const skip = process.platform !== "linux" && "it reads /proc";
const mebibytes = (count) => `/* ${"x\n".repeat(count << 19)} */ export {};\n`;
const SMALL = {
  "src/size.ts": "export const size = 1;\n",
  "src/user.ts": lines('import { size } from "./size";', "export const twice: number = size;"),
};

/** The `GOGC` of each compiler that runs after a candidate, which must have been judged rightly. */
function settingsFor(files, own = {}) {
  const root = project({ ...SMALL, ...files });
  const { env } = process;
  const { GOGC: _, ...others } = env;
  process.env = { ...others, ...own };
  const session = new (library().Session)(path.join(root, "tsconfig.json"), { typescript: compilerDir("7.1") });
  try {
    const result = session.checkCandidate({ id: "a", root, files: { "src/size.ts": 'export const size = "";\n' } });
    assert.deepEqual(
      result.newDiagnostics.map(({ code }) => code),
      ["TS2322"],
    );
    const environmentOf = (pid) => fs.readFileSync(`/proc/${pid}/environ`, "utf8");
    return descendants(process.pid).map((pid) => /(?:^|\0)GOGC=(\w+)/.exec(environmentOf(pid))?.[1]);
  } finally {
    process.env = env;
    session.close();
  }
}

for (const [name, [files, setting]] of Object.entries({
  "a small project": [{}, "200"],
  "a small project beside large files that it does not list": [
    { "src/data.js": mebibytes(5), "src/node_modules/a/index.ts": mebibytes(5), "other/a.ts": mebibytes(5) },
    "200",
  ],
  "a project that lists much": [{ "src/a.ts": mebibytes(3), "src/deep/b.ts": mebibytes(2) }, undefined],
  "a project that lists little, and imports much": [
    { "src/a.ts": 'import "../other/a";\n', "other/a.ts": mebibytes(7) },
    undefined,
  ],
  "references that are large together": [
    {
      "tsconfig.json": json({ files: [], references: [{ path: "./own.json" }, { path: "./other.json" }] }),
      "own.json": tsconfig({}),
      "other.json": json({ files: ["other/a.ts"] }),
      "src/a.ts": mebibytes(3),
      "other/a.ts": mebibytes(2),
    },
    undefined,
  ],
})) {
  test(`${name} runs with a GOGC of ${setting ?? "Go's own"}`, { skip }, () =>
    assert.deepEqual(settingsFor(files), [setting]),
  );
}

test("the user's own GOGC stands", { skip }, () => assert.deepEqual(settingsFor({}, { GOGC: "50" }), ["50"]));
