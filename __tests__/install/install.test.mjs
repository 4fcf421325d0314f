// A new user's first hour, from the tarballs of `npm run package` and from a git URL. It needs the npm registry.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { installed } from "../support/compilers.mjs";
import { commitAll, json, lines, tempDir, tsconfig, write } from "../support/project.mjs";
import { ROOT, tarballs, typed } from "./tarballs.mjs";

const [main] = tarballs().match(/"[^"]*veredicto-\d[^"]*"/);
const tools = path.join(
  installed("installers", ["pnpm@10", "yarn@1", "publint", "@arethetypeswrong/cli"]),
  "node_modules/.bin",
);
const env = { PATH: `${tools}${path.delimiter}${process.env.PATH}`, XDG_CACHE_HOME: tempDir() };
const candidate = (file, text) => json([{ id: "a", files: { [file]: text } }]);
const judged = (root, file, text) =>
  typed(root, "npx veredicto check --candidates - --compact", { input: candidate(file, text), status: 2 });
const wrong = "export const a: string = 1;\n";

function emptyProject(install) {
  const root = tempDir();
  write(root, { "package.json": json({ private: true }), "tsconfig.json": tsconfig(), "src/a.ts": "export {};\n" });
  typed(root, `npm install ${install}`);
  return root;
}

test("the tarball is clean, and has no install script", () => {
  assert.match(typed(tempDir(), `publint run --strict ${main}`, { env }), /All good/);
  assert.match(typed(tempDir(), `attw ${main}`, { env }), /No problems found/);
  assert.equal(JSON.parse(typed(ROOT, `tar xOf ${main} package/package.json`)).scripts, undefined);
});

for (const [kind, source] of Object.entries({ tarballs: tarballs(), "a git URL": `"git+file://${ROOT}"` })) {
  test(`from ${kind}, in a project with no compiler: it works, and brings no tsc`, () => {
    const root = emptyProject(source);
    assert.match(judged(root, "src/a.ts", wrong), /TS2322.*no `typescript` installed/s);
    assert.deepEqual(fs.readdirSync(path.join(root, "node_modules/.bin")), ["veredicto"]);
  });
}

test("under Yarn 1 it brings no tsc either", () => {
  const root = tempDir();
  const files = [...tarballs().matchAll(/"([^"]*)"/g)].map(([, file]) => `file:${file}`);
  const binary = files.find((file) => !/veredicto-\d/.test(path.basename(file)));
  // Yarn 1 refuses a package whose optional dependencies are not all published.
  const resolutions = Object.fromEntries(
    fs.readdirSync(path.join(ROOT, "npm")).map((it) => [`@veredicto/${it}`, binary]),
  );
  const manifest = {
    private: true,
    resolutions,
    devDependencies: { veredicto: files.find((file) => file !== binary) },
  };
  write(root, { "package.json": json(manifest), "tsconfig.json": tsconfig(), "src/a.ts": "export {};\n" });
  const registry = typed(root, "npm config get registry").trim();
  typed(root, `yarn install --non-interactive --registry ${registry} --cache-folder "${tempDir()}"`, {
    env: { ...env, YARN_DISABLE_SELF_UPDATE_CHECK: "true" },
  });
  assert.match(judged(root, "src/a.ts", wrong), /TS2322.*no `typescript` installed/s);
  assert.deepEqual(fs.readdirSync(path.join(root, "node_modules/.bin")), ["veredicto"]);
});

test("the binary needs no glibc newer than 2.28", { skip: process.platform !== "linux" }, () => {
  const name = `linux-${process.arch}-gnu`;
  const binary = fs.readFileSync(
    path.join(emptyProject(tarballs()), `node_modules/@veredicto/${name}/veredicto.${name}.node`),
    "latin1",
  );
  assert.ok(Math.max(...[...binary.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor))) <= 28);
});

test("a missing binary names the platform and the remedy", () => {
  const root = emptyProject(`--omit=optional ${main}`);
  assert.match(
    typed(root, "npx veredicto check --base HEAD", { status: 1 }),
    new RegExp(`${process.platform}-${process.arch}.*--omit=optional`),
  );
});

test("a compiler under an alias stays the project's tsc, and judges", () => {
  const root = emptyProject(`${tarballs()} "@typescript/native@npm:typescript@7.1"`);
  assert.match(typed(root, "npx tsc --version"), /7\.1/);
  assert.match(
    typed(root, "npx veredicto check --candidates -", { input: candidate("src/a.ts", "") }),
    /"version": "7\.1/,
  );
});

test("a fresh create-vite React project", (t) => {
  const root = path.join(tempDir(), "app");
  typed(path.dirname(root), "npm create --yes vite@8 app -- --template react-ts --no-interactive");
  typed(root, `npm install --save-dev ${tarballs()} vitest@4 jest@30`);
  t.after(() => typed(root, "npx veredicto daemon stop"));
  commitAll(root);
  assert.match(judged(root, "src/Bad.tsx", "export const Bad = () => <p size={1} />;\n"), /Bad\.tsx:1:29 TS2322/);
  assert.match(typed(root, "npx veredicto check --base HEAD --daemon --compact"), /working-tree pass/);
  assert.match(typed(root, "npx veredicto daemon status"), /^running/);
  assert.match(typed(root, "npx veredicto verify --typecheck-script build"), /^KEEP.*behaviour NOT verified/);
  assert.match(
    typed(root, "npx veredicto mcp", { input: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n` }),
    /^(\{.*\}\n)?$/,
  );

  typed(root, "npx veredicto init claude");
  const { command } = JSON.parse(fs.readFileSync(path.join(root, ".claude/settings.json"), "utf8")).hooks.Stop[0]
    .hooks[0];
  const hook = (hook_event_name) =>
    typed(root, command, { env, input: json({ hook_event_name, session_id: "s", cwd: root }) });
  hook("SessionStart");
  write(root, { "src/a.ts": wrong });
  assert.match(hook("Stop"), /"block".*TS2322/);

  const use = 'const session = new Session("."); const count: number = session.baselineErrorCount(); session.close();';
  const check = `test("it", async () => { ${use.replace(": number", "")} const pool = await openSession("."); expect([count, await pool.baselineErrorCount()]).toEqual([1, 1]); await pool.close(); }, 60000);`;
  write(root, {
    "use/a.mts": lines('import { Session } from "veredicto";', use),
    "use/b.cts": lines('import veredicto = require("veredicto");', "const { Session } = veredicto;", use),
    "use/node.json": tsconfig(
      { module: "nodenext", moduleResolution: "nodenext", skipLibCheck: false },
      { include: ["."] },
    ),
    "use/bundler.json": tsconfig({ skipLibCheck: false }, { files: ["a.mts"] }),
    "use/a.test.mjs": lines('import { openSession, Session } from "veredicto";', check),
    "use/b.test.cjs": lines('const { openSession, Session } = require("veredicto");', check),
  });
  for (const line of [
    "tsc -p use/node.json",
    "tsc -p use/bundler.json",
    "vitest run --globals a.test",
    'jest --testMatch "**/b.test.cjs"',
  ])
    typed(root, `npx ${line}`);
});

test("a pnpm workspace with references", () => {
  const root = tempDir();
  const member = (name, text, dependencies, references) => ({
    [`packages/${name}/package.json`]: json({ name, type: "module", exports: "./dist/index.js", dependencies }),
    [`packages/${name}/tsconfig.json`]: tsconfig(
      {
        module: "nodenext",
        moduleResolution: "nodenext",
        noEmit: false,
        composite: true,
        rootDir: "src",
        outDir: "dist",
      },
      { include: ["src"], references },
    ),
    [`packages/${name}/src/index.ts`]: text,
  });
  write(root, {
    "package.json": json({ private: true }),
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "tsconfig.json": json({ files: [], references: [{ path: "packages/app" }] }),
    ...member("core", "export const size = 1;\n"),
    ...member("app", 'import { size } from "core";\nexport const n: number = size;\n', { core: "workspace:*" }, [
      { path: "../core" },
    ]),
  });
  typed(root, `pnpm add --workspace-root --save-dev ${tarballs()} typescript@7.1`, { env });
  typed(root, "pnpm install", { env });
  assert.match(
    judged(root, "packages/core/src/index.ts", 'export const size = "";\n'),
    /packages\/app\/src\/index\.ts:2:14 TS2322/,
  );
  assert.match(typed(root, "npx tsc --version"), /7\.1/);
});

test("the Python client installs from a wheel and from a git URL, and finds the project's command", () => {
  const root = emptyProject(tarballs());
  const wheels = tempDir();
  const program = `import veredicto as v; print(v.Session().check(v.Candidate(files={"src/a.ts": "a"})).outcome.value)`;
  for (const source of [`"${wheels}"/*.whl`, `"git+file://${ROOT}#subdirectory=python"`]) {
    const bin = path.join(tempDir(), "bin");
    typed(root, `python3 -m venv "${path.dirname(bin)}"`);
    typed(root, `"${bin}/pip" wheel --no-deps --wheel-dir "${wheels}" "${ROOT}/python"`);
    typed(root, `"${bin}/pip" install ${source}`);
    assert.equal(typed(root, `"${bin}/python" -`, { input: program }), "failed\n");
    assert.match(typed(root, `"${bin}/veredicto-grade" --help`), /SWE-bench/);
  }
});
