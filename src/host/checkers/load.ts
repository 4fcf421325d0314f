import nodeModule from "node:module";
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import { messageOf, VeredictoError } from "../errors.js";
import type { Adapter } from "./checker.js";
import { FixProvider } from "./fixes.js";
import { JavaScriptAdapter } from "./javascript.js";
import { type Installed, ownCompiler } from "./locate.js";
import type { InstalledVue, Judging } from "./locate-vue.js";
import { Native70Adapter } from "./native-7.0.js";
import { Native71Adapter } from "./native-7.1.js";
import { Vue } from "./vue.js";
import type { VueCore } from "./vue-code.js";

const loadedVersions = new Map<string, string>();

/** Node's own `require`, from inside a package. Jest replaces `createRequire` with one that cannot load ES modules. */
function requireFrom(dir: string): (name: string) => unknown {
  const { createRequire } = Object.getPrototypeOf(nodeModule).createRequire
    ? Object.getPrototypeOf(nodeModule)
    : nodeModule;
  return createRequire(path.join(dir, "package.json"));
}

/** The adapters ask for `typescript/sync` and the like, and a package can load itself only by its own name. */
function ownModules({ name, path: dir }: Installed): (module: string) => unknown {
  const load = requireFrom(dir);
  return (module) => load(module.replace(/^typescript\//, `${name}/`));
}

const javascriptApi = (dir: string): typeof ts => requireFrom(dir)("./lib/typescript.js") as typeof ts;

/** Node keeps a module that it has loaded, whatever is installed in its place. */
function requireUnchanged(name: string, { path: dir, version }: { path: string; version: string }): void {
  if ((loadedVersions.get(dir) ?? version) !== version) {
    throw new VeredictoError(
      "compiler_changed",
      `${name} in ${dir} is now ${version}, and this process has loaded another: start it again`,
    );
  }
  loadedVersions.set(dir, version);
}

function loadVue(installed: InstalledVue, typescript: string, files: Files): Vue {
  requireUnchanged("vue-tsc", installed);
  try {
    const core = requireFrom(installed.path)("@vue/language-core") as VueCore;
    return new Vue(javascriptApi(typescript), core, files, installed.mayRunCode);
  } catch (error) {
    throw new VeredictoError(
      "unsupported_compiler",
      `vue-tsc ${installed.version} in ${installed.path} cannot be loaded (${messageOf(error).split("\n")[0]}): install it again, or pass --checker typescript`,
    );
  }
}

export function loadCompiler(installed: Judging, files: Files, cwd: string): { adapter: Adapter; fixes: FixProvider } {
  const { path: dir, version, major, minor } = installed;
  requireUnchanged("TypeScript", installed);
  const vue = installed.vue && loadVue(installed.vue, dir, files);
  try {
    // The native API has no code fixes, so our own TypeScript 6 suggests them. It is loaded at the first request.
    const fixes = new FixProvider(() => javascriptApi(major < 7 ? dir : ownCompiler()), files, vue);
    if (major < 7) return { adapter: new JavaScriptAdapter(javascriptApi(dir), files, vue), fixes };
    const Native = major === 7 && minor === 0 ? Native70Adapter : Native71Adapter;
    return { adapter: new Native(ownModules(installed), files, cwd), fixes };
  } catch (error) {
    throw new VeredictoError(
      "unsupported_compiler",
      `TypeScript ${version} in ${dir} cannot be loaded (${messageOf(error).split("\n")[0]}): install it again, or pass --typescript`,
    );
  }
}
