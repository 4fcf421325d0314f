// What is kept about a task besides its baselines. A later release must still read every earlier format.
import fs from "node:fs";
import path from "node:path";
import { taskFile } from "../../daemon/places.js";
import { readJson, writeAtomically } from "../../folders.js";
import type { HookMemory } from "../../generated/stateless.js";

export interface Notes {
  /** The tsconfigs that a hook of the task could open. */
  projects: string[];
  memory: HookMemory;
}

interface StoredNotes {
  format: 1;
  projects: string[];
  blocks: number;
  /** The first release did not write it, and passes over it. */
  knownGaps?: string[];
}

export function readNotes(task: string): Notes {
  const stored = readJson<StoredNotes>(taskFile(task, "json"));
  if (stored?.format !== 1) return { projects: [], memory: { blocks: 0, knownGaps: [] } };
  return { projects: stored.projects, memory: { blocks: stored.blocks, knownGaps: stored.knownGaps ?? [] } };
}

export function writeNotes(task: string, { projects, memory }: Notes): void {
  const file = taskFile(task, "json");
  const stored: StoredNotes = { format: 1, projects, blocks: memory.blocks, knownGaps: memory.knownGaps };
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(stored));
}
