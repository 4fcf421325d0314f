//! The way out to a TypeScript compiler. An adapter answers questions about the files that the `Vfs` shows it;
//! it keeps no verdict and chooses nothing.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::error::Result;
use crate::base::lines::Utf16Offset;
use crate::base::path::FilePath;
use crate::language::Stage;
use crate::protocol::Category;

/// The files that differ, under every name that the compiler may know them by.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub edited: Vec<String>,
    pub created: Vec<String>,
    pub deleted: Vec<String>,
    /// Configuration or layout changed: read everything again.
    pub reload: bool,
    /// No edit changes an import, so the program keeps its files.
    pub same_imports: bool,
}

/// One tsconfig, as the compiler understood it.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectListing {
    pub config: FilePath,
    /// The effective `compilerOptions`.
    pub options: Map<String, Value>,
    pub references: Vec<FilePath>,
    pub roots: Vec<FilePath>,
    /// In program order, without the compiler's own libraries.
    pub files: Vec<FilePath>,
    pub libs: Vec<FilePath>,
    /// Whether `tsc` would report declaration diagnostics.
    pub emits_declarations: bool,
    /// False where `resolve` cannot see an import of a file that is no module.
    pub resolves_all: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportsOf<'a> {
    pub file: &'a str,
    pub specifiers: Vec<&'a str>,
    /// The file may import one specifier both as an ES module and as CommonJS.
    pub mixed_modes: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct RawDiagnostic {
    pub stage: Stage,
    pub code: u32,
    pub category: Category,
    pub file: Option<FilePath>,
    pub start: Utf16Offset,
    pub length: u32,
    pub message: String,
    pub related: Vec<RawDiagnostic>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FixRequest {
    /// Equal for requests about the same files.
    pub state: String,
    pub file: FilePath,
    pub code: u32,
    pub start: Utf16Offset,
    pub length: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextChange {
    pub file: FilePath,
    pub start: Utf16Offset,
    pub length: u32,
    pub new_text: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct RawFix {
    pub name: String,
    pub description: String,
    pub changes: Vec<TextChange>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Suggestions {
    pub fixes: Vec<RawFix>,
    /// What a provider threw.
    pub failure: Option<String>,
}

pub trait Checker {
    /// The disk itself has changed. Any overlay is dropped.
    fn rebase(&self, notice: &Notice) -> Result<()>;
    /// Later questions are about the disk with these differences; an empty notice returns to the disk.
    /// Between two rebases, equal keys mean equal overlays.
    fn overlay(&self, notice: &Notice, key: &str) -> Result<()>;
    /// The root project and all that it references, transitively. A config that does not exist is left out.
    fn projects(&self) -> Result<Vec<ProjectListing>>;
    /// For each specifier of each file, the files that the compiler resolved it to.
    fn resolve(&self, project: &str, imports: &[ImportsOf]) -> Result<Vec<Vec<Vec<FilePath>>>>;
    /// The diagnostics of `files` and of the project itself; with `globals`, also those that have no file.
    fn check(&self, project: &str, files: &[FilePath], globals: bool) -> Result<Vec<RawDiagnostic>>;
    /// The declaration file of `file`; `None` where the compiler cannot write it without an error.
    fn declarations(&self, project: &str, file: &str) -> Result<Option<String>>;
    /// TypeScript's own code fixes for one error.
    fn fixes(&self, project: &str, request: &FixRequest) -> Result<Suggestions>;
}
