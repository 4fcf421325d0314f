// The roots of a project after files came or went. The compiler's glob asks twice about every folder, one at a time, so
// it is shown only the folders that matter, and what it finds there is spliced into the roots that it had.
import path from "node:path";
import { isDeepStrictEqual } from "node:util";

/** The order in which a glob meets files: those of a folder, and then each folder below it. */
const placeOf = (file: string): string => `${path.posix.dirname(file).replaceAll("/", "\u0001")}\0${file}`;

/**
 * The folders of the `changed` files, those of their likely neighbours among `roots`, and all above them. Each `include`
 * has a run of the roots to itself, so there can be a neighbour in each run. A wrong guess only makes the splice fail.
 */
export function foldersToShow(roots: string[], changed: string[]): Set<string> {
  const places = roots.map(placeOf);
  const wanted = changed.map(placeOf);
  const files = [...changed];
  for (let at = 0; at <= roots.length; at++) {
    const [before, after] = [places[at - 1], places[at]];
    const endsRun = before === undefined || after === undefined || after < before;
    if (endsRun || wanted.some((place) => before <= place && place <= after))
      files.push(...roots.slice(Math.max(at - 1, 0), at + 1));
  }
  const folders = new Set<string>();
  for (const file of files)
    for (let dir = path.posix.dirname(file); !folders.has(dir); dir = path.posix.dirname(dir)) folders.add(dir);
  return folders;
}

/**
 * All roots, from the `old` ones and those that a glob `found` in the `shown` folders. Nothing where that leaves the place
 * of one in doubt: a new root must come between two that had no root of a hidden folder between them.
 */
export function spliced(old: string[], found: string[], shown: Set<string>): string[] | undefined {
  const [isOld, isFound] = [new Set(old), new Set(found)];
  const staying = old.filter((root) => isFound.has(root) || !shown.has(path.posix.dirname(root)));
  // The roots that both lists have cut each of them into gaps.
  const isCommon = (root: string): boolean => isOld.has(root) && isFound.has(root);
  const common = staying.filter(isCommon);
  if (!isDeepStrictEqual(common, found.filter(isCommon))) return undefined;
  const [hidden, added] = [gapsOf(staying, isCommon), gapsOf(found, isCommon)];
  const gaps = hidden.map((roots, at) => ({ hidden: roots, added: added[at] ?? [] }));
  if (gaps.some((gap) => gap.hidden.length > 0 && gap.added.length > 0)) return undefined;
  return gaps.flatMap((gap, at) => [...gap.hidden, ...gap.added, ...common.slice(at, at + 1)]);
}

/** The runs of `roots` before, between and after the borders. */
function gapsOf(roots: string[], isBorder: (root: string) => boolean): string[][] {
  const gaps: string[][] = [[]];
  for (const root of roots) {
    if (isBorder(root)) gaps.push([]);
    else gaps.at(-1)?.push(root);
  }
  return gaps;
}
