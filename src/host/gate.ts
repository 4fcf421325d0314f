// One call of the Rust gate. `src/gate/request.rs` has its requests.
import fs from "node:fs";
import path from "node:path";
import type { VerifyOptions } from "../../index.js";
import { addon, decode, encode, type NativeGate, type NativeWarm } from "./addon.js";
import { invalid, positiveInteger } from "./errors.js";
import { exists } from "./folders.js";

export type GateOptions = Omit<VerifyOptions, "signal"> & { cwd: string };

/** The `Options` of `src/gate/options.rs`, checked. */
export function gateOptions(given: VerifyOptions): GateOptions {
  const { typecheckScript, testScript, skipTypecheck, skipTests, timeoutMs, outputLines, outputBytes } = given;
  for (const [name, value] of Object.entries({ timeoutMs, outputLines, outputBytes })) positiveInteger(name, value);
  const named = path.resolve(given.cwd ?? ".");
  if (!exists(named)) throw invalid(`${named} does not exist: pass --cwd the folder of a package.json`);
  const cwd = fs.realpathSync.native(named).replaceAll("\\", "/");
  return { cwd, typecheckScript, testScript, skipTypecheck, skipTests, timeoutMs, outputLines, outputBytes };
}

export class Gate {
  readonly #native: NativeGate;
  readonly #signal: AbortSignal | undefined;
  readonly #cancel = (): void => this.#native.cancel();

  constructor(signal: AbortSignal | undefined, warm: NativeWarm = new (addon().Warm)()) {
    this.#native = new (addon().Gate)(warm);
    this.#signal = signal;
    signal?.addEventListener("abort", this.#cancel);
  }

  /** Settles only when every script that the request started has ended. */
  async ask<T>(name: "workingTree" | "begin" | "candidate", argument: object): Promise<T> {
    this.#signal?.throwIfAborted();
    const reply = await this.#native.run(encode({ [name]: argument }));
    this.#signal?.throwIfAborted();
    return decode(reply);
  }

  close(): void {
    this.#signal?.removeEventListener("abort", this.#cancel);
  }
}
