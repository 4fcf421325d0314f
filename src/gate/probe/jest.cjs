// Jest. It is watched through the exports of `@jest/core`, so its reporters and its output stay as they are.
const Module = require("node:module");

/** Loaded only once Jest is, since most processes of a script are not Jest. */
const shared = () => require("./record.cjs");
const OUTCOMES = { passed: "passed", failed: "failed" };

let record;
const ownReporters = new Set();

function watch() {
  const patched = new WeakMap();
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    const patch = PATCHES.get(request) ?? (ownReporters.has(request) ? watchReporter : undefined);
    if (!patch) return loaded;
    if (!patched.has(loaded)) patched.set(loaded, patch(loaded) ?? loaded);
    return patched.get(loaded);
  };
}

function watchCore(core) {
  const { begin, leaveChildrenAlone, settings, wrap } = shared();
  wrap(core.SearchSource.prototype, "getTestPaths", select);
  async function runCLI(argv, ...rest) {
    if (record || argv.clearCache || argv.showConfig || argv.listTests) return core.runCLI(argv, ...rest);
    record = begin();
    leaveChildrenAlone();
    const ours = {
      ...(settings.runsPastFailures && { bail: 0 }),
      ...(settings.unreached && { passWithNoTests: true }),
    };
    const outcome = await core.runCLI({ ...argv, ...ours }, ...rest);
    for (const file of outcome.results.testResults) addFile(file);
    record.finished = !outcome.results.wasInterrupted;
    return outcome;
  }
  return Object.create(core, { runCLI: { value: runCLI, enumerable: true } });
}

async function select(getTestPaths, globalConfig, ...rest) {
  const found = await getTestPaths(globalConfig, ...rest);
  if (!record) return found;
  for (const [reporter] of globalConfig.reporters ?? []) ownReporters.add(reporter);
  // These name tests to run, and nothing that is loaded for the others.
  const { nonFlagArgs, testPathPattern, testPathPatterns, ...forAll } = globalConfig;
  const setUp = shared().filesNamedIn([forAll, this._context.config]);
  const hasThresholds = globalConfig.collectCoverage && globalConfig.coverageThreshold;
  if (!record.canSelect(setUp, { hasThresholds })) return found;
  return { ...found, tests: found.tests.filter((test) => record.selects(test.path)) };
}

function addFile({ testFilePath, testResults, testExecError, failureMessage, displayName }) {
  for (const { ancestorTitles, title, status } of testResults)
    record.test(testFilePath, [...ancestorTitles, title], OUTCOMES[status] ?? "skipped", displayName?.name);
  if (!testExecError) return;
  // It stands for every error outside the file's tests, and only the printed text has each of them.
  const text = require("node:util").stripVTControlCharacters(failureMessage ?? "");
  const printed = text.split("● Test suite failed to run").slice(1);
  for (const error of printed.length > 0 ? printed : [testExecError]) record.fault(testFilePath, ["(file)"], error);
}

/** A missed threshold is an error of the coverage reporter. */
function watchReporters({ CoverageReporter }) {
  shared().wrap(CoverageReporter.prototype, "_setError", (setError, error) => {
    for (const line of error.message.split("\n")) record?.fault(undefined, ["(coverage)"], line);
    setError(error);
  });
}

function watchReporter(loaded) {
  const { prototype } = loaded.default ?? loaded;
  if (!prototype?.getLastError) return;
  shared().wrap(prototype, "getLastError", (getLastError) => {
    const error = getLastError();
    if (error) record.fault(undefined, ["(reporter)"], error);
    return error;
  });
}

const PATCHES = new Map([
  ["@jest/core", watchCore],
  ["@jest/reporters", watchReporters],
]);

module.exports = { watch };
