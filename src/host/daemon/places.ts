// Where a project's daemon listens, and where tasks are kept. Both lie outside the project.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { cacheFolder } from "../cache.js";
import { VeredictoError } from "../errors.js";
import { exists, ownVersion } from "../folders.js";

/** FNV-1a in 64 bits. It is part of stored names; `node:crypto` would cost a hook a tenth of its time. */
export function digest(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

/** The tsconfig that `project` names, in its real folder. It need not exist. */
export function realConfig(project: string): string {
  const named = path.resolve(project);
  const config = fs.statSync(named, { throwIfNoEntry: false })?.isDirectory()
    ? path.join(named, "tsconfig.json")
    : named;
  const dir = path.dirname(config);
  return exists(dir) ? path.join(fs.realpathSync.native(dir), path.basename(config)) : config;
}

/** The folder of a project, which is a tsconfig or a workspace's top folder. It need not exist. */
export function homeOf(project: string): string {
  const isConfig = fs.statSync(project, { throwIfNoEntry: false })?.isFile() ?? project.endsWith(".json");
  return isConfig ? path.dirname(project) : project;
}

/** A folder that only this user can enter. One that someone else made first is refused. */
function privateFolder(): string {
  const uid = process.getuid?.();
  // A socket's path holds about 100 bytes.
  const temporary = uid === undefined || Buffer.byteLength(os.tmpdir()) < 56 ? os.tmpdir() : "/tmp";
  const dir = path.join(temporary, `veredicto-${uid ?? "daemons"}`);
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
  const found = fs.lstatSync(dir);
  if (uid !== undefined && (!found.isDirectory() || found.uid !== uid || (found.mode & 0o077) !== 0)) {
    throw new VeredictoError(
      "daemon_failed",
      `${dir} must be a folder that only you can open: remove it, or set TMPDIR`,
    );
  }
  return dir;
}

export function placesOf(config: string): { socket: string; lock: string; log: string } {
  const base = path.join(privateFolder(), digest(config));
  const socket = process.platform === "win32" ? `\\\\.\\pipe\\veredicto-${digest(base)}` : `${base}.sock`;
  return { socket, lock: `${base}.lock`, log: `${base}.log` };
}

/** Differs between two releases, and between two builds of one. */
export function build(): string {
  return `${ownVersion()} ${__dirname} ${fs.statSync(__filename).mtimeMs}`;
}

/** The endings of a task's notes, and of its files for one project. */
export const NOTES = ".json";
export const BASELINE = ".json.gz";
export const TRAIL = ".trail.json";
export const MARK = ".mark.json";

export function tasksFolder(): string {
  return path.join(cacheFolder(), "tasks");
}

/** What the paths of one agent task's files start with. */
export function taskStem(task: string): string {
  return path.join(tasksFolder(), digest(task));
}

export function projectStem(stemOfTask: string, project: string): string {
  return `${stemOfTask}.${digest(project)}`;
}
