import { cacheDirFrom } from "../../cache.js";
import { messageOf, VeredictoError } from "../../errors.js";
import type { HookAction } from "../../generated/stateless.js";
import { startTimer } from "../../timers.js";
import { type Agent, DIALECTS, HOOK_TIMEOUT_SECONDS, momentOf } from "../hooks/dialects.js";
import { type Event, parseEvent } from "../hooks/event.js";
import { Hook } from "../hooks/hook.js";
import type { FlagsOf } from "./commands.js";

/** Shorter than the agent's own limit, at which it would end the hook without a word. */
const DEFAULT_TIMEOUT_MS = (HOOK_TIMEOUT_SECONDS - 20) * 1000;

/** Exits 0 whatever the verdict: agents take other codes for a broken hook, or replace the tool's result. */
export async function run(flags: FlagsOf<"hook">, agent: Agent): Promise<number> {
  const timeoutMs = flags.timeout ?? DEFAULT_TIMEOUT_MS;
  const deadline = new AbortController();
  const late = new VeredictoError("timeout", `the hook reached its timeout of ${timeoutMs} ms: raise --timeout`);
  const timer = startTimer(timeoutMs, () => deadline.abort(late));
  try {
    const event = parseEvent(await readInput(deadline.signal));
    say(agent, event, await answer(event, flags, deadline.signal));
    return 0;
  } finally {
    clearTimeout(timer);
  }
}

function readInput(signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    signal.addEventListener("abort", () => {
      reject(new VeredictoError("timeout", "standard input did not end before the hook's timeout"));
    });
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", () => resolve(Buffer.concat(chunks).toString()))
      .on("error", reject);
  });
}

async function answer(event: Event, flags: FlagsOf<"hook">, signal: AbortSignal): Promise<HookAction> {
  const options = {
    named: flags.project ?? [],
    workspace: flags.workspace ?? false,
    daemon: {
      typescript: flags.typescript,
      checker: flags.checker,
      cacheDir: cacheDirFrom(flags),
      maxMemory: flags["max-memory"],
    },
    forbidSuppressions: flags["forbid-suppressions"] ?? false,
    maxBlocks: flags["max-blocks"] ?? 3,
    signal,
  };
  try {
    return await new Hook(event, options).answer();
  } catch (error) {
    // Even Rust may be out of reach here, and silence would read as a pass.
    const action = momentOf(event.hook_event_name) === "edit" ? "advise" : "tell";
    return { action, text: `veredicto could not check the types: ${messageOf(error)}` };
  }
}

function say(agent: Agent, event: Event, reply: HookAction): void {
  if (reply.action === "silence") return;
  // Not every agent has a field for the user.
  if (reply.action === "tell") console.error(reply.text);
  console.log(JSON.stringify(DIALECTS[agent][reply.action](reply.text, String(event.hook_event_name))));
}
