// What is kept about a task besides its baselines. A later release must still read every earlier format.
import fs from "node:fs";
import path from "node:path";
import { exists, readJson, writeAtomically } from "../../folders.js";
import type { HookMemory } from "../../generated/stateless.js";

export interface Notes {
  /** The projects that a hook of the task could open. */
  projects: string[];
  /** Those whose last check failed, so that what has changed in them since may be the agent's. */
  behind: string[];
  /** When the task's first hook ran, in seconds since 1970. */
  beganAt: number;
  /** The last answer to the end of a turn was a block, and no prompt has come since. */
  awaitsRetry: boolean;
  memory: HookMemory;
  /** By id. */
  subagents: Record<string, HookMemory>;
}

/** The first release wrote only `format`, `projects` and `blocks`, and passes over the rest. */
type StoredNotes = { format: 1 } & Omit<Notes, "memory"> & HookMemory;

export const freshMemory = (): HookMemory => ({ blocks: 0, knownGaps: [], seen: [], disk: "", inherited: [] });

/** `stored` with the fields of `defaults` and no others. Nothing if one of them is of another kind. */
function filled<T extends object>(stored: unknown, defaults: T): T | undefined {
  if (typeof stored !== "object" || stored === null) return undefined;
  const fields = Object.entries(defaults).map(([name, usual]) => {
    const value: unknown = Object.hasOwn(stored, name) ? stored[name as keyof object] : usual;
    const fits = Array.isArray(usual)
      ? Array.isArray(value) && value.every((item) => typeof item === "string")
      : typeof value === typeof usual && value !== null && (typeof value !== "number" || isCount(value));
    return fits ? [name, value] : undefined;
  });
  return fields.every((field) => field !== undefined) ? (Object.fromEntries(fields) as T) : undefined;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 2 ** 32;

export function readNotes(file: string): { notes: Notes; wasDamaged: boolean } {
  const fresh = { projects: [], behind: [], beganAt: Math.floor(Date.now() / 1000), awaitsRetry: false, subagents: {} };
  const stored = readJson<Partial<StoredNotes>>(file);
  const [shared, memory] = [filled<Omit<Notes, "memory">>(stored, fresh), filled(stored, freshMemory())];
  const isMemory = (value: unknown): boolean => filled(value, freshMemory()) !== undefined;
  if (stored?.format === 1 && shared && memory && Object.values(shared.subagents).every(isMemory))
    return { notes: { ...shared, memory }, wasDamaged: false };
  return { notes: { ...fresh, memory: freshMemory() }, wasDamaged: exists(file) };
}

export function writeNotes(file: string, { memory, ...shared }: Notes): void {
  const stored: StoredNotes = { format: 1, ...shared, ...memory };
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(stored));
}
