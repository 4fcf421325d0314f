// What a long-lived session costs: wide changes, memory over time, the pool and HTTP.
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { library } from "../__tests__/support/product.mjs";
import { candidates, mixed } from "./edits.mjs";
import { awaited, coldTimes, figure, median, memoryOf, ms, table, times } from "./measure.mjs";

const { Session, openSession, createServer } = library();

async function inTurn(items, action) {
  const results = [];
  for (const item of items) results.push(await action(item));
  return results;
}

async function withPool({ config, typescript }, workers, work) {
  const began = performance.now();
  const pool = await openSession(config, { typescript, workers });
  return work(pool, performance.now() - began).finally(() => pool.close());
}

export async function pool(project, { seed }) {
  // A machine's speed drifts, so each long time is divided by a cold run made just before it.
  const inColdRuns = (action) =>
    inTurn([1, 2, 3, 4, 5], async (at) => {
      const [cold] = coldTimes(project, 1);
      return (await action(at)) / cold;
    }).then(median);
  const batch = mixed(project, 200, seed);
  const global = (at) => ({
    id: "wide",
    files: { [path.join(project.root, "src/wide.d.ts")]: `declare const wide${at}: 1;\n` },
  });
  const rows = await inTurn([1, 2], async (workers) => {
    const start = await inColdRuns(() => withPool(project, workers, async (_, took) => took));
    return withPool(project, workers, async (pool) => {
      const wide = await inColdRuns((at) => awaited(() => pool.checkCandidate(global(at))));
      return { workers, start, wide, all: await awaited(() => pool.checkAll(batch)) };
    });
  });
  table(`The pool on ${project.name}`, [
    ["Workers", "Start, in cold runs", "A change that widens to everything, in cold runs", "200 mixed candidates"],
    ...rows.map(({ workers, start, wide, all }) => [
      workers,
      figure(start),
      figure(wide),
      `${ms(all)}, ${times(rows[0].all / all)}`,
    ]),
  ]);
}

/** Posts JSON to a server on loopback, over connections that are kept. */
export async function listening(session) {
  const server = createServer(session).listen(0, "127.0.0.1");
  await once(server, "listening");
  const target = {
    host: "127.0.0.1",
    port: server.address().port,
    method: "POST",
    agent: new http.Agent({ keepAlive: true }),
  };
  const post = async (route, body) => {
    const [reply] = await once(http.request({ ...target, path: route }).end(JSON.stringify(body)), "response");
    const text = Buffer.concat(await reply.toArray()).toString();
    if (reply.statusCode !== 200) throw new Error(text);
    return JSON.parse(text);
  };
  return { post, close: () => server.close().closeAllConnections() };
}

export async function overHttp(project, { seed }) {
  const batch = candidates(project, "body", 200, seed);
  await withPool(project, 1, async (pool) => {
    const { post, close } = await listening(pool);
    // The engine's own time varies by more than HTTP costs, so it is taken off each call.
    const around = (ask) =>
      inTurn(batch, async (candidate) => {
        const began = performance.now();
        const { results } = await ask([candidate]);
        return performance.now() - began - results[0].summary.checkedMs;
      }).then(median);
    const direct = await around((candidates) => pool.checkAll(candidates));
    const served = await around((candidates) => post("/v1/check", { candidates }));
    close();
    table(`Time outside the check itself, for a body edit of ${project.name}`, [
      ["Through the pool", "Through HTTP", "HTTP adds"],
      [direct, served, served - direct].map(ms),
    ]);
  });
}

export function growth(project, { seed }) {
  const bodies = candidates(project, "body", 250, seed);
  const session = new Session(project.config, { typescript: project.typescript });
  const samples = [];
  for (let at = 1; at <= 5000; at++) {
    const [[file, text]] = Object.entries(bodies[at % bodies.length].files);
    session.checkCandidate({ id: "a", files: { [file]: `${text}// ${at}\n` } });
    if (at % 10 === 0) samples.push(memoryOf(process.pid));
  }
  session.close();
  const [early, late] = [samples.slice(25, 50), samples.slice(-25)].map(median);
  table(`Memory over 5,000 distinct body edits of ${project.name}`, [
    ["At candidate 500", "At candidate 5,000", "Change"],
    [`${figure(early)} MiB`, `${figure(late)} MiB`, `${((late / early - 1) * 100).toFixed(1)}%`],
  ]);
}
