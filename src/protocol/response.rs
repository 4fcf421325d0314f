//! What `check` answers.

use std::collections::BTreeMap;

use super::coverage::{CoverageLevel, Gap, GapReason};
use super::suppression::Suppression;
use crate::base::error::Error;
pub use crate::base::lines::Position;

/// The `file` of a diagnostic that has none.
pub const NO_FILE: &str = "(project)";

words! {
    #[serde(rename_all = "lowercase")]
    pub enum Verdict { Pass, Fail }

    #[serde(rename_all = "lowercase")]
    pub enum Category { Error, Warning, Suggestion, Message }

    #[serde(rename_all = "snake_case")]
    pub enum FailureCode { PatchFailed, InvalidPath, NoInputs, Timeout, CheckerCrashed, TooLarge, ParentFailed }

    #[serde(rename_all = "lowercase")]
    pub enum Confidence { High, Medium, Low }

    #[serde(rename_all = "camelCase")]
    pub enum ExportChange { Added, Removed, TypeChanged }
}

wire! {
    pub struct CheckResponse {
        #[ts(type = "1")]
        pub protocol_version: u32,
        /// The tsconfig that was opened, or the top folder of a workspace.
        pub project: String,
        /// In a workspace: the config of each project, loaded or not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub projects: Option<Vec<String>>,
        pub checker: CheckerInfo,
        pub baseline: BaselineInfo,
        /// In request order.
        pub results: Vec<CandidateResult>,
    }

    /// The checker that judged. Of several, the one for the workspace's top.
    pub struct CheckerInfo {
        /// `typescript`, `vue-tsc`, `svelte-check`, `ty`, `pyright` or `mypy`.
        pub name: String,
        pub version: String,
        pub path: String,
        /// Under vue-tsc, the version of the TypeScript that it runs on.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub typescript: Option<String>,
    }

    pub struct BaselineInfo {
        pub error_count: u32,
        /// Equal for equal sources and options.
        pub id: String,
        /// The files that have changed on disk since.
        pub changed_files: u32,
    }

    pub struct CandidateResult {
        pub id: String,
        /// `fail` for a new error, an `error`, a forbidden suppression, or a gap where coverage is required.
        pub verdict: Verdict,
        /// `full` exactly when `gaps` is empty.
        #[serde(default = "CoverageLevel::unknown")]
        pub coverage: CoverageLevel,
        #[serde(default)]
        pub gaps: Vec<Gap>,
        pub summary: Summary,
        /// Syntax errors first.
        pub new_diagnostics: Vec<Diagnostic>,
        /// At their places in the baseline.
        pub fixed_diagnostics: Vec<Diagnostic>,
        /// Old errors that remain, in other words.
        pub changed_diagnostics: Vec<ChangedDiagnostic>,
        /// Those added since the baseline.
        pub suppressions: Vec<Suppression>,
        /// Written by the candidate and read by no project: a mistyped path, a `.vue` file.
        pub unchecked_files: Vec<String>,
        pub warnings: Vec<Warning>,
        /// Best first. Empty unless asked for.
        pub fixes: Vec<RepairAction>,
        /// `null` unless asked for.
        pub impact: Option<Impact>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub repaired: Option<Repaired>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub explanation: Option<Explanation>,
        /// The texts that the candidate and its parents produce, by absolute path, where they were asked for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional, type = "Record<string, string | null>")]
        pub files: Option<BTreeMap<String, Option<String>>>,
        /// The check stopped at its first new errors: there may be more, and none is listed as fixed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub stopped_early: Option<bool>,
        /// Why the candidate could not be judged.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub error: Option<Failure>,
    }

    /// `baseline.errorCount + newErrors - fixedErrors - hiddenErrors = totalErrors`.
    #[derive(Default)]
    pub struct Summary {
        pub new_errors: u32,
        pub fixed_errors: u32,
        /// Old errors that are gone without having been repaired.
        pub hidden_errors: u32,
        pub total_errors: u32,
        /// The project's source files that were re-checked.
        pub checked_files: u32,
        pub checked_ms: f64,
    }

    pub struct Diagnostic {
        /// Such as `TS2322`.
        pub code: String,
        pub category: Category,
        /// An absolute, real path, or `(project)`.
        pub file: String,
        pub position: Option<Position>,
        pub length: u32,
        /// The whole chain, flattened.
        pub message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub related: Option<Vec<Diagnostic>>,
        /// The text of its line, where code frames were asked for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub source_line: Option<String>,
        /// Just after its last character, where ends were asked for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub end: Option<Position>,
    }

    /// What `apply` did. A file that already had its new text is in neither list.
    pub struct ApplyResult {
        pub id: String,
        pub written: Vec<String>,
        pub deleted: Vec<String>,
        pub warnings: Vec<Warning>,
    }

    pub struct ChangedDiagnostic {
        pub before: Diagnostic,
        pub after: Diagnostic,
    }

    pub struct Warning {
        pub code: String,
        pub message: String,
    }

    pub struct Failure {
        pub code: FailureCode,
        pub message: String,
    }

    pub struct RepairAction {
        pub for_code: String,
        pub file: String,
        pub fix_name: String,
        pub description: String,
        /// Against the candidate's text.
        pub edits: Vec<RepairEdit>,
        /// Applied and re-checked: its error is gone and none appears.
        pub verified: bool,
        pub confidence: Confidence,
        /// `sha256(<file>) = <hex>` for each edited file, or `absent(<file>)` for one that it creates.
        pub preconditions: Vec<String>,
    }

    pub struct RepairEdit {
        pub file: String,
        /// `null` where the edit creates the file.
        pub position: Option<Position>,
        pub offset: u32,
        pub length: u32,
        pub new_text: String,
    }

    pub struct Repaired {
        pub verdict: Verdict,
        /// The candidate's files after the fixes, by absolute path.
        #[ts(type = "Record<string, string | null>")]
        pub files: BTreeMap<String, Option<String>>,
        /// In order; each is against the text that the ones before it left.
        pub applied: Vec<RepairAction>,
    }

    #[derive(Default)]
    pub struct Impact {
        pub touched_files: Vec<String>,
        pub changed_exports: Vec<ChangedExport>,
        /// Whatever uses changed code, transitively.
        pub reached_declarations: Vec<ReachedDeclaration>,
        pub affected_tests: Vec<String>,
    }

    pub struct ChangedExport {
        pub file: String,
        pub name: String,
        pub kind: ExportChange,
        pub before: Option<String>,
        pub after: Option<String>,
        /// For a removed export: its former users.
        pub references: Vec<SymbolSpan>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct SymbolSpan {
        pub file: String,
        pub position: Option<Position>,
        pub name: String,
        pub length: u32,
    }

    pub struct ReachedDeclaration {
        #[serde(flatten)]
        pub span: SymbolSpan,
        /// 0 for an edited declaration, 1 for its users, and so on.
        pub distance: u32,
    }

    /// Why the check covered what it did.
    #[derive(Default)]
    pub struct Explanation {
        /// The projects in which every file was re-checked.
        pub widened: Vec<Reason>,
        pub files: Vec<Reason>,
        /// In a workspace: each tsconfig, with whether it is a project and is loaded, or why it was left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub configs: Option<Vec<Reason>>,
    }

    pub struct Reason {
        pub file: String,
        pub reason: String,
    }
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::PatchFailed(_) => FailureCode::PatchFailed,
            Error::InvalidPath(_) => FailureCode::InvalidPath,
            Error::NoInputs(_) | Error::NothingToCheck { .. } | Error::MissingConfig(_) | Error::NoProjects(_) => {
                FailureCode::NoInputs
            }
            Error::ParentFailed(_) => FailureCode::ParentFailed,
            Error::TooLarge(_) => FailureCode::TooLarge,
            _ => FailureCode::CheckerCrashed,
        };
        Self { code, message: error.to_string() }
    }
}

impl CandidateResult {
    /// A result that reports nothing yet. It starts as `fail`, so that only a finished check can pass.
    pub fn undecided(id: &str, baseline_errors: u32) -> Self {
        Self {
            id: id.to_owned(),
            verdict: Verdict::Fail,
            coverage: CoverageLevel::Partial,
            gaps: Vec::new(),
            summary: Summary { total_errors: baseline_errors, ..Summary::default() },
            new_diagnostics: Vec::new(),
            fixed_diagnostics: Vec::new(),
            changed_diagnostics: Vec::new(),
            suppressions: Vec::new(),
            unchecked_files: Vec::new(),
            warnings: Vec::new(),
            fixes: Vec::new(),
            impact: None,
            repaired: None,
            explanation: None,
            files: None,
            stopped_early: None,
            error: None,
        }
    }

    pub fn failed(id: &str, baseline_errors: u32, failure: Failure) -> Self {
        let gap =
            Gap::new(NO_FILE, GapReason::NotApplied, "the candidate could not be judged, so none of it was checked");
        Self { error: Some(failure), gaps: vec![gap], ..Self::undecided(id, baseline_errors) }
    }
}
