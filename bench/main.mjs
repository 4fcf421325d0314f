// `npm run bench`. `docs/BENCH.md` has its method and its figures.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { agree } from "./agree.mjs";
import { chart } from "./chart.mjs";
import { cost } from "./cost.mjs";
import { gate } from "./gate.mjs";
import { copyOf, NAMES, open } from "./projects.mjs";
import { repairs } from "./repairs.mjs";
import { growth, hook, overHttp, pool } from "./service.mjs";
import { soak } from "./soak.mjs";
import { speed } from "./speed.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const flags = {
  project: text(""),
  only: text(""),
  chart: text(""),
  count: text("41"),
  peers: text("5"),
  seed: text("1"),
  // The smaller size of each job of `cost`.
  errors: text("400"),
  exports: text("2000"),
  "patch-mb": text("50"),
};
const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
const options = { count: Number(values.count), peers: Number(values.peers), seed: Number(values.seed) };
// npm starts a script in the package's folder.
const typed = (file) => path.resolve(process.env.INIT_CWD ?? ".", file);

const among = (names) =>
  function* () {
    for (const name of values.only ? values.only.split(",") : names) yield open(name);
  };

const PARTS = {
  async speed() {
    const measured = await speed(values.project ? () => [copyOf(typed(values.project))] : among(NAMES), options);
    if (values.chart) fs.writeFileSync(typed(values.chart), chart(measured));
  },
  agree: () => agree(among(NAMES.slice(0, 3)), options),
  pool: () => pool(open("effect"), options),
  http: () => overHttp(open("effect"), options),
  growth: () => growth(open("effect"), options),
  soak: () => soak(open("app-92"), options),
  repairs: () => repairs(open("zod"), options),
  gate: () => gate(open("app-10000"), options),
  hook: () => hook(open("effect"), options),
  cost: () =>
    cost(
      { errors: Number(values.errors), exports: Number(values.exports), patchMb: Number(values["patch-mb"]) },
      options,
    ),
};

const parts = positionals.length > 0 ? positionals : values.project ? ["speed"] : Object.keys(PARTS);
const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`there is no part ${unknown}: use ${Object.keys(PARTS).join(", ")}`);
console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, seed ${options.seed}`,
);
for (const part of parts) await PARTS[part]();
