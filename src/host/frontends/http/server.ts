// The HTTP API. No route runs a script.
import http from "node:http";
import net from "node:net";
import type * as api from "../../../../index.js";
import { isFreeToSaveAt } from "../../baselines.js";
import { codeOf, messageOf, positiveInteger } from "../../errors.js";
import { Pool } from "../../pool/pool.js";
import { MAX_CANDIDATES, MAX_REQUEST_BYTES, PROTOCOL_VERSION, parseRequest } from "../../requests.js";
import { Session } from "../../session.js";
import { decodeText } from "../../text.js";
import { optionWarnings, SERVER_OPTIONS, withWarnings } from "../../warnings.js";

const METHODS = new Map([
  ["/v1/health", "GET"],
  ["/v1/check", "POST"],
  ["/v1/refresh", "POST"],
]);

const NDJSON = "application/x-ndjson";

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: http.OutgoingHttpHeaders = {},
  ) {
    super(message);
  }
}

export function isLoopback(host: string): boolean {
  const bare = host
    .toLowerCase()
    .replace(/^\[(.*)\]$/, "$1")
    .replace(/^::ffff:/, "");
  return bare === "localhost" || bare === "::1" || (net.isIPv4(bare) && bare.startsWith("127."));
}

/** A page in a browser can reach loopback too, directly or through a name that it has rebound. */
function admit(request: http.IncomingMessage): string {
  const { origin, host = "" } = request.headers;
  const peer = request.socket.remoteAddress;
  if (origin !== undefined) throw new Refusal(403, "requests from web pages are refused: send no Origin header");
  if (!isLoopback(host.replace(/:\d+$/, "")))
    throw new Refusal(403, "a non-loopback Host is refused: use 127.0.0.1 or localhost");
  if (peer !== undefined && !isLoopback(peer)) throw new Refusal(403, "a non-loopback client is refused");
  const route = request.url?.split("?")[0] ?? "";
  const method = METHODS.get(route);
  if (!method) throw new Refusal(404, `there is no such route: use ${[...METHODS.keys()].join(", ")}`);
  if (request.method !== method) throw new Refusal(405, `${route} takes ${method}`, { allow: method });
  return route;
}

async function readBody(request: http.IncomingMessage, limit: number): Promise<Buffer> {
  const tooLarge = new Refusal(413, `the request is over the limit of ${limit} bytes: raise --max-request-bytes`);
  if (Number(request.headers["content-length"]) > limit) throw tooLarge;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else reject(tooLarge);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function send(
  response: http.ServerResponse,
  status: number,
  body: object,
  headers: http.OutgoingHttpHeaders = {},
): void {
  const text = `${JSON.stringify(body)}\n`;
  // In a stream that has begun, a failure can only be its last line.
  if (!response.headersSent)
    response.writeHead(status, {
      "content-type": "application/json",
      "content-length": Buffer.byteLength(text),
      ...headers,
    });
  response.end(text);
}

type AnySession = api.Session | api.SessionPool;

async function checkAll(
  session: AnySession,
  candidates: api.Candidate[],
  options: api.PoolCheckOptions,
): Promise<api.CheckResponse> {
  // Our own sessions need not parse them again.
  return session instanceof Pool || session instanceof Session
    ? session.run(candidates, options)
    : session.checkAll(candidates, options);
}

/** Hands over each result as soon as it is ready. */
async function checkEach(
  session: AnySession,
  candidates: api.Candidate[],
  options: api.PoolCheckOptions,
  onResult: (result: api.CandidateResult) => void,
): Promise<void> {
  if (session instanceof Pool) {
    await session.run(candidates, { ...options, onResult });
    return;
  }
  for (const [index, candidate] of candidates.entries()) {
    if (options.signal?.aborted) return;
    onResult(await session.checkCandidate(candidate, { ...options, refresh: options.refresh && index === 0 }));
    // A `Session` blocks, so the line leaves only now.
    await new Promise(setImmediate);
  }
}

export function createServer(session: AnySession, options: api.ServerOptions = {}): http.Server {
  for (const [name, value] of Object.entries(options)) if (name in SERVER_OPTIONS) positiveInteger(name, value);
  const serverWarnings = optionWarnings(options, SERVER_OPTIONS);
  const { maxRequestBytes = MAX_REQUEST_BYTES, maxCandidates = MAX_CANDIDATES, maxQueue = 256, maxFileBytes } = options;
  let queued = 0;

  async function check(body: Buffer, request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const parsed = parseRequest(decodeText(body, "the request"), maxCandidates);
    const warnings = [...serverWarnings, ...parsed.warnings];
    const { saveBaseline } = parsed.options;
    // Any local user can send a request, and must not be able to have a file of ours destroyed.
    if (saveBaseline !== undefined && !isFreeToSaveAt(saveBaseline))
      throw new Refusal(400, `${saveBaseline} exists and is no saved baseline: give saveBaseline another path`);
    const cancel = new AbortController();
    response.on("close", () => {
      if (!response.writableEnded) cancel.abort();
    });
    const asked = { ...parsed.options, maxFileBytes, signal: cancel.signal };
    if (!request.headers.accept?.includes(NDJSON) || parsed.candidates.length === 0) {
      const reply = await checkAll(session, parsed.candidates, asked);
      send(response, 200, { ...reply, results: reply.results.map((result) => withWarnings(result, warnings)) });
      return;
    }
    await checkEach(session, parsed.candidates, asked, (result) => {
      if (!response.headersSent) response.writeHead(200, { "content-type": NDJSON });
      response.write(`${JSON.stringify(withWarnings(result, warnings))}\n`);
    });
    response.end();
  }

  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const route = admit(request);
    if (route === "/v1/health") {
      const [files, baselineErrors] = [await session.fileCount(), await session.baselineErrorCount()];
      return send(response, 200, {
        ok: true,
        protocolVersion: PROTOCOL_VERSION,
        project: session.project,
        files,
        baselineErrors,
      });
    }
    if (queued >= maxQueue)
      throw new Refusal(503, `the queue is full, with ${maxQueue} requests: try again, or raise --max-queue`, {
        "retry-after": "1",
      });
    queued++;
    try {
      const body = await readBody(request, maxRequestBytes);
      if (route === "/v1/refresh") send(response, 200, { baseline: await session.refresh() });
      else await check(body, request, response);
    } finally {
      queued--;
    }
  }

  return http.createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    answer(request, response).catch((error) => {
      const status =
        { invalid_request: 400, invalid_baseline: 400, git_failed: 400, too_large: 413 }[codeOf(error) ?? ""] ?? 500;
      const refusal = error instanceof Refusal ? error : new Refusal(status, messageOf(error));
      send(response, refusal.status, { error: refusal.message }, refusal.headers);
    });
  });
}
