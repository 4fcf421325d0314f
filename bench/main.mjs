// `npm run bench`. `docs/BENCH.md` has its method and its figures.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { agree } from "./agree.mjs";
import { chart } from "./chart.mjs";
import { CHECKER_PROJECTS } from "./checker-projects.mjs";
import { checkerAgreement, checkerSpeed } from "./checkers.mjs";
import { pythonClient } from "./client.mjs";
import { cost } from "./cost.mjs";
import { gate } from "./gate.mjs";
import { measureHistory, PEER_NAMES } from "./history.mjs";
import { hook } from "./hook.mjs";
import { UsageError } from "./measure.mjs";
import { mutants } from "./mutants.mjs";
import { copyOf, NAMES, open } from "./projects.mjs";
import { EARLIER, releasesOf } from "./releases.mjs";
import { repairs } from "./repairs.mjs";
import { commitsOf } from "./replay.mjs";
import { growth, overHttp, pool } from "./service.mjs";
import { soak } from "./soak.mjs";
import { speed } from "./speed.mjs";
import { start } from "./start.mjs";
import { verifying } from "./verify.mjs";
import { workspace } from "./workspace.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const flags = {
  project: text(""),
  only: text(""),
  chart: text(""),
  mutate: text("45"),
  count: text("41"),
  peers: text("5"),
  seed: text("1"),
  chain: text("1"),
  repo: text(""),
  commits: text("30"),
  tests: text("src/v4/mini"),
  log: text(""),
  packages: text("30,100,300"),
  // The smaller size of each job of `cost`.
  errors: text("400"),
  exports: text("2000"),
  "patch-mb": text("50"),
};
const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
// `--peers` holds a count for generated edits, names for real ones, or both.
const peerWords = values.peers.split(",");
const peerNames = peerWords.filter((word) => !/^\d+$/.test(word));
const peerCount = peerWords.find((word) => !peerNames.includes(word)) ?? flags.peers.default;
const options = { count: Number(values.count), peers: Number(peerCount), seed: Number(values.seed) };
// npm starts a script in the package's folder.
const typed = (file) => path.resolve(process.env.INIT_CWD ?? ".", file);

const among = (names) =>
  function* () {
    for (const name of values.only ? values.only.split(",") : names) yield open(name);
  };

const forHistory = { peers: peerNames.length > 0 ? peerNames : PEER_NAMES, log: values.log && typed(values.log) };

function checkerProjects() {
  const names = values.only ? values.only.split(",") : Object.keys(CHECKER_PROJECTS);
  requireKnown("project", names, Object.keys(CHECKER_PROJECTS));
  return names;
}

const PARTS = {
  replay() {
    if (!values.repo) throw new UsageError("replay needs --repo, the folder of a git clone");
    const history = commitsOf(typed(values.repo), values.project || "tsconfig.json", Number(values.commits));
    return measureHistory(history, forHistory);
  },
  async releases() {
    for (const name of values.only ? values.only.split(",") : Object.keys(EARLIER))
      await measureHistory(releasesOf(name, Number(values.commits), options.seed), forHistory);
  },
  async speed() {
    const measured = await speed(values.project ? () => [copyOf(typed(values.project))] : among(NAMES), options);
    if (values.chart) fs.writeFileSync(typed(values.chart), chart(measured));
  },
  agree: () => agree(among(NAMES.slice(0, 3)), options),
  checkers: () => checkerSpeed(checkerProjects(), options),
  "checkers-agree": () => checkerAgreement(checkerProjects(), { ...options, chain: Number(values.chain) }),
  start: () => start(among(["effect", "app-10000"]), options),
  workspace: () => workspace(values.packages.split(",").map(Number), values.only, options),
  pool: () => pool(open("effect"), options),
  http: () => overHttp(open("effect"), options),
  growth: () => growth(open("effect"), options),
  mutants: () => mutants(open("rxjs"), Number(values.mutate), options),
  python: () => pythonClient(open("rxjs"), options),
  soak: () => soak(open("app-92"), options),
  repairs: () => repairs(open("zod"), options),
  gate: () => gate(open("app-10000"), options),
  verify: () => verifying(open("zod"), open("zod"), values.tests, options),
  hook: () => hook(open("effect"), options),
  cost: () =>
    cost(
      { errors: Number(values.errors), exports: Number(values.exports), patchMb: Number(values["patch-mb"]) },
      options,
    ),
};

function chosenParts() {
  if (positionals.length > 0) return positionals;
  if (values.repo) return ["replay"];
  return values.project ? ["speed"] : Object.keys(PARTS).filter((part) => part !== "replay");
}

function requireKnown(kind, names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no ${kind} ${unknown}: use ${known.join(", ")}`);
}

try {
  requireKnown("part", chosenParts(), Object.keys(PARTS));
  requireKnown("peer", peerNames, [...PEER_NAMES, "none"]);
  if (!/^[1-9]\d*$/.test(values.commits)) throw new UsageError(`--commits takes a count, not ${values.commits}`);
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, seed ${options.seed}`,
  );
  for (const part of chosenParts()) await PARTS[part]();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
