// Every verdict describes the disk as it is at the request, with no pause after a write.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { compilerDir, labelOf, TS, tscErrors } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { commitAll, git, json, project, tsconfig, write } from "../support/project.mjs";

const { Session, openSession } = library();
const port = "export const port = 1234;\n";
const files = {
  "src/port.ts": port,
  "src/use.ts": 'import { port } from "./port";\nexport const n: number = port;\n',
  "src/far.ts": "export {};\n",
};
const disk = { id: "disk", files: {} };
const entries = { Session: (root) => new Session(root), openSession: (root) => openSession(root, { workers: 2 }) };

for (const [name, open] of Object.entries(entries)) {
  const opened = async (t, root) => {
    const session = await open(root);
    t.after(() => session.close());
    const errors = async () =>
      (await session.checkCandidate(disk)).newDiagnostics.map((it) => labelOf(root, it)).sort();
    return { session, errors };
  };

  test(`${name}: writes of the same size, one after another`, async (t) => {
    const root = project(files);
    const { errors } = await opened(t, root);
    for (let round = 0; round < 20; round++) {
      write(root, { "src/port.ts": round % 2 ? port : 'export const port = "80";\n' });
      assert.equal((await errors()).length, round % 2 ? 0 : 1);
    }
  });

  test(`${name}: files, configs, packages and branches`, async (t) => {
    const root = project(files);
    commitAll(root);
    const { errors } = await opened(t, root);
    const steps = [
      [1, { "src/port.ts": null }],
      [1, { "src/port/index.ts": port, "src/any.ts": "export const id = (x) => x;\n" }],
      [0, { "tsconfig.json": tsconfig({ noImplicitAny: false }) }],
      [1, { "src/far.ts": 'import { size } from "sizes";\nexport const n: number = size;\n' }],
      [0, { "node_modules/sizes/index.d.ts": "export declare const size: number;\n" }],
      [
        1,
        {
          "node_modules/sizes/package.json": json({ types: "v2.d.ts" }),
          "node_modules/sizes/v2.d.ts": "export declare const size: string;\n",
        },
      ],
    ];
    for (const [count, change] of steps) {
      write(root, change);
      const truth = tscErrors(root, ["-p", "."]);
      assert.deepEqual([await errors(), truth.length], [truth, count]);
    }
    commitAll(root);
    git(root, "checkout", "HEAD~1");
    assert.deepEqual(await errors(), []);
  });

  test(`${name}: the baseline stays until it is refreshed`, async (t) => {
    const root = project(files);
    const { session, errors } = await opened(t, root);
    write(root, { "src/far.ts": "export const s: string = 1;\n" });
    const { baseline } = await session.checkAll([disk]);
    assert.deepEqual([baseline.errorCount, baseline.changedFiles, (await errors()).length], [0, 1, 1]);
    const refreshed = await session.refresh();
    assert.deepEqual([refreshed.errorCount, refreshed.id === baseline.id, await errors()], [1, false, []]);
  });

  test(`${name}: an upgraded compiler takes over, with the baseline intact`, async (t) => {
    const root = project(files);
    const { session } = await opened(t, root);
    const other = TS === "6.0" ? "7.1" : "6.0";
    write(root, { "src/far.ts": "export const s: string = 1;\n" });
    fs.rmSync(path.join(root, "node_modules/typescript"));
    fs.symlinkSync(compilerDir(other), path.join(root, "node_modules/typescript"));
    const { checker, results } = await session.checkAll([disk]);
    assert.deepEqual([checker.version.slice(0, 3), results[0].summary.newErrors], [other, 1]);
  });
}

/** Until then a file's stamp is too recent to stand for its text. */
const untilStampsAreTrusted = () => sleep(150);
const LONG_COMMENT = "// It fills the file.\n".repeat(6000);

test("a write after a pause is seen by a small check and by a large one", async (t) => {
  const root = project(files);
  const session = new Session(root);
  t.after(() => session.close());
  for (const [round, padding] of ["", "", LONG_COMMENT, LONG_COMMENT].entries()) {
    const candidate = { id: "a", root, files: { "src/far.ts": `${padding}export const far = ${round};\n` } };
    await untilStampsAreTrusted();
    session.checkCandidate(candidate);
    write(root, { "src/port.ts": round % 2 ? port : 'export const port = "80";\n' });
    assert.equal(session.checkCandidate(candidate).summary.totalErrors, round % 2 ? 0 : 1);
  }
});

test("what was read just after a write is swept by its content, and by its stamp once that can be trusted", async (t) => {
  const root = project(files);
  const session = new Session(root);
  t.after(() => session.close());
  const errors = () => session.checkCandidate({ id: "a", root, files: { "src/far.ts": "" } }).summary.totalErrors;
  for (const pauses of [false, true]) {
    const changes = [{ "src/port.ts": 'export const port = "";\n' }, { "src/late.ts": "missing;\n" }];
    const undoing = [{ "src/port.ts": port }, { "src/late.ts": null }];
    const counts = [];
    for (const change of [...changes, ...undoing]) {
      write(root, change);
      counts.push(errors());
      if (pauses) await untilStampsAreTrusted();
      assert.equal(errors(), counts.at(-1));
    }
    assert.deepEqual(counts, [1, 2, 1, 0]);
  }
});

test("long files are loaded as they are shown: in any encoding, and with a candidate's text", async (t) => {
  const wrong = (name) => `${LONG_COMMENT}/* é */ export const ${name}: string = 1;\n`;
  const root = project({
    "src/plain.ts": wrong("plain"),
    "src/marked.ts": `\uFEFF${wrong("marked")}`,
    "src/wide.ts": Buffer.from(`\uFEFF${wrong("wide")}`, "utf16le"),
    "src/one-line.ts": `${"1;".repeat(4000)} export const folded: string = 1;\n`,
  });
  await untilStampsAreTrusted();
  const session = new Session(root);
  t.after(() => session.close());
  assert.deepEqual(session.baseline.map((it) => labelOf(root, it)).sort(), tscErrors(root, ["-p", "."]));
  const change = { "tsconfig.json": tsconfig({ noImplicitAny: false }), "src/plain.ts": LONG_COMMENT };
  const { summary } = session.checkCandidate({ id: "a", root, files: change });
  assert.equal(summary.totalErrors, 3);
});
