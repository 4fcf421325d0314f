// The compiler alone, warm, on the touched file alone: no graph, no sweep of the disk, no pairing.
import fs from "node:fs";
import path from "node:path";
import { loadCompiler } from "../dist/checkers/load.js";
import { locateCompiler } from "../dist/checkers/locate.js";
import { timed } from "./measure.mjs";

const stat = (file) => (fs.existsSync(file) ? fs.statSync(file) : undefined);

/** The disk as an adapter reads it, with `overlay()` on it. */
function filesWith(overlay) {
  return {
    readFile: (file) => overlay()[file] ?? (stat(file)?.isFile() ? fs.readFileSync(file, "utf8") : null),
    fileExists: (file) => stat(file)?.isFile() ?? false,
    directoryExists: (dir) => stat(dir)?.isDirectory() ?? false,
    realpath: (file) => (stat(file) ? fs.realpathSync(file) : file),
    entries(dir) {
      const names = stat(dir)?.isDirectory() ? fs.readdirSync(dir).sort() : [];
      const only = (kind) => names.filter((name) => stat(path.join(dir, name))?.[kind]());
      return { files: only("isFile"), directories: only("isDirectory") };
    },
  };
}

export function openFloor({ config, typescript }) {
  let overlay = {};
  const files = filesWith(() => overlay);
  const { adapter } = loadCompiler(locateCompiler(config, typescript), files, path.dirname(config));
  adapter.open({ view: 0, config, from: null, released: [] });
  const inProgram = new Set(adapter.listing(0).files);
  let view = 0;
  /** Only files that the program already has can be timed. */
  const time = (candidate) => {
    overlay = candidate.files;
    const edited = Object.keys(overlay).filter((file) => inProgram.has(file) && overlay[file] !== null);
    const from = { parent: 0, notice: { edited, created: [], deleted: [], importsDiffer: false } };
    const released = view === 0 ? [] : [view];
    view++;
    return timed(() => {
      if (edited.length > 0) adapter.open({ view, config, from, released });
      if (edited.length > 0) adapter.check({ view, files: edited, declarations: false, globals: false });
    });
  };
  return { time, close: () => adapter.close() };
}
