// Results on standard output, and progress on a terminal.

import { once } from "node:events";
import fs from "node:fs";
import type { CandidateResult, CheckOptions, CheckResponse } from "../../../../index.js";
import { nearest } from "../../folders.js";
import type { Style } from "../../generated/stateless.js";
import { baselineLine, wantsColour } from "../../render.js";
import { askRust } from "../../stateless.js";
import { titleOf } from "../../target.js";
import type { FORMATS } from "./commands.js";

export type Format = (typeof FORMATS)[number];

/** Replaces the progress line; an empty text clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

export async function print(text: string): Promise<void> {
  progress("");
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

export class Output {
  failed = false;
  private readonly style: Style;
  private readonly kept: CandidateResult[] = [];
  /** Results that are ready before an earlier one. */
  private readonly early = new Map<number, CandidateResult>();
  private readonly said = new Set<string>();
  private next = 0;
  private count = 0;

  constructor(
    private readonly format: Format,
    { forbidSuppressions, requireCoverage }: CheckOptions,
  ) {
    // Annotations name files from the repository's top level.
    const top = format === "sarif" || format === "github" ? nearest(".git", ".") : undefined;
    this.style = {
      base: fs.realpathSync(top ?? "."),
      colour: wantsColour(process.stdout),
      forbidSuppressions,
      requireCoverage,
    };
  }

  /** The baseline of a workspace is known only once the candidates have loaded its projects, and so comes last. */
  async begin(response: CheckResponse): Promise<void> {
    if (!response.projects) await this.showBaseline(response);
  }

  private async showBaseline({ baseline, checker }: CheckResponse): Promise<void> {
    if (baseline.id === "") return; // There is none, and each result says why.
    if (this.format === "compact") await print(baselineLine(baseline.errorCount));
    if (this.format === "pretty") await print(`${titleOf(checker)}; errors in the baseline: ${baseline.errorCount}`);
  }

  async add(index: number, result: CandidateResult): Promise<void> {
    this.failed ||= result.verdict !== "pass";
    for (const { code, message } of result.warnings) {
      if (!code.endsWith("_compiler") || this.said.has(code)) continue;
      this.said.add(code);
      console.error(`veredicto: warning: ${message}`);
    }
    if (this.format === "ndjson") await print(JSON.stringify(result));
    else await this.addInOrder(index, result, this.format);
    progress(`judged ${++this.count}`);
  }

  private async addInOrder(index: number, result: CandidateResult, format: Exclude<Format, "ndjson">): Promise<void> {
    this.early.set(index, result);
    for (let ready = this.early.get(this.next); ready; ready = this.early.get(this.next)) {
      this.early.delete(this.next++);
      if (format === "json" || format === "sarif") this.kept.push(ready);
      else await print(askRust(format, [ready, this.style]));
    }
  }

  async end(respond: (results: CandidateResult[]) => CheckResponse): Promise<void> {
    progress("");
    const whole = respond(this.kept);
    if (whole.projects) await this.showBaseline(whole);
    if (this.format === "json") await print(JSON.stringify(whole, null, 2));
    if (this.format === "sarif") await print(askRust("sarif", [whole, this.style]));
  }
}
