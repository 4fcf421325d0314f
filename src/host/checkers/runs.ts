// Deals the files of one check to its lanes. Neighbours tend to need the same types, so each lane starts on a run of its
// own. A file's size says little about its cost, so a lane that is done takes the far half of the longest run that is left.
import type { Lanes } from "../generated/engine.js";

/** A lane asks for this part of its run at a time: few requests while much is left, and single files at the end. */
const PORTIONS = 16;

interface Run {
  from: number;
  to: number;
}

const lengthOf = ({ from, to }: Run): number => to - from;

/** For each lane, its portions. They are decided as they are asked for. */
export function deal(files: string[], { count, order }: Lanes): Iterable<string[]>[] {
  if (files.length === 0) return [];
  if (count === 1) return [[files]];
  const border = (lane: number): number => Math.ceil((files.length * lane) / count);
  const runs = Array.from({ length: count }, (_, lane) => ({ from: border(lane), to: border(lane + 1) }));

  function takeOver(own: Run): void {
    const allowed = runs.filter((run) => order === "free" || run.from >= own.to);
    const longest = allowed.reduce((one, other) => (lengthOf(other) > lengthOf(one) ? other : one), own);
    const { from, to } = longest;
    longest.to = from + Math.floor((to - from) / 2);
    Object.assign(own, { from: longest.to, to });
  }

  function* portions(own: Run): Iterable<string[]> {
    while (lengthOf(own) > 0) {
      const { from } = own;
      own.from += Math.ceil(lengthOf(own) / PORTIONS);
      yield files.slice(from, own.from);
      if (lengthOf(own) === 0) takeOver(own);
    }
  }

  return runs.map(portions);
}
