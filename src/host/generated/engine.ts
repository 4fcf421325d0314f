// Generated from the Rust types by `npm run generate`.

import type { BaselineInfo, Candidate, CandidateResult, Category, Diagnostic, Gap, Reason, Warning } from "../../../protocol.js";

/**
 * What one process has checked, for another to take over. Only the engine looks inside.
 */
export type Answers = { readonly about: string };

/**
 * What the checker is asked about a name.
 */
export type Asked = "type" | "result";

export type AtCommit = { reference: string,
/**
 * Check it under the options of the disk.
 */
sameOptions: boolean, };

export type Begin = {
/**
 * What to open. The language knows its form.
 */
target: object,
/**
 * What the loaded projects of a workspace may take, in MiB.
 */
maxMemory: number | null, share: Share | null, cache: CacheSettings | null,
/**
 * They count in place of each project's own.
 */
compilerOptions?: object, };

export type Blame = {
/**
 * Of the disk, with source lines.
 */
result: CandidateResult, trail: string, };

export type Blamed = {
/**
 * An `Account` as JSON. The host only carries it.
 */
account: string, trail: string, };

export type CacheSettings = { dir: string,
/**
 * The files of the checker and of its adapter, whose texts tell it from any other.
 */
checkerFiles: Array<string>,
/**
 * How many processes divide this session's wide checks.
 */
workers: number, };

export type CheckFiles = { view: ViewId, files: Array<string>,
/**
 * The passes to run besides the syntactic and the semantic one.
 */
declarations: boolean, globals: boolean, lanes: Lanes, };

/**
 * A stretch of the component that the generated code repeats, in UTF-16 units.
 */
export type Copied = { original: number, generated: number, length: number, };

export type DeclaredAt = { file: string,
/**
 * Tells two declarations of one text apart.
 */
place: number, };

export type Derivation = { parent: ViewId, notice: Notice, };

export type Description = { "kind": "intrinsic", name: string, id: number, } | { "kind": "literal", flags: number, value: string, isFresh: boolean, } | { "kind": "union", members: Array<number>, } | { "kind": "composite", form: string, parts: Array<number>, } | { "kind": "named", form: string, symbol: NamedSymbol, arguments: Array<number>, } | { "kind": "parameter", label: string, } | { "kind": "property", key: string, flags: string, isMapped: boolean, hasSetter: boolean, value: number, } | { "kind": "signature", form: string, parts: Array<number>, result: number, } | { "kind": "other", flags: number, };

export type DiskState = {
/**
 * Equal for equal sources, in any session. That of a workspace leaves generated files out.
 */
id: string,
/**
 * Within one session, this differs after a change to any file that was read.
 */
changesSeen: number, };

export type FixRequest = { config: string,
/**
 * Equal for requests about the same snapshot.
 */
snapshot: number, file: string, code: number, start: Utf16Offset, length: number, };

export type Follow = {
/**
 * `null` for a task that an earlier release began.
 */
trail: string | null,
/**
 * Those of the task's other projects and worktrees, whose commits can arrive here.
 */
otherTrails: Array<string>,
/**
 * Whose turn it has been since the last hook.
 */
turn: Turn, };

export type Followed = { trail: string,
/**
 * The session has another baseline now.
 */
moved: boolean, note: string | null, };

export type FoundCompiler = {
/**
 * Tells it from the others. One package can judge both with Vue and without.
 */
id: string, version: string,
/**
 * Warnings that each result of this compiler carries.
 */
notes: Array<Warning>, };

export type GenerateCode = { view: ViewId,
/**
 * Each with a text, which need not be the view's.
 */
components: Array<[string, string]>, };

/**
 * What Vue makes of a component.
 */
export type Generated = { text: string,
/**
 * With its dot.
 */
extension: string, copies: Array<Copied>, };

/**
 * How much garbage the native compiler may pile up between two collections.
 */
export type Heap = "tight" | "roomy";

export type ImportsOf = { file: string, specifiers: Array<string>,
/**
 * The file may import one specifier both as an ES module and as CommonJS.
 */
mixedModes: boolean, };

export type Inventory = { projects: Array<ProjectSummary>,
/**
 * The configs of a workspace that are no project.
 */
leftOut: Array<Reason>,
/**
 * The gap that a change to each of these files would be.
 */
gaps: Array<Gap>, warnings: Array<Warning>, };

export type Judge = { candidate: Candidate, options: object, sharing: Sharing, };

/**
 * Whether a checker may go back to files that come before those that it has checked.
 */
export type LaneOrder = "kept" | "free";

/**
 * How many checkers may divide the files among themselves.
 */
export type Lanes = { count: number, order: LaneOrder, };

/**
 * Loading is no candidate's doing, so whoever keeps the time is told of it.
 */
export type Loading = "begins" | "goesOn" | "ends";

export type NamedSymbol = {
/**
 * For a member of an enum, that of the enum.
 */
name: string, qualifiedName: string, declarations: Array<DeclaredAt>, };

export type NamesInFile = { view: ViewId, file: string,
/**
 * Where each starts.
 */
names: Array<Utf16Offset>, };

/**
 * The files that differ from the parent view's, under every name that the compiler may know them by.
 */
export type Notice = { edited: Array<string>, created: Array<string>, deleted: Array<string>,
/**
 * An import may differ, and with it the program's files. This only chooses between two ways to the same program.
 */
importsDiffer: boolean, };

export type OpenView = { view: ViewId, config: string,
/**
 * Without one, the compiler reads everything again.
 */
from: Derivation | null,
/**
 * Views that will not be asked again.
 */
released: Array<ViewId>,
/**
 * It differs from the last one only once all views are forgotten, since the compiler starts again for it.
 */
heap: Heap, };

export type Outcome = { "result": CandidateResult } | { "wide": Array<Shipment> } | { "part": Answers };

export type PrintFiles = { view: ViewId, files: Array<string>, by: PrintedBy, };

export type Printed = { source: string,
/**
 * Where a build would write it.
 */
output: string, text: string, };

/**
 * Before 7, the members of a union or a mapped type are printed in the order in which the checker first met them.
 */
export type PrintedBy = "anyChecker" | "newChecker";

/**
 * One tsconfig, as the compiler understood it.
 */
export type ProjectListing = {
/**
 * The effective `compilerOptions`.
 */
options: object, roots: Array<string>,
/**
 * In program order, without the compiler's own libraries.
 */
files: Array<string>, libs: Array<string>, };

export type ProjectSummary = { config: string, files: number, errors: number, };

export type RawDiagnostic = { stage: Stage, code: number, category: Category, file: string | null, start: Utf16Offset, length: number, message: string, related: Array<RawDiagnostic>, };

export type RawFix = { name: string, description: string, changes: Array<TextChange>, };

export type Reach = {
/**
 * Those that may be tests.
 */
reached: Array<string>, unreached: Array<string>, };

export type ReachOf = { candidate: Candidate,
/**
 * The folder whose tests are meant.
 */
cwd: string, };

export type ResolveRequest = { view: ViewId, imports: Array<ImportsOf>, };

/**
 * The folders that a candidate's paths start from, and stay within.
 */
export type Roots = {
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
workspace: string, };

export type SavedFile = { file: string, text: string, };

/**
 * One of `count` parts of a plan.
 */
export type Share = { index: number, count: number, };

export type Sharing = "alone" | "crowded" | { "offer": number } | { "part": Shipment } | { "join": Array<Answers> };

/**
 * A share of a plan. Only the engine looks inside.
 */
export type Shipment = { readonly disk: string };

/**
 * The pass of a checker that finds an error, in the order in which they run.
 */
export type Stage = "syntax" | "project" | "global" | "semantic" | "declaration";

export type Started = { trail: string,
/**
 * What the agent must know about this baseline.
 */
note: string | null, };

export type Suggestions = { fixes: Array<RawFix>,
/**
 * What a provider threw.
 */
failure: string | null, };

export type Sync = {
/**
 * The checker's process has died since it was last asked.
 */
checkerWasLost: boolean, };

export type TaskStart = "now" | { "marked": string } | { "missed": {
/**
 * When the task's first hook ran, wherever that was, in seconds since 1970.
 */
beganAt: number, } } | { "damaged": { trail: string | null, } };

export type TextChange = { file: string, start: Utf16Offset, length: number, newText: string, };

/**
 * Who has been at work.
 */
export type Turn = "agent" | "person";

export type TypeQuestion = { file: string,
/**
 * Where a declaration's name starts, or the `export` of `export default value`.
 */
at: Utf16Offset, asked: Asked,
/**
 * A type with more parts than this is not described.
 */
mostParts: number, };

export type TypeQuestions = { view: ViewId, questions: Array<TypeQuestion>, };

/**
 * Each part comes before what holds it, and the type that was asked for is last. Empty where the name has no symbol.
 */
export type TypeTable = Array<Description>;

/**
 * An offset in UTF-16 units. Plain `usize` offsets in this crate are bytes.
 */
export type Utf16Offset = number;

export type ViewId = number;

export interface CheckerCall {
  open(argument: OpenView): null;
  listing(argument: ViewId): ProjectListing;
  /** For each specifier of each file, the files that the compiler resolved it to. */
  resolve(argument: ResolveRequest): Array<Array<Array<string>>>;
  /** The diagnostics of the files and of the project itself, from checkers that have done nothing else. */
  check(argument: CheckFiles): Array<RawDiagnostic>;
  /** The declaration output of those files for which the compiler can write it without an error. */
  declarations(argument: PrintFiles): Array<Printed>;
  /** The code that Vue generates from each component, under the view's options. */
  generate(argument: GenerateCode): Array<Generated>;
  /** These questions will follow. A compiler that can work them out meanwhile begins to. */
  expectTypes(argument: TypeQuestions): null;
  /** One table for each question. */
  types(argument: TypeQuestions): Array<TypeTable>;
  /** The type of each name, printed in full. That tells less than `Types`, and takes far fewer requests. */
  printTypes(argument: NamesInFile): Array<string>;
  /** Drops the types that the view's checker holds. */
  freeChecker(argument: ViewId): null;
  /** Does now what the first view that derives from this one would have to wait for. */
  warmUp(argument: ViewId): null;
  /** A view with other files or imports is about to derive from this one, whose own files are on show for once. */
  expectRebuild(argument: ViewId): null;
  /** TypeScript's own code fixes for one error. They need no view. */
  fixes(argument: FixRequest): Suggestions;
}

export interface EngineCall {
  /** Loads the project, and checks a share of its files. */
  begin(argument: Begin): Answers;
  /** Checks what these answers leave open, and takes the result as the baseline. */
  finish(argument: Array<Answers>): null;
  /** Catches up with the disk. */
  sync(argument: Sync): null;
  judge(argument: Judge): Outcome;
  /** `Sync` and `Judge` at once, if the disk has not changed. */
  judgeDuringSweep(argument: Judge): Outcome | null;
  /** Takes the disk as the baseline. */
  refresh(argument: null): null;
  /** Takes this git commit as the baseline. */
  useCommit(argument: AtCommit): null;
  /** Takes a baseline that may have been saved in another checkout. */
  useSaved(argument: SavedFile): null;
  /** The baseline, for any checkout of the project. */
  save(argument: null): string;
  /** Takes the baseline with this id, and says whether the session has it. */
  selectBaseline(argument: string): boolean;
  importBaseline(argument: string): null;
  diagnostics(argument: null): Array<Diagnostic>;
  /** The errors of the disk, for a session that starts on the same files. */
  answers(argument: null): Answers;
  info(argument: null): BaselineInfo;
  fileCount(argument: null): number;
  roots(argument: null): Roots;
  /** Those of these files that are in none of the session's projects. */
  foreign(argument: Array<string>): Array<string>;
  /** Loads every project, and tells what is checked and what is not. */
  inventory(argument: null): Inventory;
  diskState(argument: null): DiskState;
  /** Takes the first baseline of an agent's task. */
  startTask(argument: TaskStart): Started;
  /** Moves the baseline, which is a task's, over what the agent did not do. */
  followTask(argument: Follow): Followed;
  blame(argument: Blame): Blamed;
  reach(argument: ReachOf): Reach | null;
  /** In a workspace, the folders of the packages whose code a candidate can change. */
  reachedPackages(argument: Candidate): Array<string> | null;
  /** In a workspace, the config of each project. */
  projects(argument: null): Array<string> | null;
}

export interface ToolboxCall {
  locate(argument: string): FoundCompiler;
  announce(argument: Loading): null;
}
