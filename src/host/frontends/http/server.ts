// The HTTP API. No route runs a script.
import http from "node:http";
import net from "node:net";
import type * as api from "../../../../index.js";
import { codeOf, messageOf, positiveInteger } from "../../errors.js";
import { Pool } from "../../pool/pool.js";
import { MAX_CANDIDATES, MAX_REQUEST_BYTES, PROTOCOL_VERSION, parseRequest } from "../../requests.js";
import { decodeText } from "../../text.js";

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

export function createServer(session: api.Session | api.SessionPool, options: api.ServerOptions = {}): http.Server {
  for (const [name, value] of Object.entries(options)) positiveInteger(name, value);
  const { maxRequestBytes = MAX_REQUEST_BYTES, maxCandidates = MAX_CANDIDATES, maxQueue = 256, maxFileBytes } = options;
  let queued = 0;

  async function check(body: Buffer, streams: boolean, response: http.ServerResponse): Promise<void> {
    const { candidates, options: asked } = parseRequest(decodeText(body, "the request"), maxCandidates);
    const cancel = new AbortController();
    response.on("close", () => response.writableEnded || cancel.abort());
    const write = (result: api.CandidateResult): void => {
      if (!response.headersSent) response.writeHead(200, { "content-type": NDJSON });
      response.write(`${JSON.stringify(result)}\n`);
    };
    const all = { ...asked, maxFileBytes, signal: cancel.signal, onResult: streams ? write : undefined };
    if (session instanceof Pool) {
      const reply = await session.run(candidates, all);
      if (!streams) send(response, 200, reply);
    } else if (!streams) {
      send(response, 200, await session.checkAll(candidates, all));
    } else {
      for (const [index, candidate] of candidates.entries()) {
        if (cancel.signal.aborted) break;
        write(await session.checkCandidate(candidate, { ...all, refresh: all.refresh && index === 0 }));
        await new Promise(setImmediate);
      }
    }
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
      else await check(body, request.headers.accept?.includes(NDJSON) ?? false, response);
    } finally {
      queued--;
    }
  }

  return http.createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    answer(request, response).catch((error) => {
      const status = { invalid_request: 400, too_large: 413 }[codeOf(error) ?? ""] ?? 500;
      const refusal = error instanceof Refusal ? error : new Refusal(status, messageOf(error));
      send(response, refusal.status, { error: refusal.message }, refusal.headers);
    });
  });
}
