// Vitest. A reporter is the one way to its state that every major has, so one is added to the command line.
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { begin, filesNamedIn, leaveChildrenAlone, settings, wrap } = require("./record.cjs");

const REPORTER = path.join(__dirname, "vitest-reporter.mjs");
const RUNS_NO_TESTS = /^(list|init|bench|complete|-v|--version|-h|--help|--clearCache|--listTags)$/;
const OUTCOMES = { pass: "passed", fail: "failed" };
/** What fails a run, and is only logged. */
const COMPLAINTS = [
  ["(coverage)", /^ERROR: (Coverage for|Uncovered) /],
  ["(teardown)", /^error during close/],
];

function watch(folder) {
  const words = process.argv.slice(2);
  if (RUNS_NO_TESTS.test(words.find((word) => word !== "run") ?? "")) return;
  const record = begin();
  leaveChildrenAlone();
  const namesReporters = words.some((word) => /^--reporters?(=|$)/.test(word));
  const flags = [...(namesReporters ? [] : ["default"]), REPORTER].map((name) => `--reporter=${name}`);
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
  globalThis[Symbol.for("veredicto.vitest")] = async (vitest) => {
    prepareProjects(vitest, record);
    listen(vitest, record);
    if (!namesReporters) await restoreReporters(vitest, folder);
  };
}

const viteOf = (owner) => owner.vite ?? owner.server;

function prepareProjects(vitest, record) {
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  if (settings.runsPastFailures) for (const config of configs) config.bail = 0;
  const setUp = [vitest, ...vitest.projects].flatMap((owner) => {
    const { configFile, configFileDependencies = [], resolve } = viteOf(owner).config;
    // These name tests to run, and nothing that is loaded for the others.
    const { include, includeSource, exclude, filters, related, cliOptions, coverage, ...forAll } = owner.config;
    return filesNamedIn([forAll, configFile, configFileDependencies.map((file) => path.resolve(file)), resolve.alias]);
  });
  const { enabled, thresholds } = vitest.config.coverage ?? {};
  const sharesModules = configs.some(({ isolate }) => isolate === false);
  if (!record.canSelect(setUp, { hasThresholds: enabled && thresholds }) || sharesModules) {
    record.selected = false;
    return;
  }
  vitest.config.passWithNoTests = true;
  const selected = (files) => files.filter((file) => record.selects(file));
  for (const project of vitest.projects) {
    wrap(project, "globTestFiles", async (glob, ...given) => {
      const found = await glob(...given);
      return Array.isArray(found) ? selected(found) : { ...found, testFiles: selected(found.testFiles) };
    });
  }
}

function listen(vitest, record) {
  record.finished = true; // Where it finds no file, nothing more is called.
  wrap(vitest, "runFiles", async (runFiles, ...given) => {
    record.finished = false;
    const result = await runFiles(...given);
    for (const file of vitest.state.getFiles()) addSuite(record, file, file, []);
    const unhandled = vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors();
    for (const error of unhandled) record.fault(error?.VITEST_TEST_PATH, ["(unhandled error)"], error);
    record.finished = true;
    return result;
  });
  wrap(vitest, "close", (close) =>
    close().catch((error) => {
      record.fault(undefined, ["(teardown)"], error);
      throw error;
    }),
  );
  wrap(vitest.logger, "error", (log, ...given) => {
    const [name] = COMPLAINTS.find(([, pattern]) => typeof given[0] === "string" && pattern.test(given[0])) ?? [];
    if (name) record.fault(undefined, [name], given.at(-1));
    log(...given);
  });
}

function addSuite(record, file, suite, titles) {
  for (const error of suite.result?.errors ?? [])
    record.fault(file.filepath, suite === file ? ["(file)"] : [...titles, "(suite)"], error);
  for (const task of suite.tasks) {
    if (task.type === "suite") addSuite(record, file, task, [...titles, task.name]);
    else
      record.test(
        file.filepath,
        [...titles, task.name],
        OUTCOMES[task.result?.state] ?? "skipped",
        file.projectName ?? "",
      );
  }
}

/** Our flag has displaced the reporters of the config. A later step may read what they write. */
async function restoreReporters(vitest, folder) {
  const configured = [viteOf(vitest).config.test?.reporters ?? []].flat();
  if (configured.length === 0 || configured.flat().includes(REPORTER)) return;
  const entry = ["reporters.js", "node.js"].map((name) => path.join(folder, "dist", name)).find(fs.existsSync);
  const { ReportersMap } = await import(pathToFileURL(entry));
  const load = async (id) => (await (vitest.runner.executeId?.(id) ?? vitest.runner.import(id))).default;
  const reporters = [];
  for (const reference of configured) {
    const [name, options = {}] = [reference].flat();
    if (typeof name !== "string") reporters.push(name);
    else
      reporters.push(new (ReportersMap[name] ?? (await load(name === "html" ? "@vitest/ui/reporter" : name)))(options));
  }
  // The first is the default one, which has started already.
  const others = reporters.filter((reporter) => reporter.constructor !== ReportersMap.default);
  vitest.reporters.splice(0, others.length === reporters.length ? 1 : 0, ...others);
  await Promise.all(others.map((reporter) => reporter.onInit?.(vitest)));
}

module.exports = { watch };
