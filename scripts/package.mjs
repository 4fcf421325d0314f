// usage: npm run package [-- PLATFORM]
// Writes the main tarball and one platform's to `artifacts/`. It publishes nothing.
import fs from "node:fs";
import path from "node:path";
import { compileAddon, compileHost, root, run } from "./compile.mjs";

const CPUS = { x64: "x86_64", arm64: "aarch64" };
const SYSTEMS = { linux: "unknown-linux", darwin: "apple-darwin", win32: "pc-windows" };
const artifacts = path.join(root, "artifacts");
const manifestIn = (dir) => JSON.parse(fs.readFileSync(path.join(root, dir, "package.json"), "utf8"));

function npm(args, cwd) {
  const [command, ...first] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ["npm"];
  return run(
    command,
    [...first, ...args, "--ignore-scripts", "--loglevel=error"],
    () => "Run this as `npm run package`.",
    cwd,
  );
}

/** A C compiler and linker for glibc 2.17, so that the binary does not ask for this machine's newer one. */
function oldLinker(cpu, triple) {
  const dir = path.join(root, "target", "toolchains", triple);
  const linker = path.join(dir, "bin", `${triple}-gcc`);
  if (!fs.existsSync(linker)) {
    fs.mkdirSync(dir, { recursive: true });
    const tarball = npm(["pack", `@napi-rs/cross-toolchain-${process.arch}-target-${CPUS[cpu]}@1`], dir).trim();
    for (const archive of [tarball, `package/${triple}.tar.xz`])
      run("tar", ["xf", archive], () => "It needs xz too.", dir);
  }
  return linker;
}

/**
 * tree-sitter and mimalloc are C, and mimalloc needs a newer compiler than the old linker is. This machine's own can do
 * it with the old headers. For another processor there is none, so that build keeps the system's allocator.
 */
function forOldGlibc(cpu, triple, isOwn) {
  const linker = oldLinker(cpu, triple);
  const sysroot = run(linker, ["-print-sysroot"], () => "Delete target/toolchains, and try again.").trim();
  const suffix = triple.replaceAll("-", "_");
  Object.assign(
    process.env,
    isOwn
      ? { [`CFLAGS_${suffix}`]: `--sysroot=${JSON.stringify(sysroot)}`, CC_SHELL_ESCAPED_FLAGS: "1" }
      : { [`CC_${suffix}`]: linker },
  );
  return { options: isOwn ? [] : ["--no-default-features", "--features", "node"], flags: ["-C", `linker=${linker}`] };
}

/** Packs what `fill` puts in a folder, with the licence and `manifest`. */
function pack(manifest, fill) {
  const dir = path.join(root, "target", "package", manifest.name);
  fs.rmSync(dir, { recursive: true, force: true });
  fs.mkdirSync(dir, { recursive: true });
  const copy = (name) => fs.cpSync(path.join(root, name), path.join(dir, name), { recursive: true });
  copy("LICENSE");
  fill(dir, copy);
  fs.writeFileSync(path.join(dir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  console.log(path.join("artifacts", npm(["pack", "--pack-destination", artifacts], dir).trim()));
}

const own = compileHost();
const [platforms, platform = own] = [fs.readdirSync(path.join(root, "npm")), process.argv[2]];
if (!platforms.includes(platform)) throw new Error(`there is no package for ${platform}: use ${platforms.join(", ")}`);
const [system, cpu, abi] = platform.split("-");
const triple = [CPUS[cpu], SYSTEMS[system], abi].filter(Boolean).join("-");
const { scripts, devDependencies, ...main } = manifestIn(".");
fs.mkdirSync(artifacts, { recursive: true });

pack({ ...manifestIn(`npm/${platform}`), version: main.version }, (dir) => {
  const target = platform === own ? [] : ["--target", triple];
  const { options = [], flags = [] } = abi === "gnu" ? forOldGlibc(cpu, triple, platform === own) : {};
  compileAddon(path.join(dir, `veredicto.${platform}.node`), ["--release", ...target, ...options], flags);
});

// The repository's own manifest lists no binary, so that a clone or a git URL builds from source.
const files = main.files.filter((name) => name !== "*.node");
const optionalDependencies = Object.fromEntries(platforms.map((name) => [`@veredicto/${name}`, main.version]));
pack({ ...main, files, optionalDependencies }, (_, copy) => {
  for (const name of [...files, "README.md"]) copy(name);
});
