// node:test. Its runner starts one process for each file.
const path = require("node:path");
const { Readable } = require("node:stream");
const { Record, begin, leaveChildrenAlone, resolveFromHere, wrap } = require("./record.cjs");

/** Tells the files' processes that they may leave out what the change does not reach. */
const SELECTING = "VEREDICTO_SELECTING";
const PRELOADS = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader|--test-global-setup)[= ]("[^"]*"|\S+)/g;
/** What fails a run, and is told only in a diagnostic. */
const COMPLAINTS = [
  ["(unhandled error)", /generated asynchronous activity after the test ended/],
  ["(coverage)", /coverage does not meet threshold|Could not report code coverage/],
];

/** Node has read its flags by now, so no reporter can be added. This hears what the reporters will hear. */
function listen(listener) {
  wrap(Readable.prototype, "emit", function (emit, event, data, ...rest) {
    if (this.constructor.name === "TestsStream") listener(event, data);
    return emit(event, data, ...rest);
  });
}

function preloadedFiles() {
  const flags = `${process.env.NODE_OPTIONS ?? ""} ${process.execArgv.join(" ")}`;
  const files = [...flags.matchAll(PRELOADS)].map(([, name]) => resolveFromHere(name.replaceAll('"', "")));
  return files.filter((file) => path.dirname(file) !== __dirname);
}

function watchRunner() {
  const record = begin();
  const has = (pattern) => process.execArgv.some((flag) => pattern.test(flag));
  const hasThresholds = has(/^--test-coverage-(lines|branches|functions)/);
  const sharesProcess = has(/test-isolation/);
  if (sharesProcess) leaveChildrenAlone();
  if (record.canSelect(preloadedFiles(), { hasThresholds })) process.env[SELECTING] = "1";
  record.selected &&= !sharesProcess;
  const open = [];
  listen((event, data) => {
    if (event === "test:start") open.splice(data.nesting, open.length, data.name);
    if (event === "test:pass" || event === "test:fail") addResult(record, open.slice(0, data.nesting), data);
    if (event !== "test:diagnostic") return;
    const [name] = COMPLAINTS.find(([, pattern]) => pattern.test(data.message)) ?? [];
    if (name) record.fault(undefined, [name], data.message);
    if (data.message.startsWith("duration_ms") && !data.file) record.finished = true;
  });
}

function addResult(record, parents, { name, file, skip, todo, details }) {
  const { error, type } = details ?? {};
  const isWholeFile = parents.length === 0 && path.resolve(name) === file;
  const isExcused = (skip ?? todo ?? false) !== false;
  if (!isWholeFile && type !== "suite") {
    record.test(file, [...parents, name], isExcused ? "skipped" : error ? "failed" : "passed");
  } else if (error && !isExcused && error.failureType !== "subtestsFailed") {
    record.fault(file, isWholeFile ? ["(file)"] : [...parents, name, "(suite)"], error.cause ?? error);
  }
}

function watchFile() {
  const file = process.argv[1];
  const isSelecting = process.env[SELECTING];
  delete process.env[SELECTING];
  leaveChildrenAlone();
  const record = Object.assign(new Record(), { finished: true });
  if (isSelecting && !record.selects(file)) {
    record.save();
    process.exit(0);
  }
  // The runner takes a file that exits early for one that has no more tests.
  wrap(process, "exit", (exit, ...given) => {
    if (!isCalledByRunner()) {
      record.cutShort.push(file);
      if (Number(given[0] ?? 0) !== 0) record.fault(file, ["(exit)"], `process.exit(${given[0]})`);
      record.save();
    }
    exit(...given);
  });
  // Nor does it tell how a file's process ended, once a test in that file has failed.
  wrap(process, "emit", (emit, event, ...rest) => {
    if (event !== "exit") return emit(event, ...rest);
    const blame = (cause) => {
      record.fault(file, ["(exit)"], cause);
      record.save();
    };
    try {
      return emit(event, ...rest);
    } catch (error) {
      blame(error);
      throw error;
    } finally {
      if (Number(process.exitCode) > 1) blame("its process set an exit code of its own");
    }
  });
}

function isCalledByRunner() {
  const callers = new Error().stack.split("\n").slice(1);
  return (callers.find((line) => !line.includes(__dirname)) ?? "").includes("node:internal/test_runner");
}

/** A file of node:test that is run by itself is judged by its exit code, which an early exit makes worthless. */
function noteEarlyExit() {
  if (!isCalledByRunner()) new Record().save();
}

module.exports = { noteEarlyExit, watchFile, watchRunner };
