//! The way out to a TypeScript compiler. An adapter answers questions; it keeps no verdict and chooses nothing.
//!
//! Each question is about a view: one project as one snapshot has it. While it answers, the compiler reads `files`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::component::Generated;
use super::descriptions::TypeTable;
use super::shown::ShownFiles;
use super::syntax::Asked;
use crate::base::error::Result;
use crate::base::lines::Utf16Offset;
use crate::base::path::FilePath;
use crate::language::{Loading, Stage, TextChange};
use crate::protocol::{Category, Warning};

pub trait Checker {
    /// The reply as JSON. After an error, every view is gone.
    fn call(&self, files: &ShownFiles, call: &CheckerCall) -> Result<String>;
}

/// The compilers of a workspace, in which each package can have its own.
pub trait Toolbox {
    /// The folder and the version of the compiler that judges this config.
    fn locate(&self, config: &str) -> Result<FoundCompiler>;

    fn checker(&self, compiler: &FoundCompiler) -> Box<dyn Checker>;

    fn announce(&self, loading: Loading);
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct FoundCompiler {
    /// Tells it from the others. One package can judge both with Vue and without.
    pub id: String,
    pub version: String,
    /// Warnings that each result of this compiler carries.
    pub notes: Vec<Warning>,
}

crate::calls! {
    #[derive(Debug, Serialize)]
    pub enum ToolboxCall {
        Locate(String) -> FoundCompiler,
        Announce(Loading) -> (),
    }
}

crate::calls! {
    #[derive(Debug, Serialize)]
    pub enum CheckerCall {
        Open(OpenView) -> (),
        Listing(ViewId) -> ProjectListing,
        /// For each specifier of each file, the files that the compiler resolved it to.
        Resolve(ResolveRequest) -> Vec<Vec<Vec<FilePath>>>,
        /// The diagnostics of the files and of the project itself, from checkers that have done nothing else.
        Check(CheckFiles) -> Vec<RawDiagnostic>,
        /// The declaration output of those files for which the compiler can write it without an error.
        Declarations(PrintFiles) -> Vec<Printed>,
        /// The code that Vue generates from each component, under the view's options.
        Generate(GenerateCode) -> Vec<Generated>,
        /// These questions will follow. A compiler that can work them out meanwhile begins to.
        ExpectTypes(TypeQuestions) -> (),
        /// One table for each question.
        Types(TypeQuestions) -> Vec<TypeTable>,
        /// The type of each name, printed in full. That tells less than `Types`, and takes far fewer requests.
        PrintTypes(NamesInFile) -> Vec<String>,
        /// Drops the types that the view's checker holds.
        FreeChecker(ViewId) -> (),
        /// Does now what the first view that derives from this one would have to wait for.
        WarmUp(ViewId) -> (),
        /// A view with other files or imports is about to derive from this one, whose own files are on show for once.
        ExpectRebuild(ViewId) -> (),
        /// TypeScript's own code fixes for one error. They need no view.
        Fixes(FixRequest) -> Suggestions,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ViewId(pub u32);

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenView {
    pub view: ViewId,
    pub config: FilePath,
    /// Without one, the compiler reads everything again.
    pub from: Option<Derivation>,
    /// Views that will not be asked again.
    pub released: Vec<ViewId>,
    /// It differs from the last one only once all views are forgotten, since the compiler starts again for it.
    pub heap: Heap,
}

/// How much garbage the native compiler may pile up between two collections.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Heap {
    Tight,
    Roomy,
}

#[derive(Debug, Serialize, TS)]
pub struct Derivation {
    pub parent: ViewId,
    pub notice: Notice,
}

/// The files that differ from the parent view's, under every name that the compiler may know them by.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub edited: Vec<String>,
    pub created: Vec<String>,
    pub deleted: Vec<String>,
    /// An import may differ, and with it the program's files. This only chooses between two ways to the same program.
    pub imports_differ: bool,
}

/// One tsconfig, as the compiler understood it.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ProjectListing {
    /// The effective `compilerOptions`.
    #[ts(type = "object")]
    pub options: Map<String, Value>,
    pub roots: Vec<FilePath>,
    /// In program order, without the compiler's own libraries.
    pub files: Vec<FilePath>,
    pub libs: Vec<FilePath>,
}

#[derive(Debug, Serialize, TS)]
pub struct ResolveRequest {
    pub view: ViewId,
    pub imports: Vec<ImportsOf>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImportsOf {
    pub file: FilePath,
    pub specifiers: Vec<String>,
    /// The file may import one specifier both as an ES module and as CommonJS.
    pub mixed_modes: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckFiles {
    pub view: ViewId,
    pub files: Vec<FilePath>,
    /// The passes to run besides the syntactic and the semantic one.
    pub declarations: bool,
    pub globals: bool,
    pub lanes: Lanes,
}

/// How many checkers may divide the files among themselves.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Lanes {
    pub count: usize,
    pub order: LaneOrder,
}

impl Lanes {
    pub const ONE: Self = Self { count: 1, order: LaneOrder::Kept };
}

/// Whether a checker may go back to files that come before those that it has checked.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LaneOrder {
    Kept,
    Free,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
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

#[derive(Debug, Serialize, TS)]
pub struct TypeQuestions {
    pub view: ViewId,
    pub questions: Vec<TypeQuestion>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TypeQuestion {
    pub file: FilePath,
    /// Where a declaration's name starts, or the `export` of `export default value`.
    pub at: Utf16Offset,
    pub asked: Asked,
    /// A type with more parts than this is not described.
    pub most_parts: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct NamesInFile {
    pub view: ViewId,
    pub file: FilePath,
    /// Where each starts.
    pub names: Vec<Utf16Offset>,
}

#[derive(Debug, Serialize, TS)]
pub struct GenerateCode {
    pub view: ViewId,
    /// Each with a text, which need not be the view's.
    pub components: Vec<(FilePath, String)>,
}

#[derive(Debug, Serialize, TS)]
pub struct PrintFiles {
    pub view: ViewId,
    pub files: Vec<FilePath>,
    pub by: PrintedBy,
}

/// Before 7, the members of a union or a mapped type are printed in the order in which the checker first met them.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PrintedBy {
    AnyChecker,
    /// For one component: a checker that has met nothing before it.
    NewChecker,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Printed {
    pub source: FilePath,
    /// Where a build would write it.
    pub output: FilePath,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FixRequest {
    pub config: FilePath,
    /// Equal for requests about the same snapshot.
    pub snapshot: u32,
    pub file: FilePath,
    pub code: u32,
    pub start: Utf16Offset,
    pub length: u32,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct RawFix {
    pub name: String,
    pub description: String,
    pub changes: Vec<TextChange>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct Suggestions {
    pub fixes: Vec<RawFix>,
    /// What a provider threw.
    pub failure: Option<String>,
}
