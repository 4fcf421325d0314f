//! Workflow commands, which GitHub Actions shows as annotations.

use super::annotations::annotations;
use super::coverage;
use super::style::Style;
use super::text::{harmless, one_line, without_commands};
use crate::protocol::{CandidateResult, NO_FILE, Position, word};

pub fn github(result: &CandidateResult, style: &Style) -> String {
    let command = |level: &str, file: &str, position: Option<Position>, title: &str, message: &str| {
        let place = place_properties(file, position, style);
        let title = escape_property(&format!("{title} ({})", result.id));
        format!("::{level} {place}title={title}::{}", escape_data(&style.shorten_paths(message)))
    };
    let mut lines = Vec::new();
    for it in annotations(result, style) {
        lines.push(command(it.level.name(), it.file, it.position, &it.rule, &it.message));
    }
    for warning in &result.warnings {
        lines.push(command("warning", NO_FILE, None, &warning.code, &warning.message));
    }
    for file in coverage::other_unchecked_files(result) {
        lines.push(command("notice", file, None, "unchecked", "No project reads this file."));
    }
    lines.push(summary_line(result));
    lines.join("\n")
}

/// `file=src/a.ts,line=3,col=14,`, as far as each is known.
fn place_properties(file: &str, position: Option<Position>, style: &Style) -> String {
    let mut properties = String::new();
    if file != NO_FILE {
        properties += &format!("file={},", escape_property(&style.path(file)));
    }
    if let Some(at) = position {
        properties += &format!("line={},col={},", at.line, at.col);
    }
    properties
}

fn summary_line(result: &CandidateResult) -> String {
    let summary = &result.summary;
    let mut line = format!(
        "veredicto: {} {} new={} fixed={} total={}",
        one_line(&result.id),
        word(result.verdict),
        summary.new_errors,
        summary.fixed_errors,
        summary.total_errors
    );
    let gaps = coverage::gaps(result);
    if !gaps.is_empty() {
        line += &format!(" gaps={}", gaps.len());
    }
    without_commands(&line)
}

fn escape_data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
