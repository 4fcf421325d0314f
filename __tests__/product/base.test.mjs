// `--base` from end to end, where a commit holds more than plain files. `src/vfs/commit/tests.rs` has many more shapes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { compilerDir, labelOf } from "../support/compilers.mjs";
import { cli, library, output } from "../support/product.mjs";
import { commitAll, fingerprint, git, lines, project, tempDir, write } from "../support/project.mjs";

const debt = "export const label: string = 7;\n";
const [number, text] = ["export const size = 1;\n", 'export const size = "large";\n'];
const user = (from) => lines(`import { size } from "${from}";`, "export const n: number = size;");
const BROKEN_USER = { added: ["src/a.ts:2:14 TS2322"], fixed: 0, gaps: [] };

function against(root, reference) {
  const before = fingerprint(root);
  const [{ newDiagnostics, summary, gaps }] = output(cli(root, ["check", "--base", reference])).results;
  assert.equal(fingerprint(root), before);
  return {
    added: newDiagnostics.map((diagnostic) => labelOf(root, diagnostic)),
    fixed: summary.fixedErrors,
    gaps: gaps.map(({ file, reason }) => `${path.relative(root, file)} ${reason}`),
  };
}

function relink(root, name, target) {
  fs.rmSync(path.join(root, name));
  fs.symlinkSync(target, path.join(root, name));
}

test("a submodule's bump is followed, and is a gap once the submodule is not checked out", () => {
  const upstream = tempDir();
  write(upstream, { "size.ts": number });
  commitAll(upstream);
  const root = project({ "src/a.ts": user("../vendor/size") });
  git(root, "init", "-q");
  git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", upstream, "vendor");
  commitAll(root);
  write(root, { "vendor/size.ts": text });
  git(path.join(root, "vendor"), "commit", "-qam", "A size is a word");
  commitAll(root);
  assert.deepEqual(against(root, "HEAD~1"), BROKEN_USER);
  git(root, "submodule", "deinit", "-f", "vendor");
  assert.deepEqual(against(root, "HEAD~1"), { added: [], fixed: 0, gaps: ["vendor not_applied"] });
});

test("a link is followed, whether it leads to a file or a folder, or has become a file", () => {
  const files = { "v1/size.ts": number, "v2/size.ts": text };
  const toFile = project({ ...files, "src/a.ts": user("./size") }, { "src/size.ts": "../v1/size.ts" });
  commitAll(toFile);
  relink(toFile, "src/size.ts", "../v2/size.ts");
  assert.deepEqual(against(toFile, "HEAD"), BROKEN_USER);
  write(toFile, { "src/size.ts": null });
  write(toFile, { "src/size.ts": text });
  assert.deepEqual(against(toFile, "HEAD"), BROKEN_USER);

  const toFolder = project({ ...files, "src/a.ts": user("../current/size") }, { current: "v1" });
  commitAll(toFolder);
  relink(toFolder, "current", "v2");
  assert.deepEqual(against(toFolder, "HEAD"), BROKEN_USER);
});

test("a file that has become a link is followed", () => {
  const root = project({ "src/size.ts": number, "v2/size.ts": text, "src/a.ts": user("./size") });
  commitAll(root);
  relink(root, "src/size.ts", "../v2/size.ts");
  assert.deepEqual(against(root, "HEAD"), BROKEN_USER);
});

test("the base is read through git's filters, and one that fails is a gap", () => {
  const root = project({ ".gitattributes": "src/secret.ts filter=rot13\n", "src/secret.ts": debt });
  git(root, "init", "-q");
  for (const way of ["clean", "smudge"]) git(root, "config", `filter.rot13.${way}`, "tr a-zA-Z n-za-mN-ZA-M");
  commitAll(root);
  write(root, { "src/secret.ts": `${debt}// note\n` });
  assert.deepEqual(against(root, "HEAD"), { added: [], fixed: 0, gaps: [] });
  git(root, "config", "filter.rot13.smudge", "false");
  assert.deepEqual(against(root, "HEAD"), { added: [], fixed: 0, gaps: ["src/secret.ts not_applied"] });
});

test("a changed file outside a sparse checkout is a gap, and earns no credit", () => {
  const root = project({ "src/here/size.ts": number, "src/away/old.ts": debt, "src/away/same.ts": debt });
  commitAll(root);
  write(root, { "src/away/old.ts": `${debt}// note\n` });
  commitAll(root);
  git(root, "sparse-checkout", "set", "--cone", "src/here");
  assert.deepEqual(against(root, "HEAD~1"), { added: [], fixed: 0, gaps: ["src/away/old.ts not_applied"] });
});

/** Until the test ends, the shell runs what `stepsWith` gives before each git command. */
function beforeGit(t, stepsWith) {
  const [bin, real, { PATH }] = [tempDir(), execFileSync("which", ["git"], { encoding: "utf8" }).trim(), process.env];
  const script = lines("#!/bin/sh", ...stepsWith({ bin, real }), `exec "${real}" "$@"`);
  fs.writeFileSync(path.join(bin, "git"), script, { mode: 0o755 });
  process.env.PATH = `${bin}${path.delimiter}${PATH}`;
  t.after(() => Object.assign(process.env, { PATH }));
}

/** Each of `commands` runs once, before the first git command that has the word of its key. */
function interfere(t, root, commands) {
  beforeGit(t, ({ bin, real }) =>
    Object.entries(commands).map(
      ([word, command]) =>
        `case " $* " in *" ${word} "*) mkdir "${bin}/done${word}" 2>/dev/null && "${real}" -C "${root}" ${command};; esac`,
    ),
  );
}

test("a base that was read while the files never rested is a gap", (t) => {
  const root = project({ "src/a.ts": user("./size"), "src/size.ts": number });
  commitAll(root);
  beforeGit(t, () => [`echo "// more" >> "${root}/src/size.ts"`]);
  const session = new (library().Session)(root, { base: "HEAD", typescript: compilerDir() });
  t.after(() => session.close());
  const { coverage, gaps } = session.checkCandidate({ id: "none", files: { "src/size.ts": number } });
  assert.equal(coverage, "partial");
  assert.deepEqual(
    gaps.map(({ file, reason, message }) => [file, reason, /kept changing/.test(message)]),
    [[root, "not_applied", true]],
  );
});

const STASH = "-c user.name=test -c user.email=test@example.invalid stash -q --include-untracked";
const EDIT = { "src/size.ts": text };
for (const [work, files, error, commands] of [
  ["an edit that is stashed", EDIT, "TS2322", { "ls-tree": STASH }],
  ["a deletion that is stashed", { "src/size.ts": null }, "TS2307", { "ls-tree": STASH }],
  ["a new file that is stashed", { "src/new.ts": debt }, "TS2322", { "ls-tree": STASH }],
  ["an edit that is stashed and restored", EDIT, "TS2322", { "ls-tree": STASH, "--others": "stash pop -q" }],
]) {
  test(`${work} while a session starts is no part of its base`, (t) => {
    const root = project({ "src/a.ts": user("./size"), "src/size.ts": number });
    commitAll(root);
    write(root, files);
    interfere(t, root, commands);
    const session = new (library().Session)(root, { base: "HEAD", typescript: compilerDir() });
    t.after(() => session.close());
    assert.deepEqual(session.baseline, []);
    const { newDiagnostics } = session.checkCandidate({ id: "again", files });
    assert.deepEqual(
      newDiagnostics.map(({ code }) => code),
      [error],
    );
  });
}
