//! A code frame: an error's line, with the wrong part underlined.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::style::{Colour, Style};
use super::text::harmless;
use crate::protocol::Diagnostic;

/// How much of a long line is shown before and after the error's start.
const CONTEXT: usize = 80;

/// Two indented lines. `None` for a diagnostic that came without its line.
pub fn frame(diagnostic: &Diagnostic, style: &Style) -> Option<String> {
    let position = diagnostic.position?;
    let units: Vec<u16> = diagnostic.source_line.as_ref()?.encode_utf16().collect();
    let start = (position.col as usize - 1).min(units.len());
    let shown = start.saturating_sub(CONTEXT)..(start + CONTEXT).min(units.len());
    let end = (start + diagnostic.length as usize).min(shown.end);

    let text = |part: Range<usize>| harmless(&String::from_utf16_lossy(&units[part]).replace('\t', "  "));
    let before = text(shown.start..start);
    let wrong = text(start..end);
    let after = text(end..shown.end);

    let number = position.line.to_string();
    let margin = style.paint(Colour::Dim, &format!("{number} |"));
    let empty_margin = style.paint(Colour::Dim, &format!("{} |", " ".repeat(number.len())));
    let indent = " ".repeat(before.width());
    let underline = style.paint(Colour::Red, &"~".repeat(wrong.width().max(1)));
    Some(format!("    {margin} {before}{wrong}{after}\n    {empty_margin} {indent}{underline}"))
}
