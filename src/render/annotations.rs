//! A result as remarks on places in the code: what GitHub's annotations and SARIF's results have in common.

use super::coverage;
use super::style::Style;
use crate::protocol::{CandidateResult, NO_FILE, Position, word};

/// Both formats spell these alike.
#[derive(Debug, Clone, Copy)]
pub enum Level {
    Error,
    Warning,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// What an annotation tells of.
#[derive(Debug, Clone, Copy)]
pub enum Topic {
    Failure,
    Error,
    Suppression,
    Gap,
}

pub struct Annotation<'a> {
    pub topic: Topic,
    pub level: Level,
    /// An error's code, a suppression's kind or a gap's reason.
    pub rule: String,
    pub message: String,
    pub file: &'a str,
    pub position: Option<Position>,
    /// Known only for a diagnostic.
    pub end: Option<Position>,
}

impl<'a> Annotation<'a> {
    fn on_file(topic: Topic, level: Level, rule: String, message: String, file: &'a str) -> Self {
        Self { topic, level, rule, message, file, position: None, end: None }
    }
}

pub fn annotations<'a>(result: &'a CandidateResult, style: &Style) -> Vec<Annotation<'a>> {
    let mut all = Vec::new();
    if let Some(error) = &result.error {
        all.push(Annotation::on_file(Topic::Failure, Level::Error, word(error.code), error.message.clone(), NO_FILE));
    }
    for error in &result.new_diagnostics {
        let on_file =
            Annotation::on_file(Topic::Error, Level::Error, error.code.clone(), error.message.clone(), &error.file);
        all.push(Annotation { position: error.position, end: error.end, ..on_file });
    }
    let level = if style.forbid_suppressions { Level::Error } else { Level::Warning };
    for suppression in &result.suppressions {
        let message = format!("This change {}.", suppression.kind.describe());
        let on_file =
            Annotation::on_file(Topic::Suppression, level, word(suppression.kind), message, &suppression.file);
        all.push(Annotation { position: suppression.position, ..on_file });
    }
    let level = if coverage::gaps_are_errors(result, style) { Level::Error } else { Level::Warning };
    for gap in coverage::gaps(result) {
        let message = format!("Not checked: {}", gap.message);
        all.push(Annotation::on_file(Topic::Gap, level, word(gap.reason), message, &gap.file));
    }
    all
}
