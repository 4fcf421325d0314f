import { cacheDirFrom } from "../../cache.js";
import { ownVersion } from "../../folders.js";
import { platform } from "../../platform.js";
import { counted } from "../counted.js";
import { examineAgents } from "../doctor/agents.js";
import type { Finding } from "../doctor/finding.js";
import { examineMachine } from "../doctor/machine.js";
import { examineProjects } from "../doctor/projects.js";
import type { FlagsOf } from "./commands.js";
import { projectsMeant } from "./daemon.js";

const HEADINGS = { projects: "Projects", unchecked: "Not checked", agents: "Agents", machine: "This machine" };

export async function run(flags: FlagsOf<"doctor">): Promise<number> {
  const { project, workspace, checker, typescript, timeout: timeoutMs } = flags;
  const options = {
    workspace,
    checker,
    typescript,
    timeoutMs,
    cacheDir: cacheDirFrom(flags),
    maxMemory: flags["max-memory"],
  };
  if (!flags.json) console.log(`veredicto ${ownVersion()}, Node ${process.versions.node}, ${platform()}`);
  const topics = {
    ...(await examineProjects(project, options)),
    agents: examineAgents(process.cwd()),
    machine: await examineMachine(process.cwd(), projectsMeant({ project })),
  };
  const faults = Object.values(topics)
    .flat()
    .filter(({ level }) => level === "fault").length;
  if (flags.json) {
    console.log(JSON.stringify({ version: ownVersion(), faults, ...topics }, null, 2));
  } else {
    for (const [topic, findings] of Object.entries(topics))
      if (findings.length > 0)
        console.log(["", HEADINGS[topic as keyof typeof topics], ...findings.map(row)].join("\n"));
    console.log(`\n${faults === 0 ? "no faults" : counted(faults, "fault")}`);
  }
  return faults === 0 ? 0 : 2;
}

/** A file's name must not start a line of its own, or reach the terminal as a command. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

function row(finding: Finding): string {
  const next = finding.level !== "ok" && finding.next ? `\n         next: ${oneLine(finding.next)}` : "";
  return `  ${finding.level.padEnd(5)}  ${oneLine(finding.message)}${next}`;
}
