// The compiler alone, warm, on the touched files alone: no graph, no sweep of the disk, no pairing.
import fs from "node:fs";
import path from "node:path";
import { loadCompiler } from "../dist/checkers/load.js";
import { locateCompiler } from "../dist/checkers/locate.js";
import { whileApplied } from "./edits.mjs";
import { timed } from "./measure.mjs";

const stat = (file) => (fs.existsSync(file) ? fs.statSync(file) : undefined);

/** The disk as an adapter reads it. */
const DISK = {
  readFile: (file) => (stat(file)?.isFile() ? fs.readFileSync(file, "utf8") : null),
  isAsOnDisk: () => false,
  fileExists: (file) => stat(file)?.isFile() ?? false,
  directoryExists: (dir) => stat(dir)?.isDirectory() ?? false,
  realpath: (file) => (stat(file) ? fs.realpathSync(file) : file),
  entries(dir) {
    const names = stat(dir)?.isDirectory() ? fs.readdirSync(dir).sort() : [];
    const only = (kind) => names.filter((name) => stat(path.join(dir, name))?.[kind]());
    return { files: only("isFile"), directories: only("isDirectory") };
  },
};

function noticeOf({ files }, inProgram) {
  const written = Object.keys(files).filter((file) => files[file] !== null);
  const created = written.filter((file) => !fs.existsSync(file));
  const deleted = Object.keys(files).filter((file) => files[file] === null);
  const edited = written.filter((file) => inProgram.has(file));
  return { edited, created, deleted, importsDiffer: created.length + deleted.length > 0 };
}

export function openFloor({ config, typescript }) {
  const { adapter } = loadCompiler(locateCompiler(config, typescript), DISK, path.dirname(config));
  const filesOf = (view) => new Set(adapter.listing(view).files);
  const lanes = { count: 1, order: "kept" };
  const check = (view, files) => adapter.check({ view, files, declarations: false, globals: false, lanes });
  adapter.open({ view: 0, config, from: null, released: [] });
  const inProgram = filesOf(0);
  // The first check of all binds every file.
  check(0, [...inProgram].slice(-1));
  let view = 0;
  const time = (candidate) => {
    const notice = noticeOf(candidate, inProgram);
    const released = view === 0 ? [] : [view];
    view++;
    return whileApplied(candidate, () => {
      const opening = timed(() => adapter.open({ view, config, from: { parent: 0, notice }, released }));
      const present = notice.importsDiffer ? filesOf(view) : inProgram;
      const touched = [...notice.edited, ...notice.created].filter((file) => present.has(file));
      return opening + timed(() => check(view, touched));
    });
  };
  return { time, close: () => adapter.close() };
}
