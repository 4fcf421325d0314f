// Candidates from files and from standard input. What is over a limit is never held whole.
import fs from "node:fs";
import type { Candidate, Failure, Warning } from "../../../../index.js";
import { codeOf, invalid, messageOf, VeredictoError } from "../../errors.js";
import { DEFAULT_MAX_FILE_BYTES } from "../../generated/stateless.js";
import { type CandidateList, parseCandidate, parseCandidates, WORKING_TREE } from "../../requests.js";
import { piecesOfLines, readPatch } from "../../text.js";
import { DROPPED, JsonLine } from "./json-line.js";

export interface InputFlags {
  candidates?: string;
  patch?: string[];
  base?: string;
  baseline?: string;
  "save-baseline"?: string;
  "max-file-bytes"?: number;
  "max-request-bytes"?: number;
}

export interface Input {
  candidate: Candidate;
  /** About the list that it came in. */
  warnings: Warning[];
  /** Why it was not read. The candidate then holds only its id. */
  refusal?: Failure;
}

interface Limits {
  fileBytes: number;
  /** Of one line of a stream, or of a file that is one JSON value. */
  valueBytes: number;
}

/** Half of the longest string that Node can hold. */
const DEFAULT_MAX_VALUE_BYTES = 256 * 2 ** 20;
/** Ids and paths are strings too, and `--max-file-bytes` is not for them. */
const ALWAYS_KEPT_BYTES = 2 ** 20;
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

function tooLarge(id: string, what: string, limits: Limits): Input {
  const message = `${what} is over the limit of ${limits.fileBytes} bytes: raise --max-file-bytes`;
  return { candidate: { id }, warnings: [], refusal: { code: "too_large", message } };
}

async function fromPatch(file: string, limits: Limits): Promise<Input> {
  const id = file === "-" ? "stdin" : file;
  const patch = await readPatch(chunksOf(file), limits.fileBytes);
  return patch === undefined ? tooLarge(id, "the patch", limits) : { candidate: { id, patch }, warnings: [] };
}

function hasDroppedText({ files = {}, patch, edits = [], root }: Candidate): boolean {
  const ofEdits = edits.flatMap(({ file, oldText, newText, content }) => [file, oldText, newText, content]);
  return [patch, root, ...Object.entries(files).flat(), ...ofEdits].includes(DROPPED);
}

function isOneCandidate(json: string): boolean {
  try {
    return json.trimStart().startsWith("{") && !("candidates" in JSON.parse(json));
  } catch {
    return false;
  }
}

function parseOne(json: string): CandidateList {
  return { candidates: [parseCandidate("candidate", json)], warnings: [] };
}

function inputsAt(place: string, parse: () => CandidateList, limits: Limits): Input[] {
  try {
    const { candidates, warnings } = parse();
    return candidates.map((candidate) =>
      hasDroppedText(candidate) ? tooLarge(candidate.id, "a text of the candidate", limits) : { candidate, warnings },
    );
  } catch (error) {
    throw invalid(`${place}: ${messageOf(error)}`);
  }
}

function checkValueSize(what: string, length: number, { valueBytes }: Limits): void {
  if (length <= valueBytes) return;
  const message = `${what} is over the limit of ${valueBytes} bytes: send one candidate a line, or raise --max-request-bytes`;
  throw new VeredictoError("too_large", message);
}

async function* jsonLinesOf(file: string, limits: Limits): AsyncGenerator<string> {
  const longestString = Math.max(limits.fileBytes, ALWAYS_KEPT_BYTES);
  let line = new JsonLine(longestString);
  for await (const { text, endsLine } of piecesOfLines(chunksOf(file), nameOf(file))) {
    line.add(text);
    checkValueSize(`a line of ${nameOf(file)}`, line.length, limits);
    if (!endsLine) continue;
    // Files that were joined end to end keep their marks.
    yield line.text.replace(/^\uFEFF/, "");
    line = new JsonLine(longestString);
  }
}

/** If the first line is a whole candidate, each line is one; otherwise the file is one JSON value. */
async function* fromFile(file: string, limits: Limits): AsyncGenerator<Input> {
  const name = nameOf(file);
  let layout: "unknown" | "lines" | "oneValue" = "unknown";
  let whole = "";
  let number = 0;
  for await (const line of jsonLinesOf(file, limits)) {
    number++;
    const isBlank = line.trim() === "";
    if (layout === "unknown" && !isBlank) layout = isOneCandidate(line) ? "lines" : "oneValue";
    if (layout !== "lines") {
      whole += number === 1 ? line : `\n${line}`;
      checkValueSize(name, whole.length, limits);
    } else if (!isBlank) yield* inputsAt(`${name}, line ${number}`, () => parseOne(line), limits);
  }
  if (layout === "unknown") throw invalid(`${name} is empty: send at least one candidate`);
  if (layout === "lines") return;
  yield* inputsAt(name, () => (isOneCandidate(whole) ? parseOne(whole) : parseCandidates(whole)), limits);
}

async function* fromAll(flags: InputFlags): AsyncGenerator<Input> {
  const { candidates, patch = [], base, baseline } = flags;
  const limits = {
    fileBytes: flags["max-file-bytes"] ?? DEFAULT_MAX_FILE_BYTES,
    valueBytes: flags["max-request-bytes"] ?? DEFAULT_MAX_VALUE_BYTES,
  };
  if ([candidates, ...patch].filter((file) => file === "-").length > 1)
    throw invalid("standard input can be read only once");
  for (const file of patch) yield await fromPatch(file, limits);
  if (candidates !== undefined) yield* fromFile(candidates, limits);
  if (candidates !== undefined || patch.length > 0) return;
  if (base !== undefined || baseline !== undefined) yield { candidate: WORKING_TREE, warnings: [] };
  else if (flags["save-baseline"] === undefined)
    throw invalid(
      "there is nothing to judge: pass --candidates FILE, --patch FILE, or --base REF for the working tree",
    );
}

export async function* readInputs(flags: InputFlags): AsyncGenerator<Input> {
  let older = new Set<string>();
  let recent = new Set<string>();
  for await (const input of fromAll(flags)) {
    const { id } = input.candidate;
    if (recent.has(id) || older.has(id))
      throw invalid(`duplicate candidate id ${JSON.stringify(id)}: each id must be unique`);
    recent.add(id);
    if (recent.size === REMEMBERED_IDS) {
      older = recent;
      recent = new Set();
    }
    yield input;
  }
}

export async function readAllInputs(flags: InputFlags): Promise<Input[]> {
  const all: Input[] = [];
  for await (const input of readInputs(flags)) all.push(input);
  return all;
}
