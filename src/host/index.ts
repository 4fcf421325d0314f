// The library. `index.d.ts` documents it.
import type * as api from "../../index.js";
import { apply } from "./apply.js";
import { VeredictoError } from "./errors.js";
import { createServer } from "./frontends/http/server.js";
import { checkAllParallel, openSession } from "./pool/pool.js";
import { renderCompact } from "./render.js";
import { PROTOCOL_VERSION, validateCandidates } from "./requests.js";
import { Session } from "./session.js";
import { verify as runVerify } from "./verify.js";
import { optionWarnings, VERIFY_OPTIONS, verifiedWithWarnings } from "./warnings.js";

async function verify(options: api.VerifyOptions = {}): Promise<api.VerifyReport | api.VerifyResponse> {
  const warnings = optionWarnings(options, VERIFY_OPTIONS);
  if (!("candidates" in options) || options.candidates === undefined) {
    // A report on the working tree has no place for them.
    for (const { code, message } of warnings) process.emitWarning(`veredicto: ${message}`, { code });
  }
  return verifiedWithWarnings(await runVerify(options), warnings);
}

export {
  apply,
  checkAllParallel,
  createServer,
  openSession,
  PROTOCOL_VERSION,
  renderCompact,
  Session,
  VeredictoError,
  validateCandidates,
  verify,
};
