import fs from "node:fs";
import path from "node:path";
import { invalid } from "../../errors.js";
import { exists, writeAtomically } from "../../folders.js";
import { type Agent, DIALECTS } from "../hooks/dialects.js";
import { installedCopy, shareOwnCopy, withoutScript } from "../setup/launcher.js";
import { AgentSettings } from "../setup/settings.js";
import type { SettingsFile } from "../setup/settings-file.js";
import type { FlagsOf } from "./commands.js";

export async function run(flags: FlagsOf<"init">, agent: Agent): Promise<number> {
  const root = path.resolve(flags.cwd ?? ".");
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw invalid(`${root} does not exist as a folder: pass --cwd the project's folder`);
  (flags.remove ? remove : add)(agent, root, flags["dry-run"] ?? false);
  return 0;
}

function add(agent: Agent, root: string, isDry: boolean): void {
  const changed = new AgentSettings(agent, root).add();
  if (changed.length === 0) console.log(`veredicto is already set up for ${agent}: nothing was changed`);
  for (const settings of changed) {
    show(`${isDry ? "would add" : "adding"} to`, settings, root);
    if (!isDry) save(settings);
  }
  if (isDry) return;
  if (!installedCopy(root)) {
    console.log(
      `\nThe project has not installed veredicto, so the agent will run this copy, through ${shareOwnCopy()}.`,
    );
    console.log("For everyone who clones the project, add it: npm install --save-dev veredicto");
  }
  console.log(`\nNext: ${DIALECTS[agent].trustStep}`);
}

function remove(agent: Agent, root: string, isDry: boolean): void {
  const all = new AgentSettings(agent, root);
  const changed = all.remove();
  if (changed.length === 0) console.log(`there is nothing to remove for ${agent}: nothing was changed`);
  for (const settings of changed) {
    show(`${isDry ? "would remove" : "removing"} from`, settings, root);
    if (isDry) continue;
    if (settings.isEmpty && fs.lstatSync(settings.file).isFile()) removeWithFolder(settings.file, root);
    else save(settings);
  }
  for (const { event } of all.hooks)
    console.log(
      `a hook of ${event} runs veredicto among other commands, and was left: edit ${DIALECTS[agent].hooksFile}`,
    );
}

function show(verb: string, { file, shown }: SettingsFile, root: string): void {
  console.log(`${verb} ${path.relative(root, file)}:`);
  for (const line of shown) console.log(`  ${withoutScript(line)}`);
}

function save({ file, text }: SettingsFile): void {
  // Settings are often a link into a dotfiles folder, and may be private.
  if (exists(file)) writeAtomically(fs.realpathSync(file), text, fs.statSync(file).mode);
  else writeAtomically(file, text);
}

function removeWithFolder(file: string, root: string): void {
  const dir = path.dirname(file);
  fs.rmSync(file);
  if (dir !== root && fs.lstatSync(dir).isDirectory() && fs.readdirSync(dir).length === 0) fs.rmdirSync(dir);
}
