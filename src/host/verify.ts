// `verify`: on the working tree, or on a batch of candidates.
import type * as api from "../../index.js";
import { invalid } from "./errors.js";
import { Gate, gateOptions } from "./gate.js";
import { PROTOCOL_VERSION, validateCandidates } from "./requests.js";
import { Verifier } from "./verifier.js";

type Options = api.VerifyOptions & Partial<api.VerifyCandidatesOptions>;

export function verify(options: api.VerifyCandidatesOptions): Promise<api.VerifyResponse>;
export function verify(options?: api.VerifyOptions): Promise<api.VerifyReport>;
export async function verify(options: Options = {}): Promise<api.VerifyReport | api.VerifyResponse> {
  if (options.candidates === undefined) return onWorkingTree(options);
  const candidates = validateCandidates(options.candidates);
  const verifier = await Verifier.open(options);
  try {
    return { protocolVersion: PROTOCOL_VERSION, results: await verifier.verifyAll(candidates) };
  } finally {
    await verifier.close();
  }
}

async function onWorkingTree(given: Options): Promise<api.VerifyReport> {
  const options = gateOptions(given);
  const needCandidates = {
    "--test-baseline": given.testBaseline,
    "--affected": given.affected,
    "--protect-tests": given.protectTests,
    "--test-patch": given.testPatch,
    "--must-pass": given.mustPass?.length,
  };
  const [flag] = Object.entries(needCandidates).find(([, isGiven]) => isGiven) ?? [];
  if (flag) throw invalid(`${flag} is for candidates: pass --candidates, --patch, or --base REF for the working tree`);
  if (given.sameOptions || given.baseline || given.saveBaseline)
    throw invalid("without candidates, verify runs the scripts and has no baseline: pass --candidates, or use check");
  const gate = new Gate(given.signal);
  return gate.ask<api.VerifyReport>("workingTree", options).finally(() => gate.close());
}

export function allKept(reply: api.VerifyReport | api.VerifyResponse): boolean {
  return "results" in reply ? reply.results.every(({ ok }) => ok) : reply.ok;
}
