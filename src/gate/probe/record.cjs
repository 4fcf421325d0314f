// What one runner did, written where `test_run.rs` reads it. `mod.rs` writes the settings.
const fs = require("node:fs");
const path = require("node:path");

const settings = require("./settings.json");
const unreached = new Set(settings.unreached ?? []);
const slashed = (file) => file.replaceAll("\\", "/");
const firstLine = (error) =>
  String(error?.message ?? error ?? "")
    .trim()
    .split("\n")[0];

class Record {
  finished = false;
  exitCode = null;
  tests = [];
  faults = [];
  setUp = [];
  selected = false;
  unselected = [];
  cutShort = [];
  #file = path.join(__dirname, "runs", `${Date.now()}-${process.pid}-${process.hrtime.bigint()}.json`);

  test(file, titles, outcome, project = "") {
    this.tests.push({ file: file ?? process.cwd(), titles: titles.map(String), outcome, project });
  }

  /** A failure that is no test's. */
  fault(file, titles, error) {
    this.faults.push({ file: file ?? process.cwd(), titles: titles.map(String), message: firstLine(error) });
  }

  /** Notes the files that the runner loads for all tests, and tells whether a part of the tests is enough. */
  canSelect(setUp, { hasThresholds }) {
    const own = setUp
      .map(slashed)
      .filter((file) => !file.includes("/node_modules/") && !file.startsWith(slashed(__dirname)));
    this.setUp.push(...own);
    // A part of the tests would miss a threshold that all of them meet.
    const measuresCoverage = hasThresholds || process.env.NODE_V8_COVERAGE || process.env.NYC_CONFIG;
    const can = Boolean(settings.unreached) && !measuresCoverage && own.every((file) => unreached.has(file));
    this.selected ||= can;
    return can;
  }

  /** Whether the change may reach this test file. */
  selects(file) {
    if (!unreached.has(slashed(file))) return true;
    this.unselected.push(file);
    return false;
  }

  save() {
    fs.writeFileSync(this.#file, JSON.stringify(this, wellFormed));
  }
}

/** A title may hold half a surrogate pair, which Rust cannot read. */
const wellFormed = (_key, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);

/** Starts the record of this process. It is saved at once, so that a runner that is killed shows as unfinished. */
function begin() {
  const record = new Record();
  record.save();
  const conclude = (code) => {
    record.exitCode = Number(code ?? 0);
    record.save();
    const hasFailures = record.faults.length > 0 || record.tests.some(({ outcome }) => outcome === "failed");
    // The record tells of these failures. So the script's later steps can run, and its exit code tells of those.
    return settings.runsPastFailures && record.finished && hasFailures ? 0 : code;
  };
  const { emit, reallyExit } = process;
  let code;
  const finalCode = (given) => {
    if (record.exitCode === null) code = conclude(given);
    return code;
  };
  // Runners set their code in listeners of `exit`, or call `process.exit` there, so no listener would come last.
  process.emit = function (event, ...rest) {
    const isStray = event === "uncaughtExceptionMonitor" || event === "unhandledRejection";
    if (isStray && record.finished) record.fault(undefined, ["(unhandled error)"], rest[0]);
    const result = emit.call(this, event, ...rest);
    if (event === "exit") process.exitCode = finalCode(process.exitCode ?? rest[0]);
    return result;
  };
  process.reallyExit = (given) => reallyExit.call(process, finalCode(given));
  return record;
}

/** Keeps the probe out of what this process starts: the runner's workers, and any runner that a test starts. */
function leaveChildrenAlone() {
  const options = (process.env.NODE_OPTIONS ?? "").replaceAll(settings.nodeOption, "").trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  process.env.PATH = folders.filter((folder) => folder !== settings.bin).join(path.delimiter);
}

/** The real paths of the files that a runner's resolved config names, at any depth. */
function filesNamedIn(config, seen = new Set()) {
  if (typeof config === "string") {
    const isFile = path.isAbsolute(config) && fs.existsSync(config) && fs.statSync(config).isFile();
    return isFile ? [fs.realpathSync(config)] : [];
  }
  const isData = Array.isArray(config) || (config && [Object.prototype, null].includes(Object.getPrototypeOf(config)));
  if (!isData || seen.has(config)) return [];
  seen.add(config);
  return Object.values(config).flatMap((value) => filesNamedIn(value, seen));
}

/** The file that a flag such as `--require` names. One that cannot be found stands for itself, and is a doubt. */
function resolveFromHere(specifier) {
  if (specifier.startsWith("file:")) return require("node:url").fileURLToPath(specifier);
  try {
    return fs.existsSync(specifier) ? fs.realpathSync(specifier) : require.resolve(specifier, { paths: ["."] });
  } catch {
    return path.resolve(specifier);
  }
}

/** Puts `wrapper(original, ...arguments)` in the place of a method. */
function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...given) {
    return wrapper.call(this, original.bind(this), ...given);
  };
}

module.exports = { Record, begin, filesNamedIn, firstLine, leaveChildrenAlone, resolveFromHere, settings, wrap };
