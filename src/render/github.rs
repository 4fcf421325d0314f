//! Workflow commands, which GitHub Actions shows as annotations.

use super::{Style, one_line};
use crate::protocol::{CandidateResult, NO_FILE, Position, word};

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn github(result: &CandidateResult, style: &Style) -> String {
    let mut lines = Vec::new();
    let mut annotate = |level: &str, file: &str, position: Option<Position>, title: &str, message: &str| {
        let file = if file == NO_FILE { String::new() } else { format!("file={},", property(&style.path(file))) };
        let at = position.map(|at| format!("line={},col={},", at.line, at.col)).unwrap_or_default();
        lines.push(format!(
            "::{level} {file}{at}title={}::{}",
            property(&format!("{title} ({})", result.id)),
            data(&style.shorten_paths(message))
        ));
    };
    result.error.iter().for_each(|it| annotate("error", NO_FILE, None, &word(it.code), &it.message));
    result.new_diagnostics.iter().for_each(|it| annotate("error", &it.file, it.position, &it.code, &it.message));
    let level = if style.forbid_suppressions { "error" } else { "warning" };
    result.suppressions.iter().for_each(|it| {
        annotate(level, &it.file, it.position, &word(it.kind), &format!("This change {}.", it.kind.describe()))
    });
    result.warnings.iter().for_each(|it| annotate("warning", NO_FILE, None, &it.code, &it.message));
    result
        .unchecked_files
        .iter()
        .for_each(|file| annotate("notice", file, None, "unchecked", "No project reads this file."));
    let summary = &result.summary;
    // The runner still obeys its older `##[command]` anywhere in a line.
    let id = one_line(&result.id).replace("##[", "## [");
    lines.push(format!(
        "veredicto: {id} {} new={} fixed={} total={}",
        word(result.verdict),
        summary.new_errors,
        summary.fixed_errors,
        summary.total_errors
    ));
    lines.join("\n")
}
