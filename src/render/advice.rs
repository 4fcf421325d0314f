//! Errors and fixes for a model that has been given no legend: each error with its line, and each fix as code.

use serde::{Deserialize, Serialize};

use super::compact::{group_alike, group_text};
use super::style::Style;
use super::text::{harmless, one_line, without_commands};
use crate::base::text::clip;
use crate::protocol::{Diagnostic, Suppression};

const MOST_ERROR_BYTES: usize = 3000;
const MOST_FIX_BYTES: usize = 1500;
const MOST_SUPPRESSION_BYTES: usize = 600;
const LONGEST_CODE: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FixAsCode {
    pub for_code: String,
    pub description: String,
    pub changes: Vec<FixedLines>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FixedLines {
    file: String,
    /// The first line that is replaced, or the one before which lines are added.
    line: u32,
    replaced: u32,
    new_lines: Vec<String>,
}

impl FixedLines {
    /// What differs between two versions of some whole lines, which start at `line`.
    pub fn between(file: &str, line: u32, before: &str, after: &str) -> Self {
        let (before, after): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
        let head = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
        let tail =
            before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        Self {
            file: file.to_owned(),
            line: line + head as u32,
            replaced: (before.len() - head - tail) as u32,
            new_lines: after[head..after.len() - tail].iter().map(|line| (*line).to_owned()).collect(),
        }
    }

    fn text(&self, style: &Style) -> String {
        let (file, line) = (style.place(&self.file, None), self.line);
        let mut text = match self.replaced {
            0 => format!("\n    In {file}, add before line {line}:"),
            1 => format!("\n    In {file}, replace line {line} with:"),
            count => format!("\n    In {file}, replace lines {line} to {} with:", line + count - 1),
        };
        let end = self.new_lines.iter().rposition(|code| !code.is_empty()).map_or(self.new_lines.len(), |at| at + 1);
        text.extend(self.new_lines[..end].iter().map(|code| quoted(code, 0)));
        text
    }
}

/// A line of the user's code, behind a bar that keeps it from posing as ours. A long one is cut around `column`.
fn quoted(code: &str, column: usize) -> String {
    let skipped = if code.chars().count() > LONGEST_CODE { column.saturating_sub(LONGEST_CODE / 2) } else { 0 };
    let shown: String = code.chars().skip(skipped).collect();
    format!("\n    | {}{}", if skipped > 0 { "..." } else { "" }, harmless(&clip(&shown, LONGEST_CODE)))
}

pub fn errors_to_fix(errors: &[Diagnostic], style: &Style) -> String {
    let entry = |group: Vec<&Diagnostic>| {
        let column = group[0].position.map_or(0, |at| at.col as usize);
        let code = group[0].source_line.as_deref().map(|code| quoted(code, column)).unwrap_or_default();
        (format!("\n  {}{code}", group_text(&group, style)), group.len())
    };
    fit(group_alike(errors).into_iter().map(entry), MOST_ERROR_BYTES, "errors")
}

pub fn fixes_as_code(fixes: &[FixAsCode], style: &Style) -> String {
    let entry = |fix: &FixAsCode| {
        let changes: String = fix.changes.iter().map(|change| change.text(style)).collect();
        (format!("\n  Fix for {}, verified: {}{changes}", fix.for_code, one_line(&fix.description)), 1)
    };
    fit(fixes.iter().map(entry), MOST_FIX_BYTES, "fixes")
}

pub fn suppressions_in_words(suppressions: &[Suppression], style: &Style) -> String {
    let entry = |it: &Suppression| (format!("\n  {} {}", style.place(&it.file, it.position), it.kind.describe()), 1);
    fit(suppressions.iter().map(entry), MOST_SUPPRESSION_BYTES, "suppressions")
}

/// Each entry is its text, and how many items it stands for. What does not fit is counted.
fn fit(entries: impl Iterator<Item = (String, usize)>, most_bytes: usize, name: &str) -> String {
    let (mut text, mut left_out) = (String::new(), 0);
    for (entry, items) in entries {
        if left_out == 0 && (text.is_empty() || text.len() + entry.len() <= most_bytes) {
            text += &entry;
        } else {
            left_out += items;
        }
    }
    if left_out > 0 {
        text += &format!("\n  ... {left_out} more {name}");
    }
    without_commands(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(before: &str, after: &str) -> String {
        FixedLines::between("/p/a.ts", 3, before, after).text(&Style { base: "/p".into(), ..Style::default() })
    }

    #[test]
    fn a_fix_names_only_the_lines_that_it_changes() {
        assert_eq!(shown("use(a);", "import a;\n\nuse(a);"), "\n    In a.ts, add before line 3:\n    | import a;");
        assert_eq!(shown("import a;", "import a;\nimport b;"), "\n    In a.ts, add before line 4:\n    | import b;");
        assert_eq!(shown("a.lenght", "a.length"), "\n    In a.ts, replace line 3 with:\n    | a.length");
    }

    #[test]
    fn a_long_line_is_cut_around_the_error() {
        assert!(quoted(&format!("{}here{}", "x".repeat(900), "y".repeat(900)), 900).contains("xhere"));
    }
}
