// Generated from src/stateless.rs and src/policy by `npm run generate`.
import type { ApplyResult, Candidate, CandidateResult, CheckRequest, CheckResponse, Failure, VerifiedCandidate, VerifyReport, Warning } from "../../../protocol.js";

export const DEFAULT_MAX_FILE_BYTES = 10485760;

export type ApplyRequest = { candidate: Candidate, roots: {
/**
 * The folder of the project's configuration, or the top of a workspace.
 */
project: string,
/**
 * The package in which a workspace was opened unasked. Its caller may write paths as if it were opened alone.
 */
package: string | null, git: string | null,
/**
 * No candidate may touch anything outside it.
 */
workspace: string, }, maxFileBytes?: number, };

/**
 * A checker by its name, and the folder that it is chosen for.
 */
export type Assignment = { checker: string, folder: string, };

export type Call = { "findTarget": Opening } | { "locateExternal": Target } | { "parseRequest": string } | { "parseCandidates": string } | { "parseCandidate": { name: string, text: string, } } | { "candidateSchema": null } | { "candidateWarnings": { fields: Array<string>, editFields: Array<string>, } } | { "optionWarnings": { given: Array<string>, known: Array<string>, } } | { "failure": { id: string, baselineErrors: number, failure: Failure, } } | { "apply": ApplyRequest } | { "recover": Interruption } | { "markDisk": string } | { "decideHook": HookFacts } | { "compact": [CandidateResult, Style] } | { "pretty": [CandidateResult, Style] } | { "github": [CandidateResult, Style] } | { "sarif": [CheckResponse, Style] } | { "verifyReport": [VerifyReport, Style] } | { "verifiedCandidate": [VerifiedCandidate, Style] };

export type HookAction = { "action": "silence" } | { "action": "advise", "text": string } | { "action": "block", "text": string } | { "action": "tell", "text": string };

export type HookDecision = { reply: HookAction, memory: HookMemory, };

export type HookFacts = { moment: Moment, projects: Array<ProjectReport>, memory: HookMemory, memoryWasDamaged: boolean,
/**
 * For a subagent: the `seen` of its parent and its siblings.
 */
seenByOthers: Array<string>, maxBlocks: number, forbidSuppressions: boolean,
/**
 * Paths are shown from here.
 */
cwd: string, };

/**
 * What one hook of an agent or a subagent leaves for its next.
 */
export type HookMemory = {
/**
 * How often in a row the end of the turn was blocked.
 */
blocks: number,
/**
 * The gaps and the notes that need not be said again.
 */
knownGaps: Array<string>,
/**
 * The keys of the errors and suppressions at the last check.
 */
seen: Array<string>,
/**
 * Names the state of the files at that check.
 */
disk: string,
/**
 * For a subagent: the keys of what another agent of the task met first, and must fix.
 */
inherited: Array<string>, };

export type Interruption = { error: Thrown, stage: Stage,
/**
 * With the one that has just failed.
 */
tries: number, };

/**
 * A checker that was found for a folder.
 */
export type Located = { name: string,
/**
 * The folder in which it runs.
 */
root: string, program: Program, version: string, };

export type Moment = "start" | "prompt" | "retry" | "edit" | "stop";

export type Opening = {
/**
 * It takes the place of the settings.
 */
checker?: string,
/**
 * The commit that is the baseline, and so has the settings.
 */
base?: string,
/**
 * The program that runs a checker which is a script.
 */
node: string,
/**
 * The absolute paths that the caller gave, each of a config or a folder.
 */
projects: Array<string>,
/**
 * Where to look if there is none.
 */
cwd: string, workspace: Wish, };

export type Program = { path: string,
/**
 * The Node that runs it, if it is a script.
 */
node: string | null, };

export type ProjectReport = { "state": "started" } | { "state": "checked", check: TaskCheck, } | { "state": "lost", error: Thrown, } | { "state": "unopened", error: Thrown, };

export type Recovery = { "action": "retry" } | { "action": "fail", failure: Failure, } | { "action": "throw" };

/**
 * Each has the name of its `Call`.
 */
export type Reply = { "findTarget": Target } | { "locateExternal": Located | null } | { "parseRequest": { request: CheckRequest, warnings: Array<Warning>, } } | { "parseCandidates": { candidates: Array<Candidate>, warnings: Array<Warning>, } } | { "parseCandidate": Candidate } | { "candidateSchema": string } | { "candidateWarnings": Array<Warning> } | { "optionWarnings": Array<Warning> } | { "failure": CandidateResult } | { "apply": ApplyResult } | { "recover": Recovery } | { "markDisk": string | null } | { "decideHook": HookDecision } | { "compact": string } | { "pretty": string } | { "github": string } | { "sarif": string } | { "verifyReport": string } | { "verifiedCandidate": string };

/**
 * What the worker was doing.
 */
export type Stage = "preparing" | "judging";

/**
 * How the host asks for a `render::Style`.
 */
export type Style = {
/**
 * Paths are shown from here.
 */
base: string, colour?: boolean,
/**
 * A suppression fails its candidate.
 */
forbidSuppressions?: boolean, requireCoverage?: boolean, };

export type Target = {
/**
 * Without any, `project` is a folder, and `mainConfig` means nothing.
 */
hasTsconfigs: boolean,
/**
 * Where `typescript` or `vue-tsc` was chosen. The innermost folder around a tsconfig counts.
 */
compilers: Array<Assignment>, external: Array<Assignment>,
/**
 * The name that the caller gave, if any.
 */
checker: string | null, node: string,
/**
 * The tsconfig, or the top folder of a workspace.
 */
project: string, isWorkspace: boolean,
/**
 * The projects of a workspace, where the caller has named them.
 */
configs: Array<string>,
/**
 * The config whose compiler a response names.
 */
mainConfig: string,
/**
 * The folder of the nearest tsconfig, where the workspace around that was opened unasked.
 */
package: string | null,
/**
 * The folders whose tsconfigs another checker reads, and which so are no projects.
 */
replaced: Array<string>, };

export type TaskCheck = {
/**
 * An `Account` as JSON.
 */
account: string,
/**
 * Differs between two states of the files.
 */
disk: string,
/**
 * The edited files that none of the project's programs read, judged as a candidate. Only its gaps count.
 */
unreadResult: CandidateResult | null,
/**
 * The edited files that the project reads.
 */
read: Array<string>,
/**
 * About the baseline.
 */
note: string | null, };

/**
 * An error that the host caught.
 */
export type Thrown = {
/**
 * Absent for a bug.
 */
code?: string, message: string, };

export type Wish = "always" | "ifLarger" | "ifNoConfig";
