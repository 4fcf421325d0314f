// Builds the host and the addon. `--quick` trades the addon's speed for a build of seconds.
import path from "node:path";
import { compileAddon, compileHost, root } from "./compile.mjs";

const profile = process.argv.includes("--quick") ? "dev" : "release";
compileAddon(path.join(root, `veredicto.${compileHost()}.node`), ["--profile", profile]);
