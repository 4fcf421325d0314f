// The library. `index.d.ts` documents it.
import type * as api from "../../index.js";
import { VeredictoError } from "./errors.js";
import { createServer } from "./frontends/http/server.js";
import { checkAllParallel, Pool } from "./pool/pool.js";
import { renderCompact } from "./render.js";
import { PROTOCOL_VERSION, validateCandidates } from "./requests.js";
import { Session } from "./session.js";
import { verify } from "./verify.js";

function openSession(tsconfig: string, options?: api.PoolOptions): Promise<api.SessionPool> {
  return Pool.open(tsconfig, options);
}

export {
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
