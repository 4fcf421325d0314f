// Mocha. Its files share one process and may hold hooks for each other, so all of them always run.
const fs = require("node:fs");
const { begin, leaveChildrenAlone, resolveFromHere, settings, wrap } = require("./record.cjs");

function watch(folder) {
  const Mocha = require(["mocha.cjs", "mocha.js"].map((name) => `${folder}/lib/${name}`).find(fs.existsSync));
  // Not at once: given flags for Node, this process only starts another.
  let record;
  const start = () => {
    record ??= begin();
    leaveChildrenAlone();
  };
  wrap(Mocha.prototype, "loadFilesAsync", (load, ...given) => {
    start();
    return load(...given);
  });
  wrap(Mocha.prototype, "runGlobalTeardown", (tearDown, ...given) =>
    tearDown(...given).catch((error) => {
      record.fault(undefined, ["(teardown)"], error);
      throw error;
    }),
  );
  wrap(Mocha.prototype, "run", function (run, done) {
    start();
    record.setUp = [this.options.require ?? [], this.options.file ?? []].flat().map(resolveFromHere);
    if (settings.runsPastFailures) this.options.bail = false;
    const runner = run((failures) => {
      record.finished = true;
      done?.(failures);
    });
    listen(runner, record);
    return runner;
  });
  // A suite can ask for bail by itself.
  if (settings.runsPastFailures) Object.defineProperty(Mocha.Suite.prototype, "_bail", { get: () => false, set() {} });
}

function listen(runner, record) {
  const passed = new Map();
  runner.on("pass", (test) => {
    record.test(test.file, test.titlePath(), "passed");
    passed.set(test, record.tests.at(-1));
  });
  runner.on("pending", (test) => record.test(test.file, test.titlePath(), "skipped"));
  runner.on("fail", (failed, error) => {
    // A test can fail after it has passed, as by calling `done` twice.
    if (passed.has(failed)) passed.get(failed).outcome = "failed";
    else if (failed.type === "test") record.test(failed.file, failed.titlePath(), "failed");
    else record.fault(failed.file, failed.titlePath(), error);
  });
}

module.exports = { watch };
