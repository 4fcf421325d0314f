// The checkers that run on a mirror, held against their own commands.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { addEnvironment, agreeing, sessionOn, svelteModules } from "../support/checkers.mjs";
import { descendants, eventually, kill, running } from "../support/processes.mjs";
import { candidatesFile, cli, cliPath, output, start } from "../support/product.mjs";
import { commitAll, fingerprint, json, lines, project, tempDir, tsconfig, write } from "../support/project.mjs";

const SHOP = {
  "pyproject.toml": lines("[project]", 'name = "shop"', 'version = "1.0"'),
  "shop/__init__.py": "",
  "shop/price.py": lines("def price(cents: int) -> int:", "    return cents"),
  "shop/cart.py": lines("from shop.price import price", "", 'total = ("é", price(1))'),
  "shop/unit.py": "GRAM = 1\n",
  "shop/scale.py": "from shop.unit import GRAM\n",
  "shop/old.py": lines("def year() -> int:", '    return "1999"'),
};
const edited = (file, from, to) => ({ [file]: SHOP[file].replace(from, to) });
const RETYPED = edited("shop/price.py", "cents: int", "cents: int, count: int");
const filesOf = (labels) => labels.map((label) => label.split(":")[0]);
const kinds = (list) => list.map((it) => it.kind ?? it.reason ?? it.code);

function shop(checker, more = {}) {
  const root = tempDir();
  write(root, { ...SHOP, ...more });
  addEnvironment(root, checker);
  return root;
}

const check = (cwd, files, ...flags) =>
  cli(cwd, ["check", "--candidates", candidatesFile([{ id: "c", files }]), ...flags]);

for (const checker of ["ty", "pyright", "mypy"]) {
  test(`${checker} sees an edit, a new package and a deletion, and then none of them`, (t) => {
    const root = shop(checker);
    const before = fingerprint(root);
    const session = sessionOn(t, root, { checker });
    const files = {
      ...RETYPED,
      "shop/unit.py": null,
      "shop/tax/__init__.py": lines("def rate(region: str) -> int:", "    return len(region)"),
      "shop/bill.py": lines("from shop.tax import rate", "due = rate(7)"),
    };
    assert.deepEqual(filesOf(agreeing(checker, root, session, files)), [
      "shop/bill.py",
      "shop/cart.py",
      "shop/scale.py",
    ]);
    const { summary, suppressions } = session.checkCandidate({
      id: "ignored",
      files: edited("shop/old.py", '"1999"', '"1999"  # type: ignore'),
    });
    assert.deepEqual([summary.totalErrors, summary.hiddenErrors, kinds(suppressions)], [0, 1, ["type-ignore"]]);
    assert.equal(fingerprint(root), before);
  });
}

test("svelte-check sees a changed prop, a deleted component and a new one", (t) => {
  const root = tempDir();
  const component = (script, markup) => lines('<script lang="ts">', script, "</script>", markup);
  const badge = (type) => component(`let { count }: { count: ${type} } = $props();`, "<b>{count}</b>");
  write(root, {
    "package.json": json({ type: "module" }),
    "tsconfig.json": tsconfig({ lib: ["es2022", "dom"] }),
    "src/Badge.svelte": badge("number"),
    "src/Logo.svelte": component("", "<i></i>"),
    "src/App.svelte": component('import Badge from "./Badge.svelte";', "<Badge count={1} />"),
    "src/Head.svelte": component('import Logo from "./Logo.svelte";', "<Logo />"),
  });
  fs.symlinkSync(svelteModules(), path.join(root, "node_modules"));
  const files = {
    "src/Badge.svelte": badge("string"),
    "src/Logo.svelte": null,
    "src/New.svelte": component("", "{no}"),
  };
  const added = agreeing("svelte-check", root, sessionOn(t, root, { checker: "svelte-check" }), files);
  assert.deepEqual(filesOf(added), ["src/App.svelte", "src/Head.svelte", "src/New.svelte"]);
});

test("an old Python error moves, is mended, or is hidden by a suppression", (t) => {
  const session = sessionOn(t, shop("ty"), { checker: "ty" });
  const outcome = (files) => {
    const { summary, suppressions } = session.checkCandidate({ id: "c", files });
    return [summary.newErrors, summary.fixedErrors, summary.hiddenErrors, ...kinds(suppressions)];
  };
  const old = (from, to) => outcome(edited("shop/old.py", from, to));
  assert.deepEqual(old("def", '"""Dates."""\n\ndef'), [0, 0, 0]);
  assert.deepEqual(old('"1999"', "1999"), [0, 1, 0]);
  assert.deepEqual(old(/.*/s, "def year(:").slice(1), [0, 1]);
  assert.deepEqual(old('"1999"', '"1999"  # ty: ignore'), [0, 0, 1, "type-ignore"]);
  assert.deepEqual(old("def", "import typing\n@typing.no_type_check\ndef"), [0, 0, 1, "no-type-check"]);
  assert.deepEqual(old(/(.*)"1999"/s, 'from typing import Any, cast\n$1cast(Any, "1999")'), [0, 0, 1, "any-cast"]);
  assert.deepEqual(outcome({ "ty.toml": '[rules]\ninvalid-return-type = "ignore"\n' }), [0, 0, 1, "config-loosened"]);
});

test("what ty leaves out is a gap, and what it cannot do is a warning", (t) => {
  const session = sessionOn(t, shop("ty", { "ty.toml": '[src]\nexclude = ["scripts"]\n' }), { checker: "ty" });
  const candidate = { id: "c", files: { "scripts/run.py": 'x: int = ""\n' } };
  const { gaps, warnings } = session.checkCandidate(candidate, { withFixes: true, withImpact: true });
  assert.deepEqual([kinds(gaps), kinds(warnings)], [["no_project"], ["unsupported_option", "unsupported_option"]]);
});

test("a candidate that leaves nothing to check, or breaks the settings, does not pass", (t) => {
  const session = sessionOn(t, shop("ty"), { checker: "ty" });
  const failure = (text) => session.checkCandidate({ id: "c", files: { "ty.toml": text } }).error?.code;
  assert.deepEqual(
    [failure('[src]\nexclude = ["shop"]\n'), failure("[[["), failure("")],
    ["no_inputs", "checker_crashed", undefined],
  );
});

test("an editable install leads to the mirror", (t) => {
  const root = tempDir();
  write(root, { "lib/code/rates.py": "RATE = 1\n", "app.py": lines("from rates import RATE", "rate: int = RATE") });
  write(addEnvironment(root, "ty"), { "rates.pth": `${root}/lib/code\n` });
  const added = agreeing("ty", root, sessionOn(t, root, { checker: "ty" }), { "lib/code/rates.py": 'RATE = ""\n' });
  assert.deepEqual(filesOf(added), ["app.py"]);
});

test("a missing or crashing tool is an error", () => {
  const root = shop("ty");
  const missing = check(root, {}, "--checker", "svelte-check");
  assert.deepEqual([missing.status, /svelte-check is not installed/.test(missing.stderr)], [1, true]);
  assert.match(check(root, {}, "--checker", "tyy").stderr, /no checker named "tyy": use typescript/);
  const crashing = '#!/bin/sh\n[ "$1" = --version ] && echo mypy 1.0 && exit\necho Traceback >&2\nexit 1\n';
  fs.writeFileSync(path.join(root, ".venv/bin/mypy"), crashing, { mode: 0o755 });
  const crashed = check(root, {}, "--checker", "mypy");
  assert.deepEqual([crashed.status, /mypy exited with code 1.*Traceback/.test(crashed.stderr)], [1, true]);
});

test("a server that dies is replaced, and no mirror or server outlives a killed process", async (t) => {
  const temporary = tempDir();
  const args = ["check", "--checker", "ty", "--candidates", "-", "--format", "ndjson"];
  const child = start(shop("ty"), args, { env: { ...process.env, TMPDIR: temporary } });
  t.after(() => child.kill());
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  const fails = (id) => {
    child.stdin.write(`${JSON.stringify({ id, files: RETYPED })}\n`);
    return eventually(() => new RegExp(`"id":"${id}".*missing-argument`).test(printed));
  };
  const mirrors = () => fs.readdirSync(temporary).filter((name) => name.includes("mirror"));
  const isServer = (pid) => path.basename(fs.readlinkSync(`/proc/${pid}/exe`)) === "ty";
  await fails("first");
  const [server] = descendants(child.pid).filter(isServer);
  kill(server);
  await eventually(() => !running(server));
  await fails("second");
  assert.notDeepEqual(mirrors(), []);
  const below = descendants(child.pid);
  kill(child.pid);
  await eventually(() => mirrors().length === 0 && !below.some(running));
});

test("--base, a patch, two workers and the daemon work under ty", (t) => {
  const root = shop("ty");
  commitAll(root);
  write(root, RETYPED);
  const run = (...args) => cli(root, ["check", "--checker", "ty", ...args]);
  assert.match(run("--base", "HEAD", "--compact").stdout, /\+ shop\/cart\.py:3:15 missing-argument/);
  write(root, {
    "undo.diff": lines("--- a/shop/unit.py", "+++ b/shop/unit.py", "@@ -1 +1 @@", "-GRAM = 1", "+KILO = 1"),
  });
  t.after(() => cli(root, ["daemon", "stop"]));
  for (const flags of [["--workers", "2"], ["--daemon"]]) {
    const { checker, baseline, results } = output(run("--patch", "undo.diff", ...flags));
    assert.deepEqual([checker.name, baseline.errorCount, results[0].summary.newErrors], ["ty", 2, 1]);
  }
});

test("a hook blocks for a new Python error, and not for an old one", (t) => {
  const root = shop("ty");
  commitAll(root);
  t.after(() => cli(root, ["daemon", "stop"]));
  const hook = (name) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: root, cwd: root });
    return cli(root, ["hook", "claude", "--checker", "ty"], { input }).stdout;
  };
  assert.deepEqual([hook("SessionStart"), hook("Stop")], ["", ""]);
  write(root, RETYPED);
  const { decision, reason } = JSON.parse(hook("Stop"));
  assert.deepEqual(
    [decision, /cart\.py.*missing-argument/s.test(reason), /old\.py/.test(reason)],
    ["block", true, false],
  );
});

test("doctor names the checker of a Python project", () => {
  assert.match(cli(shop("ty"), ["doctor", "--checker", "ty"]).stdout, /^ +ok +\.: ty [\d.]+, \d+ files, 1 error/m);
});

test("MCP checks under ty", async (t) => {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [cliPath(), "mcp", "--checker", "ty"], cwd: shop("ty") };
  await client.connect(new StdioClientTransport({ ...server, env: process.env }));
  t.after(() => client.close());
  const { content } = await client.callTool({
    name: "check",
    arguments: { candidates: [{ id: "c", files: RETYPED }] },
  });
  assert.match(content[0].text, /^c fail.*missing-argument/ms);
});

test("one workspace mixes TypeScript and Python, under the settings of its baseline", () => {
  const manifest = (checkers) => json({ private: true, veredicto: { checkers } });
  const api = Object.fromEntries(Object.entries(SHOP).map(([file, text]) => [`api/${file}`, text]));
  const root = project({ ...api, "package.json": manifest({ api: "ty" }), "src/a.ts": "export const a = 1;\n" });
  addEnvironment(path.join(root, "api"), "ty");
  const files = {
    "package.json": manifest({}),
    "api/shop/price.py": RETYPED["shop/price.py"],
    "src/a.ts": "export const a: string = 1;\n",
  };
  const [{ newDiagnostics, gaps }] = output(check(root, files)).results;
  assert.deepEqual([kinds(newDiagnostics).sort(), gaps], [["TS2322", "missing-argument"], []]);
});

test("ty sees an edit to a file that is imported through a link", (t) => {
  const root = shop("ty", {
    "by_file.py": "from weight import GRAM\n",
    "by_folder.py": "from store.unit import GRAM\n",
  });
  fs.symlinkSync("shop/unit.py", path.join(root, "weight.py"));
  fs.symlinkSync("shop", path.join(root, "store"));
  const files = { "shop/unit.py": "OUNCE = 28\n" };
  const { newDiagnostics } = sessionOn(t, root, { checker: "ty" }).checkCandidate({ id: "c", files });
  const broken = new Set(newDiagnostics.map(({ file }) => path.relative(root, file)));
  assert.deepEqual([...broken].sort(), ["by_file.py", "by_folder.py", "shop/scale.py"]);
});
