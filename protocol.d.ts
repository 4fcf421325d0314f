// Generated from src/protocol by `npm run generate`.

/**
 * What `apply` did. A file that already had its new text is in neither list.
 */
export type ApplyResult = { id: string, written: Array<string>, deleted: Array<string>, warnings: Array<Warning>, };

export type BaselineInfo = { errorCount: number,
/**
 * Equal for equal sources and options.
 */
id: string,
/**
 * The files that have changed on disk since.
 */
changedFiles: number, };

/**
 * One proposed change. `files`, `patch` and `edits` apply in that order, and at least one is present.
 */
export type Candidate = {
/**
 * Non-empty, and unique in its request.
 */
id: string,
/**
 * Path to whole text, or to `null` for a deletion. `{}` judges the disk as it is.
 */
files?: Record<string, string | null>,
/**
 * A unified diff, a `*** Begin Patch` block, or SEARCH/REPLACE blocks.
 */
patch?: string, edits?: Array<Edit>,
/**
 * The folder that relative paths start from. Default: the folder of the tsconfig.
 */
root?: string,
/**
 * The id of an earlier candidate of the request or stream. This one applies on top of it.
 */
parent?: string, };

export type CandidateResult = { id: string,
/**
 * `fail` for a new error, an `error`, a forbidden suppression, or a gap where coverage is required.
 */
verdict: Verdict,
/**
 * `full` exactly when `gaps` is empty.
 */
coverage: CoverageLevel, gaps: Array<Gap>, summary: Summary,
/**
 * Syntax errors first.
 */
newDiagnostics: Array<Diagnostic>,
/**
 * At their places in the baseline.
 */
fixedDiagnostics: Array<Diagnostic>,
/**
 * Old errors that remain, in other words.
 */
changedDiagnostics: Array<ChangedDiagnostic>,
/**
 * Those added since the baseline.
 */
suppressions: Array<Suppression>,
/**
 * Written by the candidate and read by no project: a mistyped path, a `.vue` file.
 */
uncheckedFiles: Array<string>, warnings: Array<Warning>,
/**
 * Best first. Empty unless asked for.
 */
fixes: Array<RepairAction>,
/**
 * `null` unless asked for.
 */
impact: Impact | null, repaired?: Repaired, explanation?: Explanation,
/**
 * The texts that the candidate and its parents produce, by absolute path, where they were asked for.
 */
files?: Record<string, string | null>,
/**
 * The check stopped at its first new errors: there may be more, and none is listed as fixed.
 */
stoppedEarly?: boolean,
/**
 * Why the candidate could not be judged.
 */
error?: Failure, };

export type Category = "error" | "warning" | "suggestion" | "message";

export type ChangedDiagnostic = { before: Diagnostic, after: Diagnostic, };

export type ChangedExport = { file: string, name: string, kind: ExportChange, before: string | null, after: string | null,
/**
 * For a removed export: its former users.
 */
references: Array<SymbolSpan>, };

/**
 * The body of `POST /v1/check`.
 */
export type CheckRequest = { candidates: Array<Candidate>,
/**
 * Offer re-checked fixes for the new errors.
 */
fixes?: boolean,
/**
 * Apply high-confidence fixes until none is left, and return the files.
 */
repair?: boolean,
/**
 * Report changed exports, the declarations that the change reaches, and their tests.
 */
impact?: boolean,
/**
 * Say why each file was re-checked.
 */
explain?: boolean,
/**
 * Re-check every file.
 */
full?: boolean,
/**
 * Return the texts that each candidate produces.
 */
withFiles?: boolean,
/**
 * Stop each check at its first new error.
 */
failFast?: boolean,
/**
 * `false` judges one candidate at a time.
 */
parallel?: boolean,
/**
 * The most workers that this request may use.
 */
workers?: number,
/**
 * Fail a candidate that adds a suppression.
 */
forbidSuppressions?: boolean,
/**
 * Fail a candidate that has a gap.
 */
requireCoverage?: boolean,
/**
 * Take the disk as the new baseline first.
 */
refresh?: boolean,
/**
 * Judge this request against a git commit.
 */
base?: string,
/**
 * Check that commit under the working tree's strictness options, such as `strict`.
 */
sameOptions?: boolean,
/**
 * Judge this request against the baseline that was saved in this file.
 */
baseline?: string,
/**
 * Save the request's baseline in this file. `candidates` may then be empty.
 */
saveBaseline?: string,
/**
 * The time allowed for one candidate.
 */
timeoutMs?: number, };

export type CheckResponse = { protocolVersion: 1,
/**
 * The tsconfig that was opened, or the top folder of a workspace.
 */
project: string,
/**
 * In a workspace: the config of each project, loaded or not.
 */
projects?: Array<string>, checker: CheckerInfo, baseline: BaselineInfo,
/**
 * In request order.
 */
results: Array<CandidateResult>, };

/**
 * The checker that judged. Of several, the one for the workspace's top.
 */
export type CheckerInfo = {
/**
 * `typescript`, `vue-tsc`, `svelte-check`, `ty`, `pyright` or `mypy`.
 */
name: string, version: string, path: string,
/**
 * Under vue-tsc, the version of the TypeScript that it runs on.
 */
typescript?: string, };

export type Confidence = "high" | "medium" | "low";

export type CoverageLevel = "full" | "partial";

export type Diagnostic = {
/**
 * Such as `TS2322`.
 */
code: string, category: Category,
/**
 * An absolute, real path, or `(project)`.
 */
file: string, position: Position | null, length: number,
/**
 * The whole chain, flattened.
 */
message: string, related?: Array<Diagnostic>,
/**
 * The text of its line, where code frames were asked for.
 */
sourceLine?: string,
/**
 * Just after its last character, where ends were asked for.
 */
end?: Position, };

/**
 * Replaces `oldText` with `newText`, or writes `content` as the whole file.
 */
export type Edit = { file: string,
/**
 * Must occur exactly once, unless `replaceAll` is set.
 */
oldText?: string, newText?: string, replaceAll?: boolean, content?: string, };

/**
 * Why the check covered what it did.
 */
export type Explanation = {
/**
 * The projects in which every file was re-checked.
 */
widened: Array<Reason>, files: Array<Reason>,
/**
 * In a workspace: each tsconfig, with whether it is a project and is loaded, or why it was left out.
 */
configs?: Array<Reason>, };

export type ExportChange = "added" | "removed" | "typeChanged";

export type Failure = { code: FailureCode, message: string, };

export type FailureCode = "patch_failed" | "invalid_path" | "no_inputs" | "timeout" | "checker_crashed" | "too_large" | "parent_failed";

/**
 * A change that could matter to a checker, and was not checked.
 */
export type Gap = {
/**
 * The changed file.
 */
file: string, reason: GapReason,
/**
 * What was not checked, and what would mend that.
 */
message: string, };

export type GapReason = "no_project" | "unsupported_language" | "not_applied" | "unreadable" | "config_broken" | "dependencies_changed" | "stale_output";

export type GateCheck = { name: GateName, command: string | null, status: GateStatus, exitCode: number | null, durationMs: number,
/**
 * The tail of stdout and stderr together.
 */
output: string, skippedReason?: string,
/**
 * Why a gate that passed proves nothing.
 */
degradedReason?: string, timedOut?: boolean, };

export type GateName = "typecheck" | "test";

export type GateStatus = "pass" | "fail" | "skipped";

export type Impact = { touchedFiles: Array<string>, changedExports: Array<ChangedExport>,
/**
 * Whatever uses changed code, transitively.
 */
reachedDeclarations: Array<ReachedDeclaration>, affectedTests: Array<string>, };

/**
 * Both count from 1. Columns count UTF-16 units, without a byte order mark.
 */
export type Position = { line: number, col: number, };

export type ReachedDeclaration = {
/**
 * 0 for an edited declaration, 1 for its users, and so on.
 */
distance: number, file: string, position: Position | null, name: string, length: number, };

export type Reason = { file: string, reason: string, };

export type RepairAction = { forCode: string, file: string, fixName: string, description: string,
/**
 * Against the candidate's text.
 */
edits: Array<RepairEdit>,
/**
 * Applied and re-checked: its error is gone and none appears.
 */
verified: boolean, confidence: Confidence,
/**
 * `sha256(<file>) = <hex>` for each edited file, or `absent(<file>)` for one that it creates.
 */
preconditions: Array<string>, };

export type RepairEdit = { file: string,
/**
 * `null` where the edit creates the file.
 */
position: Position | null, offset: number, length: number, newText: string, };

export type Repaired = { verdict: Verdict,
/**
 * The candidate's files after the fixes, by absolute path.
 */
files: Record<string, string | null>,
/**
 * In order; each is against the text that the ones before it left.
 */
applied: Array<RepairAction>, };

/**
 * `baseline.errorCount + newErrors - fixedErrors - hiddenErrors = totalErrors`.
 */
export type Summary = { newErrors: number, fixedErrors: number,
/**
 * Old errors that are gone without having been repaired.
 */
hiddenErrors: number, totalErrors: number,
/**
 * The project's source files that were re-checked.
 */
checkedFiles: number, checkedMs: number, };

export type Suppression = { kind: SuppressionKind, file: string, position: Position | null, };

export type SuppressionKind = "ts-nocheck" | "ts-ignore" | "ts-expect-error" | "any-cast" | "unsafe-cast" | "any-annotation" | "non-null" | "module-shim" | "config-loosened" | "file-excluded" | "type-ignore" | "no-type-check" | "vue-ignore" | "vue-expect-error" | "vue-skip";

export type SymbolSpan = { file: string, position: Position | null, name: string, length: number, };

export type TestDelta = { newFailures: Array<TestId>, fixed: Array<TestId>, alreadyFailing: Array<TestId>,
/**
 * Ran before, and is now gone or skipped.
 */
removed: Array<TestId>, passed: Array<TestId>,
/**
 * Failed with the candidate, but not in both runs, or also in a second run without it.
 */
flaky: Array<TestId>,
/**
 * The names of `mustPass` that did not run and pass.
 */
unmet: Array<string>, };

export type TestId = { file: string, name: string, };

export type Verdict = "pass" | "fail";

export type VerifiedCandidate = { id: string,
/**
 * False where the tests cannot run even without the candidate, or the machinery failed. `ok` is then false.
 */
judged: boolean, check: CandidateResult,
/**
 * The test files, snapshots, runner configs and package.json scripts that the candidate changes.
 */
testsModified: Array<string>,
/**
 * Where a known runner has reported, or `mustPass` is given. Without `testBaseline`, every failure is new.
 */
tests?: TestDelta,
/**
 * At least one gate ran, and none that ran failed.
 */
ok: boolean,
/**
 * The tests finished, at least one passed, and nothing that passed without the change went unproven.
 */
behaviorVerified: boolean,
/**
 * A gate was skipped, ran on nothing, or left something out.
 */
degraded: boolean, checks: Array<GateCheck>,
/**
 * One quotable line: what was verified and what was not.
 */
summary: string, };

export type VerifyReport = {
/**
 * At least one gate ran, and none that ran failed.
 */
ok: boolean,
/**
 * The tests finished, at least one passed, and nothing that passed without the change went unproven.
 */
behaviorVerified: boolean,
/**
 * A gate was skipped, ran on nothing, or left something out.
 */
degraded: boolean, checks: Array<GateCheck>,
/**
 * One quotable line: what was verified and what was not.
 */
summary: string, };

export type VerifyResponse = { protocolVersion: 1, results: Array<VerifiedCandidate>, };

export type Warning = { code: string, message: string, };
