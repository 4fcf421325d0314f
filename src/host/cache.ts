// Where the cache is. `src/engine/cache` reads and writes it. Nothing here loads the addon.
import os from "node:os";
import path from "node:path";
import type { CacheOptions } from "../../index.js";
import { invalid } from "./errors.js";

/** Our part of the user's cache folder. */
export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const chosen = [XDG_CACHE_HOME, process.platform === "win32" ? LOCALAPPDATA : undefined].find(
    (dir) => dir && path.isAbsolute(dir),
  );
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return path.join(chosen ?? path.join(os.homedir(), usual), "veredicto");
}

/** A user can have no home, as in a container, and then has no cache. */
function cacheFolderIfAny(): string | undefined {
  try {
    return cacheFolder();
  } catch {
    return undefined;
  }
}

/** The folder that the options choose, if they choose to have a cache. */
export function cacheDirOf({ cacheDir, cache = cacheDir !== undefined }: CacheOptions): string | undefined {
  if (cacheDir === undefined) return cache ? cacheFolderIfAny() : undefined;
  if (typeof cacheDir !== "string" || cacheDir === "") throw invalid("cacheDir must be the path of a folder");
  if (!cache) throw invalid("--cache-dir and --no-cache cannot both be given");
  return path.resolve(cacheDir);
}

/** The commands use the cache unless they are told not to. */
export function cacheDirFrom(flags: { "cache-dir"?: string; "no-cache"?: boolean }): string | undefined {
  return cacheDirOf({ cache: !flags["no-cache"], cacheDir: flags["cache-dir"] });
}
