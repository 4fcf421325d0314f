//! What has to be said of a checker for it to be used: one entry of the table in `tools`.

use serde_json::{Map, Value};

pub struct Tool {
    pub name: &'static str,
    pub family: Family,
    /// The files in the project's folder that hold its settings.
    pub settings: &'static [SettingsFile],
    /// Whether it reads Jupyter notebooks.
    pub reads_notebooks: bool,
    /// An npm package whose command runs before each check, where the project has it, with its arguments.
    pub prepare: Option<(&'static str, &'static [&'static str])>,
    /// The arguments of the command that checks the project.
    pub arguments: fn(&Call) -> Vec<String>,
    /// `None` where the output is not that of a finished check.
    pub parse: fn(&Output) -> Option<Vec<Report>>,
    /// Whether an error of this code means that its file does not parse, though the others are checked.
    pub is_syntax_error: fn(&str) -> bool,
    /// Its language server, if that answers `workspace/diagnostic` as the command would.
    pub server: Option<ServerSetup>,
    /// Whether these settings make its warnings count as errors.
    pub fails_on_warnings: fn(&Settings) -> bool,
}

/// Decides which files are sources, where packages are installed, and how errors are followed through edits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Python,
    Svelte,
}

pub struct SettingsFile {
    pub name: &'static str,
    pub part: Part,
}

/// What of a file is the tool's.
pub enum Part {
    /// All of a TOML file, or the table that these keys lead to.
    Toml(&'static [&'static str]),
    /// The sections of an INI file whose names start so.
    Ini(&'static str),
    /// All of a JSON file, and of those that it `extends`.
    Json,
}

/// The tool's part of each settings file that has one, by the file's name.
pub type Settings = Map<String, Value>;

pub struct ServerSetup {
    pub arguments: &'static [&'static str],
    /// The answer to `workspace/configuration`, as JSON.
    pub configuration: &'static str,
}

/// One run of a command. All paths are the mirror's.
pub struct Call<'a> {
    pub settings: &'a Settings,
    /// The interpreter of the project's environment.
    pub python: Option<&'a str>,
    /// A folder for the tool's own use, which lasts as long as the mirror.
    pub cache: &'a str,
    /// The files that its server does not check. Empty for the whole project.
    pub only: &'a [String],
}

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A diagnostic as the tool gave it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    /// Absolute, or from the folder in which the tool ran.
    pub file: Option<String>,
    pub span: Option<Span>,
    pub code: String,
    pub message: String,
    pub severity: Severity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
    /// An error after which the tool checked no further.
    Fatal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: Point,
    pub end: Point,
    pub columns: Columns,
}

/// Both count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
pub struct Point {
    pub line: usize,
    pub character: usize,
}

/// What a column counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Columns {
    Characters,
    Utf16,
}

/// A span as the Language Server Protocol writes it, and several commands do.
#[derive(Debug, Clone, Copy, serde::Deserialize)]
pub struct LspRange {
    pub start: Point,
    pub end: Point,
}

impl From<LspRange> for Span {
    fn from(LspRange { start, end }: LspRange) -> Self {
        Self { start, end, columns: Columns::Utf16 }
    }
}

pub fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
