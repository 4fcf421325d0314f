import nodeModule from "node:module";
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import { messageOf, VeredictoError } from "../errors.js";
import type { Adapter } from "./checker.js";
import { FixProvider } from "./fixes.js";
import { JavaScriptAdapter } from "./javascript.js";
import { type Installed, ownCompiler } from "./locate.js";
import { Native70Adapter } from "./native-7.0.js";
import { Native71Adapter } from "./native-7.1.js";

const loadedVersions = new Map<string, string>();

/** Node's own `require`, from inside a package. Jest replaces `createRequire` with one that cannot load ES modules. */
function requireFrom(dir: string): (name: string) => unknown {
  const { createRequire } = Object.getPrototypeOf(nodeModule).createRequire
    ? Object.getPrototypeOf(nodeModule)
    : nodeModule;
  return createRequire(path.join(dir, "package.json"));
}

const javascriptApi = (dir: string): typeof ts => requireFrom(dir)("./lib/typescript.js") as typeof ts;

export function loadCompiler(
  installed: Installed,
  files: Files,
  cwd: string,
): { adapter: Adapter; fixes: FixProvider } {
  const { path: dir, version, major, minor } = installed;
  if ((loadedVersions.get(dir) ?? version) !== version) {
    throw new VeredictoError(
      "compiler_changed",
      `TypeScript in ${dir} is now ${version}, and this process has loaded another: start it again`,
    );
  }
  try {
    loadedVersions.set(dir, version);
    // The native API has no code fixes, so our own TypeScript 6 suggests them. It is loaded at the first request.
    const fixes = new FixProvider(() => javascriptApi(major < 7 ? dir : ownCompiler()), files);
    if (major < 7) return { adapter: new JavaScriptAdapter(javascriptApi(dir), files), fixes };
    const Native = major === 7 && minor === 0 ? Native70Adapter : Native71Adapter;
    return { adapter: new Native(requireFrom(dir), files, cwd), fixes };
  } catch (error) {
    throw new VeredictoError(
      "unsupported_compiler",
      `TypeScript ${version} in ${dir} cannot be loaded (${messageOf(error).split("\n")[0]}): install it again, or pass --typescript`,
    );
  }
}
