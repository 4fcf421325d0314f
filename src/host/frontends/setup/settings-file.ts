// One file of an agent's settings. An edit leaves every other byte as it is.
import fs from "node:fs";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { invalid } from "../../errors.js";
import { exists } from "../../folders.js";

export type Keys = (string | number)[];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export class SettingsFile {
  text: string;
  /** What has changed, for the user to read. */
  readonly shown: string[] = [];

  constructor(readonly file: string) {
    const bytes = exists(file) ? fs.readFileSync(file) : Buffer.alloc(0);
    this.text = bytes.toString();
    if (!bytes.equals(Buffer.from(this.text))) this.refuse("it is not UTF-8");
  }

  refuse(why: string): never {
    throw invalid(
      `${this.file} does not parse as settings (${why}), so nothing was changed: correct it, and run init again`,
    );
  }

  get lineEnd(): string {
    return this.text.includes("\r\n") ? "\r\n" : "\n";
  }

  /** It holds nothing of the user's, not even a comment. */
  get isEmpty(): boolean {
    return /^(\{("version":1)?\})?$/.test(this.text.replace(/\s/g, ""));
  }

  /** The JSON value at `keys`. All that lies above it must be an object or absent. */
  get(keys: string[]): unknown {
    const errors: ParseError[] = [];
    // Of these agents, only Gemini CLI reads comments.
    const options = { disallowComments: !this.file.includes(".gemini"), allowEmptyContent: true };
    const top: unknown = parse(this.text.replace(/^\uFEFF/, " "), errors, options);
    const [first] = errors;
    if (first)
      this.refuse(`${printParseErrorCode(first.error)} in line ${this.text.slice(0, first.offset).split("\n").length}`);
    return keys.reduce(
      (value, key) =>
        value === undefined ? value : isObject(value) ? value[key] : this.refuse(`"${key}" is expected in an object`),
      top,
    );
  }

  /** A last key of -1 appends to a list. */
  set(keys: Keys, value: unknown): void {
    this.edit(keys, value);
    this.shown.push(`${keys.filter((key) => key !== -1).join(".")}: ${JSON.stringify(value)}`);
  }

  /** Also removes each object or list that this leaves empty. */
  remove(keys: Keys): void {
    this.shown.push(keys.join("."));
    let depth = keys.length;
    while (depth > 1 && this.sizeOf(keys.slice(0, depth - 1)) === 1) depth--;
    this.edit(keys.slice(0, depth), undefined);
  }

  private sizeOf(keys: Keys): number {
    return Object.keys(keys.reduce((value, key) => Object(value)[key], this.get([])) as object).length;
  }

  private edit(keys: Keys, value: unknown): void {
    const mark = this.text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const text = this.text.trim() === "" ? "{}\n" : this.text.slice(mark.length);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: this.lineEnd };
    this.text = mark + applyEdits(text, modify(text, keys, value, { formattingOptions }));
  }
}
