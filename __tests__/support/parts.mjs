// Notices that a file was checked in part, which no result tells: the compiler then reads a text with a filling in it.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { ROOT } from "./product.mjs";

/** No test writes code as tightly as this. */
const FILLING =
  /[{;]throw 0\s*}|[{;]return(<a\/>| 0\?null:<a\/>|[\r\n]*)}|\(<a\/>|0 as never|\(\){\s*}|:any=0|\w=0\s*;/;

/** Watches the sessions that start from now on. The function returned tells of the time since it was last called. */
export function watchParts() {
  const binary = fs.readdirSync(ROOT).find((name) => name.endsWith(".node"));
  const addon = createRequire(import.meta.url)(path.join(ROOT, binary));
  let sawFilling = false;
  addon.Files = class extends addon.Files {
    readFile(file) {
      const text = super.readFile(file);
      sawFilling ||= !file.endsWith(".d.ts") && FILLING.test(text ?? "");
      return text;
    }
  };
  return function ranInPart() {
    const answer = sawFilling;
    sawFilling = false;
    return answer;
  };
}

/** The function returned tells how often a compiler was asked to check files since it was last called. */
export function watchChecks() {
  const { Compilers } = createRequire(import.meta.url)(path.join(ROOT, "dist/checkers/compilers.js"));
  const { answer } = Compilers.prototype;
  let count = 0;
  Compilers.prototype.answer = function (id, name, argument) {
    if (name === "check") count++;
    return answer.call(this, id, name, argument);
  };
  return function checksMade() {
    const made = count;
    count = 0;
    return made;
  };
}
