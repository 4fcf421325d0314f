// Each command's flags: one table gives the parser, the help and the suggestions.
import { parseArgs } from "node:util";
import { invalid } from "../../errors.js";

export interface Flag {
  /** How help names its value. `N`, `MS` and `BYTES` are whole numbers. A flag without one is a switch. */
  value?: string;
  short?: string;
  multiple?: true;
  help: string;
}

export type Values<Flags> = {
  [Name in keyof Flags]?: Flags[Name] extends { multiple: true }
    ? string[]
    : Flags[Name] extends { value: "N" | "MS" | "BYTES" }
      ? number
      : Flags[Name] extends { value: string }
        ? string
        : boolean;
};

export interface Command<Flags extends Record<string, Flag> = Record<string, Flag>> {
  about: string;
  /** The words of which it needs one. */
  choices?: readonly string[];
  flags: Flags;
}

function distance(one: string, other: string): number {
  let row = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (const [index, letter] of [...one].entries()) {
    const above = row;
    row = [index + 1];
    for (const [at, against] of [...other].entries()) {
      row.push(Math.min((row[at] ?? 0) + 1, (above[at + 1] ?? 0) + 1, (above[at] ?? 0) + Number(letter !== against)));
    }
  }
  return row.at(-1) ?? 0;
}

/** " Did you mean x?" for the nearest of `known`, if any is near. */
export function suggestion(typed: string, known: readonly string[], prefix = ""): string {
  const cost = (word: string): number =>
    word.startsWith(typed) || typed.includes(word) ? 1 : distance(typed.toLowerCase(), word);
  const [best] = known.toSorted((one, other) => cost(one) - cost(other));
  return best !== undefined && cost(best) <= Math.max(2, typed.length / 3) ? ` Did you mean ${prefix}${best}?` : "";
}

export function oneOf<Word extends string>(what: string, typed: string | undefined, known: readonly Word[]): Word {
  const found = known.find((word) => word === typed);
  if (found) return found;
  const list = `${what} must be one of ${known.join(", ")}`;
  throw invalid(typed === undefined ? list : `${list}, not ${JSON.stringify(typed)}.${suggestion(typed, known)}`);
}

export function parseFlags<Flags extends Record<string, Flag>>(
  name: string,
  { flags, choices }: Command<Flags>,
  args: string[],
): { values: Values<Flags>; choice: string } {
  const entries = Object.entries(flags).map(([flag, { value, short }]) => [
    flag,
    { type: value ? "string" : "boolean", ...(short && { short }) },
  ]);
  const { tokens } = parseArgs({ args, options: Object.fromEntries(entries), strict: false, tokens: true });
  const values: Record<string, unknown> = {};
  const words: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") words.push(token.value);
    if (token.kind !== "option") continue;
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    if (!flag) {
      const typed = token.rawName.startsWith("--") ? token.rawName : (args[token.index] ?? "");
      throw invalid(
        `${name} has no flag ${typed}.${suggestion(typed.replace(/^-+/, ""), Object.keys(flags), "--")} See veredicto ${name} --help.`,
      );
    }
    const value = flagValue(token.rawName, flag, token.value, token.inlineValue);
    if (flag.value && !flag.multiple && token.name in values) throw invalid(`${token.rawName} is given twice`);
    values[token.name] = flag.multiple ? [...((values[token.name] as string[]) ?? []), value] : value;
  }
  const choice = choices ? oneOf(`the word after ${name}`, words.shift(), choices) : "";
  if (words.length > 0)
    throw invalid(`${name} does not take ${JSON.stringify(words[0])}. See veredicto ${name} --help.`);
  return { values: values as Values<Flags>, choice };
}

function flagValue(name: string, flag: Flag, given: string | undefined, inline: boolean | undefined): unknown {
  if (!flag.value) {
    if (given !== undefined) throw invalid(`${name} takes no value`);
    return true;
  }
  if (!given || (!inline && given.startsWith("--"))) throw invalid(`${name} needs a value: ${name} ${flag.value}`);
  if (!["N", "MS", "BYTES"].includes(flag.value)) return given;
  if (!/^0*[1-9]\d{0,14}$/.test(given))
    throw invalid(`${name} must be a whole number above 0, not ${JSON.stringify(given)}`);
  return Number(given);
}

export function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

export function helpFor(name: string, { about, choices, flags }: Command): string {
  const rows = Object.entries(flags).map(([flag, { value, short, help }]): [string, string] => [
    `${short ? `-${short}, ` : ""}--${flag}${value ? ` ${value}` : ""}`,
    help,
  ]);
  return `${about}\n\nusage: veredicto ${name}${choices ? ` <${choices.join("|")}>` : ""} [flags]\n\n${table([...rows, ["-h, --help", "Show this text"], ["--version", "Show the version"]])}`;
}
