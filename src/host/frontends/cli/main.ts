// The command. Each subcommand is loaded only when it runs, so that a hook starts fast.
import { codeOf, invalid, messageOf, VeredictoError } from "../../errors.js";
import { ownVersion } from "../../folders.js";
import { COMMANDS } from "./commands.js";
import { type Command, helpFor, parseFlags, suggestion, table } from "./flags.js";

const OVERVIEW = `veredicto judges patches against a warm TypeScript project.

usage: veredicto <command> [flags]

${table(Object.entries(COMMANDS).map(([name, { about }]) => [name, about]))}

Exit codes: 0 all pass, 2 any fails, 1 bad usage or a crash. See veredicto <command> --help.`;

async function main(words: string[]): Promise<number> {
  const [name = "", ...args] = words[0] === "help" ? [...words.slice(1), "--help"] : words;
  const command: Command | undefined = Object.hasOwn(COMMANDS, name)
    ? COMMANDS[name as keyof typeof COMMANDS]
    : undefined;
  const asks = (...flags: string[]): boolean => (command ? args : [name]).some((word) => flags.includes(word));
  if (asks("--version", "-v", "-V")) console.log(ownVersion());
  else if (asks("--help", "-h")) console.log(command ? helpFor(name, command) : OVERVIEW);
  else if (name === "") throw invalid(`no command was given.\n\n${OVERVIEW}`);
  else if (!command)
    throw invalid(
      `there is no command ${JSON.stringify(name)}.${suggestion(name, Object.keys(COMMANDS))} See veredicto --help.`,
    );
  else {
    const { values, choice } = parseFlags(name, command, args);
    return require(`./${name}.js`).run(values, choice);
  }
  return 0;
}

// A reader such as `head` that has had enough is no reason for a stack trace, and no proof of a pass.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") console.error(`veredicto: cannot write the output: ${error.message}`);
  process.exit(1);
});

// Should the work ever be dropped without an answer, that must not look like a pass.
process.exitCode = 1;
main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error) => {
    console.error(
      `veredicto: ${error instanceof VeredictoError || codeOf(error) ? messageOf(error) : (error?.stack ?? error)}`,
    );
    process.stdin.destroy();
  },
);
