// The compiler alone, warm, on the touched file alone: no graph, no sweep of the disk, no pairing.
import { addon } from "../dist/addon.js";
import { loadCompiler } from "../dist/checkers/load.js";
import { locateCompiler } from "../dist/checkers/locate.js";
import { timed } from "./measure.mjs";

export function openFloor({ config, typescript }) {
  const disk = new (addon().Files)();
  let overlay = {};
  const passed = ["fileExists", "directoryExists", "realpath", "entries"].map((name) => [name, (at) => disk[name](at)]);
  const files = { ...Object.fromEntries(passed), readFile: (file) => overlay[file] ?? disk.readFile(file) };
  const { adapter } = loadCompiler(locateCompiler(config, typescript), files, config);
  const notice = { edited: [], created: [], deleted: [], reload: false, sameImports: true };
  adapter.rebase({ ...notice, reload: true });
  const projects = adapter.projects();
  const time = (candidate) => {
    overlay = candidate.files;
    const edited = Object.keys(overlay);
    const owner = projects.find(({ roots }) => roots.includes(edited[0]));
    return timed(() => {
      adapter.overlay({ ...notice, edited }, candidate.id);
      adapter.check(owner.config, edited, false);
    });
  };
  return { time, close: () => adapter.close() };
}
