// Loaded into every Node process of a test script. It does nothing until that process turns out to be a test runner.
const fs = require("node:fs");

function mainScript() {
  try {
    return fs.realpathSync(process.argv[1]).replaceAll("\\", "/");
  } catch {
    return ""; // `node -e`, or a pattern of `node --test`.
  }
}

function attach() {
  if (process.env.NODE_TEST_CONTEXT) return require("./node.cjs").watchFile();
  if (process.execArgv.includes("--test")) return require("./node.cjs").watchRunner();
  const main = mainScript();
  const vitest = /^(.*)\/vitest\.mjs$/.exec(main);
  if (vitest) return require("./vitest.cjs").watch(vitest[1]);
  const mocha = /^(.*\/mocha)\/(bin|lib\/cli)\/[^/]+$/.exec(main);
  if (mocha) return require("./mocha.cjs").watch(mocha[1]);
  // Yarn puts a `node` of its own first on the PATH, which starts this path.
  const ourNode = `${__dirname}/bin/node`;
  if (/\/yarn[^/]*$/.test(main) && fs.existsSync(ourNode)) process.execPath = ourNode;
  const { exit } = process;
  process.exit = (...given) => {
    if (process.moduleLoadList.includes("NativeModule test")) require("./node.cjs").noteEarlyExit();
    exit.apply(process, given);
  };
  // Other programs start Jest too, as react-scripts does.
  require("./jest.cjs").watch();
}

if (require("node:worker_threads").isMainThread) attach();
