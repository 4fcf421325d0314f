// A mutant of Stryker as a candidate.
import fs from "node:fs";
import type { Candidate } from "../../../../index.js";
import { invalid } from "../../errors.js";

/** Both count from 0. A column counts UTF-16 units, and a byte order mark too. */
interface Place {
  line: number;
  column: number;
}

export interface Mutant {
  id: string;
  fileName: string;
  replacement: string;
  location: { start: Place; end: Place };
}

/** Those of JavaScript, by which Stryker's parser counts. */
const LINE_END = /\r\n|[\n\r\u2028\u2029]/g;

export function candidateOf({ id, fileName, replacement, location }: Mutant): Candidate {
  const text = fs.readFileSync(fileName, "utf8");
  const lineStarts = [0, ...Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length)];
  const offsetOf = ({ line, column }: Place): number => {
    const offset = (lineStarts[line] ?? Number.POSITIVE_INFINITY) + column;
    if (offset > text.length) throw invalid(`mutant ${id} lies beyond the end of ${fileName}: has that file changed?`);
    return offset;
  };
  const mutated = text.slice(0, offsetOf(location.start)) + replacement + text.slice(offsetOf(location.end));
  return { id, files: { [fileName]: mutated } };
}
