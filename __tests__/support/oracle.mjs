// What a cold `tsc` says about files on disk. It runs in another process, and loads nothing of the product.
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { project, write } from "./project.mjs";

/** The folder for all output. It is removed before each run, so that no run is incremental. */
export const OUTPUT = "out";

export class CompilerCrash extends Error {}

let runner;

/** Starting Node and compiling `tsc` would cost a hundred times what the check does. */
async function runJavaScript(compiler, cwd, args) {
  runner ??= fork(new URL("tsc-runner.mjs", import.meta.url), { execArgv: [] }).on("exit", (status) => {
    throw new Error(`the process that runs tsc ended with ${status}`);
  });
  runner.unref();
  runner.channel.ref();
  runner.send({ compiler, cwd, args });
  const [{ stdout, crash }] = await once(runner, "message");
  runner.channel.unref();
  if (crash) throw new CompilerCrash(crash);
  return stdout;
}

/** With several checkers, the place of some errors depends on how files are split among them. */
function runNative(executable, cwd, args) {
  const run = spawnSync(executable, [...args, "--singleThreaded"], { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  if (run.error) throw run.error;
  if (run.stderr !== "" || run.signal) throw new CompilerCrash(run.stderr.slice(0, 200));
  return run.stdout;
}

function runTsc(compiler, cwd, args) {
  const plain = [...args, "--pretty", "false"];
  const machine = `${process.platform}-${process.arch}`;
  const executable = [`@typescript/typescript-${machine}/lib/tsc`, `@tsrs/${machine}/tsrs`, `@tsrs/${machine}-gnu/tsrs`]
    .map((name) => path.join(compiler, "..", name))
    .find((file) => fs.existsSync(file));
  return executable ? runNative(executable, cwd, plain) : runJavaScript(compiler, cwd, plain);
}

export class Oracle {
  #files = {};

  /** `compiler` is the folder of a `typescript` package. */
  constructor(compiler) {
    this.compiler = compiler;
    this.root = project({}, { "node_modules/typescript": compiler });
  }

  /** The errors of `files`, each as { file, line, col, code, message }. One of the project has no file. */
  errors(files) {
    this.#show(files);
    return this.#run(files["tsconfig.json"].includes('"references"') ? ["-b"] : ["-p", "."]);
  }

  /** Whether, for the files last asked about, `tsc` stops at the syntax or the options of `config`. */
  async stopsEarly(config) {
    return (await this.#run(["-p", config, "--listFilesOnly"])).length > 0;
  }

  close() {
    fs.rmSync(this.root, { recursive: true });
  }

  /** The output of a source outside `rootDir` is written beside that source. */
  #removeOutput() {
    fs.rmSync(path.join(this.root, OUTPUT), { recursive: true, force: true });
    for (const dir of new Set(Object.keys(this.#files).map((name) => path.dirname(name)))) {
      const present = fs.readdirSync(path.join(this.root, dir)).map((name) => path.posix.join(dir, name));
      const printed = present.filter((name) => name.endsWith(".d.ts") && !(name in this.#files));
      for (const name of printed) fs.rmSync(path.join(this.root, name));
    }
  }

  #show(files) {
    this.#removeOutput();
    const names = Object.keys({ ...this.#files, ...files });
    const differing = names.filter((name) => this.#files[name] !== files[name]);
    write(this.root, Object.fromEntries(differing.map((name) => [name, files[name] ?? null])));
    this.#files = files;
  }

  async #run(args) {
    const stdout = await runTsc(this.compiler, this.root, args);
    const found = stdout.replaceAll(this.root, "").matchAll(/^(?:(\S.*?)\((\d+),(\d+)\): )?error (TS\d+): (.*)/gm);
    return [...found].map(([, file, line, col, code, message]) => ({ file, line, col, code, message }));
  }
}
