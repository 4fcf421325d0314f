// A generated monorepo, half of whose packages import its first one, beside each package's own cold `tsc`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { compilerDir } from "../__tests__/support/compilers.mjs";
import { candidatesFile, cliPath, library } from "../__tests__/support/product.mjs";
import { json, lines, tempDir, tsconfig, write } from "../__tests__/support/project.mjs";
import { candidates } from "./edits.mjs";
import { figure, mean, median, ms, node, peakMemory, repeat, table, timed, times } from "./measure.mjs";
import { layeredApp } from "./projects.mjs";

const FILES_OF_A_PACKAGE = 100;

/** How packages find the first one: its manifest, and its compiler options. */
const LAYOUTS = {
  dist: [
    { types: "dist/index.d.ts", main: "dist/index.js", scripts: { build: "tsc" } },
    { noEmit: false, declaration: true, rootDir: "src", outDir: "dist" },
  ],
  sources: [{ exports: "./src/index.ts" }, {}],
};

const USE = lines(
  'import { load_route0, total_route0 } from "@shop/p0";',
  "export async function total(id: string): Promise<number> {",
  "  const route = await load_route0(id);",
  "  return route.ok ? total_route0([route.value]) : 0;",
  "}",
);

export function generate(count, layout) {
  const root = tempDir();
  const [manifest, options] = LAYOUTS[layout];
  const sources = layeredApp(FILES_OF_A_PACKAGE - 1);
  const modules = Object.keys(sources).filter((file) => file.startsWith("src/"));
  const index = lines(...modules.map((file) => `export * from "./${file.slice(4, -3)}.js";`));
  const folders = repeat(count, (at) => path.join(root, `packages/p${at}`));
  const importers = folders.slice(1, 1 + count / 2);
  write(root, { "package.json": json({ private: true, workspaces: ["packages/*"] }) });
  fs.mkdirSync(path.join(root, "node_modules/@shop"), { recursive: true });
  fs.symlinkSync(compilerDir(), path.join(root, "node_modules/typescript"));
  for (const dir of folders) {
    const name = `@shop/${path.basename(dir)}`;
    // No two files are alike, so nothing that is known of one serves for another.
    const own = Object.entries(sources).map(([file, text]) => [file, `${text}// ${name}\n`]);
    write(dir, {
      ...Object.fromEntries(own),
      "package.json": json({ name, type: "module", ...manifest }),
      "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], ...options }),
      "src/index.ts": importers.includes(dir) ? index + USE : index,
    });
    fs.symlinkSync(dir, path.join(root, "node_modules", name));
  }
  return { root, folders, importers };
}

/** The time of each package's `tsc`, one after the other. The first builds what the others import. */
function coldRuns(folders) {
  const tsc = path.join(compilerDir(), "bin/tsc");
  const run = (dir, at) => assert.equal(node([tsc, "-p", dir, ...(at === 0 ? [] : ["--noEmit"])]), "");
  return folders.map((dir, at) => timed(() => run(dir, at)));
}

const sum = (values) => values.reduce((all, value) => all + value, 0);

function warmEdits(root, cacheDir, [first, ...edits]) {
  const session = new (library().Session)(root, { cacheDir });
  session.checkCandidate(first);
  const took = edits.map((edit) => timed(() => assert.equal(session.checkCandidate(edit).error, undefined)));
  session.close();
  return took;
}

async function measure(count, layout, { count: editCount, peers: runs, seed }) {
  const { root, folders, importers } = generate(count, layout);
  const cold = coldRuns(folders);
  const [ofAll, ofReached] = [sum(cold), sum(cold.slice(0, 1 + importers.length))];
  const editsIn = (dir, many) => candidates({ config: path.join(dir, "tsconfig.json") }, "body", many, seed);
  const cacheDir = tempDir();
  const command = (edits) => [
    cliPath(),
    "check",
    "-p",
    root,
    "--cache-dir",
    cacheDir,
    "--candidates",
    candidatesFile(edits),
  ];
  const edits = editsIn(folders[0], 1 + editCount);
  const [inFirst, inLast] = [command(edits.slice(0, 1)), command(editsIn(folders.at(-1), 1))];
  for (const args of [inFirst, inLast]) assert.equal(JSON.parse(node(args)).results[0].error, undefined);

  const took = warmEdits(root, cacheDir, edits);
  const edit = (average) => `${ms(average(took))}, ${times(ofReached / average(took))}`;
  const start = async (args) => {
    const time = median(repeat(runs, () => timed(() => node(args))));
    return `${ms(time)}, ${times(time / ofAll)}, ${figure(await peakMemory(args))} MiB`;
  };
  const row = [
    layout,
    count,
    ms(ofReached),
    edit(median),
    edit(mean),
    ms(ofAll),
    await start(inFirst),
    await start(inLast),
  ];
  fs.rmSync(root, { recursive: true });
  return row;
}

export async function workspace(counts, only, options) {
  const rows = [];
  for (const layout of only ? only.split(",") : Object.keys(LAYOUTS))
    for (const count of counts) rows.push(await measure(count, layout, options));
  const edits = ["`tsc` on it and its importers", "Body edit, median", "Mean"];
  const starts = ["`tsc` on all", "First verdict", "The same, in a package that none imports"];
  table("A package that half of the others import", [["Imported from", "Packages", ...edits, ...starts], ...rows]);
}
