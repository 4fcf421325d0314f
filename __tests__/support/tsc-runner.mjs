// Runs the command line of TypeScript 5 or 6 once for each message. Only its compiled code outlives a run.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

process.on("message", ({ compiler, cwd, args }) => {
  const ts = require(compiler);
  let stdout = "";
  const system = { ...ts.sys, getCurrentDirectory: () => cwd, write: (text) => (stdout += text), exit() {} };
  try {
    process.chdir(cwd);
    ts.executeCommandLine(system, () => {}, args);
    process.send({ stdout });
  } catch (error) {
    process.send({ crash: String(error) });
  }
});
