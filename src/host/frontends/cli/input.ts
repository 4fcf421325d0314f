// Candidates from files and from standard input.
import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Candidate } from "../../../../index.js";
import { codeOf, invalid, messageOf } from "../../errors.js";
import { parseCandidate, parseCandidates } from "../../requests.js";
import { decodePatch, linesOf } from "../../text.js";

export interface Inputs {
  candidates?: string;
  patch?: string[];
  base?: string;
}

/** A stream has no limit, so only this many of its latest ids are held against a repeat. */
const REMEMBERED_IDS = 100_000;

const nameOf = (file: string): string => (file === "-" ? "standard input" : file);

async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === "-" ? process.stdin : fs.createReadStream(file);
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: "it does not exist", EISDIR: "it is a folder" };
    throw invalid(`cannot read ${nameOf(file)}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}`);
  }
}

function isOneCandidate(json: string): boolean {
  try {
    return json.trimStart().startsWith("{") && !("candidates" in JSON.parse(json));
  } catch {
    return false;
  }
}

function naming<T>(place: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw invalid(`${place}: ${messageOf(error)}`);
  }
}

/** If the first line is a whole candidate, each line is one; otherwise the file is one JSON value. */
async function* fromFile(file: string): AsyncGenerator<Candidate> {
  const name = nameOf(file);
  const whole: string[] = [];
  let byLine: boolean | undefined;
  let number = 0;
  for await (const read of linesOf(chunksOf(file), name)) {
    // Files that were joined end to end keep their marks.
    const line = read.replace(/^\uFEFF/, "");
    number++;
    if (line.trim() !== "") byLine ??= isOneCandidate(line);
    if (!byLine) whole.push(line);
    else if (line.trim() !== "") yield naming(`${name}, line ${number}`, () => parseCandidate("candidate", line));
  }
  if (byLine === undefined) throw invalid(`${name} is empty: send at least one candidate`);
  if (byLine) return;
  const text = whole.join("\n");
  yield* naming(name, () =>
    isOneCandidate(text) ? [parseCandidate("candidate", text)] : parseCandidates(text).candidates,
  );
}

async function* fromAll({ candidates, patch = [], base }: Inputs): AsyncGenerator<Candidate> {
  if ([candidates, ...patch].filter((file) => file === "-").length > 1)
    throw invalid("standard input can be read only once");
  for (const file of patch)
    yield { id: file === "-" ? "stdin" : file, patch: decodePatch(await buffer(chunksOf(file))) };
  if (candidates !== undefined) yield* fromFile(candidates);
  if (candidates !== undefined || patch.length > 0) return;
  if (base === undefined)
    throw invalid(
      "there is nothing to judge: pass --candidates FILE, --patch FILE, or --base REF for the working tree",
    );
  yield { id: "working-tree", files: {} };
}

export async function* readCandidates(inputs: Inputs): AsyncGenerator<Candidate> {
  let [older, recent] = [new Set<string>(), new Set<string>()];
  for await (const candidate of fromAll(inputs)) {
    if (recent.has(candidate.id) || older.has(candidate.id))
      throw invalid(`duplicate candidate id ${JSON.stringify(candidate.id)}: each id must be unique`);
    if (recent.add(candidate.id).size === REMEMBERED_IDS) [older, recent] = [recent, new Set()];
    yield candidate;
  }
}

export async function readAllCandidates(inputs: Inputs): Promise<Candidate[]> {
  const all: Candidate[] = [];
  for await (const candidate of readCandidates(inputs)) all.push(candidate);
  return all;
}
