// Random `apply_patch` patches, sound and damaged, give the files that the real Codex writes, or both refuse them.
// CODEX_PATCHES=20000 runs longer, and CODEX_SEED picks other patches.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";
import { installed } from "../support/compilers.mjs";
import { library } from "../support/product.mjs";
import { project, tempDir, write } from "../support/project.mjs";
import { random } from "../support/random.mjs";

const RELEASE = "0.177.3";
const COUNT = Number(process.env.CODEX_PATCHES ?? 200);
const FIRST_SEED = Number(process.env.CODEX_SEED ?? 1);

const NAMES = ["a.txt", "b c.txt", "deep/c.txt"];
const LINES = [
  ...["", "", " ", "one", "one", "two", "two ", "  two", "\tthree", "four", "five", "$&", "🎉"],
  ...["1\u20135", "1-5", "\u201cso\u201d", '"so"', "a\u00a0b", "+plus", "-minus", "@@", "*** End Patch"],
];
const STRAYS = [
  ...["", " ", "@@", "@@ one", "@@one", "@@ -1 +1 @@", "+", "-", "+stray", "-one", " one", "prose", "..."],
  ...["*** End of File", "*** Move to: moved.txt", "*** Environment ID: one", "*** Delete File: a.txt"],
  ...["*** Add File: new.txt", "*** Add File:", "*** Update File: a.txt", "\\ No newline at end of file"],
];

/** The program itself: its launcher would start Node once for each patch. */
function codexBinary() {
  const packages = path.join(installed(`codex-${RELEASE}`, [`@openai/codex@${RELEASE}`]), "node_modules/@openai");
  const found = fs.readdirSync(packages, { recursive: true }).find((name) => /vendor.*bin.codex(\.exe)?$/.test(name));
  assert.ok(found, `Codex has no build for ${process.platform} on ${process.arch}`);
  return path.join(packages, found);
}

const some = (dice, most, make) => Array.from({ length: dice.below(most + 1) }, make);

function fileText(dice) {
  const ends = dice.pick([["\n"], ["\n"], ["\n"], ["\r\n"], ["\n", "\r\n"]]);
  const text = some(dice, 12, () => dice.pick(LINES) + dice.pick(ends)).join("");
  return (dice.chance(0.05) ? "\uFEFF" : "") + (dice.chance(0.2) ? text.replace(/\r?\n$/, "") : text);
}

/** A line of the file as a model may remember it. */
function recalled(dice, line) {
  if (!dice.chance(0.15)) return line;
  return dice.pick([line.trim(), `${line} `, `  ${line}`, line.replace("\u2013", "-").replace(/[\u201c\u201d]/g, '"')]);
}

function chunks(dice, text) {
  const rows = (text ?? "").split(/\r?\n/);
  if (dice.chance(0.7) && rows.at(-1) === "") rows.pop();
  const written = [];
  for (let at = 0, left = 1 + dice.below(3); left > 0; left--) {
    at += dice.below(3);
    const anchor = at > 0 && at <= rows.length && dice.chance(0.25) ? ` ${recalled(dice, rows[at - 1])}` : "";
    if (written.length > 0 || dice.chance(0.8)) written.push(`@@${anchor}`);
    for (let count = 1 + dice.below(4); count > 0; count--) {
      const sign = at < rows.length ? dice.pick([" ", " ", "-", "+"]) : "+";
      const line = sign + (sign === "+" ? dice.pick(LINES) : recalled(dice, rows[at++]));
      written.push(line === " " && dice.chance(0.5) ? "" : line);
    }
    if (dice.chance(at >= rows.length ? 0.3 : 0.02)) written.push("*** End of File");
    if (dice.chance(0.1)) at = Math.max(0, at - 3);
  }
  return written;
}

function operation(dice, files) {
  const name = dice.pick(NAMES);
  if (dice.chance(0.1)) return [`*** Delete File: ${name}`];
  if (dice.chance(0.15)) return [`*** Add File: ${name}`, ...some(dice, 3, () => `+${dice.pick(LINES)}`)];
  const move = dice.chance(0.15) ? [`*** Move to: ${dice.pick([...NAMES, "new/d.txt"])}`] : [];
  return [`*** Update File: ${name}`, ...move, ...chunks(dice, files[name])];
}

function damage(dice, lines) {
  const at = dice.below(lines.length);
  const inner = 1 + dice.below(lines.length - 1);
  dice.pick([
    () => lines.splice(at, 1),
    () => lines.splice(inner, 0, dice.pick(STRAYS)),
    () => lines.splice(inner, 0, dice.pick(STRAYS)),
    () => lines.splice(at, 1, dice.pick([" ", "  ", "\t"]) + lines[at]),
    () => lines.splice(at, 1, lines[at] + dice.pick([" ", "\t"])),
  ])();
}

function example(seed) {
  const dice = random(seed);
  const files = Object.fromEntries(NAMES.filter(() => dice.chance(0.9)).map((name) => [name, fileText(dice)]));
  const operations = [operation(dice, files), ...some(dice, dice.chance(0.3) ? 2 : 0, () => operation(dice, files))];
  const lines = ["*** Begin Patch", ...operations.flat(), "*** End Patch"];
  while (dice.chance(0.3)) damage(dice, lines);
  return { files, patch: lines.join(dice.chance(0.05) ? "\r\n" : "\n") + dice.pick(["", "\n", "\n\n"]) };
}

function fill(folder, files) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  write(folder, files);
}

function textsIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((it) => fs.statSync(path.join(folder, it)).isFile());
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

/** The files afterwards, or "refused". This mode of Codex reads no settings and opens no connection. */
function byCodex(codex, home, { files, patch }) {
  const folder = path.join(home, "files");
  fill(folder, files);
  const options = { cwd: folder, env: { HOME: home }, stdio: "ignore", timeout: 60_000 };
  const run = spawnSync(codex, ["--codex-run-as-apply-patch", patch], options);
  assert.ifError(run.error);
  return run.status === 0 ? textsIn(folder) : "refused";
}

function byUs(session, folder, { files, patch }) {
  fill(folder, files);
  const { error, warnings, repaired } = session.checkCandidate({ id: "a", patch, root: folder }, { repair: true });
  if (error) {
    assert.equal(error.code, "patch_failed", error.message);
    return { outcome: "refused", said: error.message };
  }
  write(folder, repaired.files);
  const said = warnings.map((warning) => warning.message).join("\n");
  // The one known difference, which a warning states.
  return { outcome: /so Codex refuses it/.test(said) ? "refused" : textsIn(folder), said };
}

test(`${COUNT} patches apply as in Codex ${RELEASE}`, (t) => {
  const [codex, home] = [codexBinary(), tempDir()];
  const root = project({ "src/index.ts": "export {};\n" });
  const session = new (library().Session)(root);
  t.after(() => session.close());
  const differences = [];
  let applied = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const input = example(seed);
    const theirs = byCodex(codex, home, input);
    const { outcome: ours, said } = byUs(session, path.join(root, "files"), input);
    if (theirs !== "refused") applied++;
    if (!isDeepStrictEqual(ours, theirs)) differences.push(JSON.stringify({ seed, ...input, theirs, ours, said }));
  }
  t.diagnostic(`Codex applied ${applied} of ${COUNT}`);
  const shortest = differences.sort((one, other) => one.length - other.length).slice(0, 12);
  assert.equal(differences.length, 0, `${differences.length} differ:\n${shortest.join("\n")}`);
  assert.ok(applied > COUNT / 4 && applied < COUNT, "both outcomes must be common");
});
