import fs from "node:fs";
import path from "node:path";
import { invalid } from "../../errors.js";
import { exists, writeAtomically } from "../../folders.js";
import type { Agent } from "../hooks/dialects.js";
import { additionsFor } from "../hooks/settings.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"init">, agent: Agent): Promise<number> {
  const root = path.resolve(flags.cwd ?? ".");
  if (!exists(root)) throw invalid(`${root} does not exist: pass --cwd the project's folder`);
  const additions = additionsFor(agent, root);
  if (additions.length === 0) console.log(`veredicto is already set up for ${agent}: nothing was changed`);
  for (const { file, text, shown } of additions) {
    console.log(
      `${flags["dry-run"] ? "would add" : "adding"} to ${path.relative(root, file)}:\n${shown.map((line) => `  ${line}`).join("\n")}`,
    );
    if (flags["dry-run"]) continue;
    // Settings are often a link into a dotfiles folder, and may be private.
    if (exists(file)) writeAtomically(fs.realpathSync(file), text, fs.statSync(file).mode);
    else writeAtomically(file, text);
  }
  return 0;
}
