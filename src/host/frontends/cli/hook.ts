import fs from "node:fs";
import { invalid, messageOf } from "../../errors.js";
import { type Agent, DIALECTS, momentOf } from "../hooks/dialects.js";
import { type Event, Hook } from "../hooks/hook.js";
import type { FlagsOf } from "./commands.js";

async function readEvent(): Promise<Event> {
  let bytes: Buffer;
  try {
    // Setting up a stream takes longer than the read. It is needed only for a pipe that does not block.
    bytes = fs.readFileSync(0);
  } catch {
    bytes = await require("node:stream/consumers").buffer(process.stdin);
  }
  try {
    const event: unknown = JSON.parse(bytes.toString().replace(/^\uFEFF/, ""));
    if (typeof event === "object" && event !== null && "hook_event_name" in event) return event as Event;
    throw new Error("it has no `hook_event_name`");
  } catch (error) {
    throw invalid(`standard input must be the agent's hook event, as one JSON object: ${messageOf(error)}`);
  }
}

/** Exits 0 whatever the verdict: agents take other codes for a broken hook, or replace the tool's result. */
export async function run(flags: FlagsOf<"hook">, agent: Agent): Promise<number> {
  const [dialect, event] = [DIALECTS[agent], await readEvent()];
  const options = {
    project: flags.project,
    typescript: flags.typescript,
    forbidSuppressions: flags["forbid-suppressions"] ?? false,
    maxBlocks: flags["max-blocks"] ?? 3,
  };
  const reply = await (async () => new Hook(dialect, event, options).answer())().catch((error) => {
    const text = `veredicto could not check the types: ${messageOf(error)}`;
    return momentOf(event.hook_event_name) === "edit" ? dialect.advise(text) : dialect.tell(text);
  });
  if (reply) console.log(JSON.stringify(reply));
  return 0;
}
