//! For a person at a terminal: code frames, and colour where it is wanted.

use super::{Style, harmless, one_line};
use crate::base::text::clip;
use crate::protocol::{CandidateResult, Diagnostic, Verdict, word};

pub const RED: &str = "1;31";
pub const GREEN: &str = "1;32";
pub const YELLOW: &str = "33";
const CYAN: &str = "36";
const DIM: &str = "2";
/// How much of a long line is shown before and after the error's start.
const FRAME: usize = 80;

impl Style {
    pub(super) fn paint(&self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

fn frame(diagnostic: &Diagnostic, style: &Style) -> Option<String> {
    let (line, position) = (diagnostic.source_line.as_ref()?, diagnostic.position?);
    let units: Vec<u16> = line.encode_utf16().collect();
    let start = (position.col as usize - 1).min(units.len());
    let (from, to) = (start.saturating_sub(FRAME), (start + FRAME).min(units.len()));
    let end = (start + diagnostic.length as usize).min(to);
    let [before, wrong, after] = [from..start, start..end, end..to]
        .map(|part| harmless(&String::from_utf16_lossy(&units[part]).replace('\t', "  ")));
    let width = <str as unicode_width::UnicodeWidthStr>::width;
    let number = position.line.to_string();
    let underline = style.paint(RED, &"~".repeat(width(&wrong).max(1)));
    Some(format!(
        "    {} {before}{wrong}{after}\n    {} {}{underline}",
        style.paint(DIM, &format!("{number} |")),
        style.paint(DIM, &format!("{} |", " ".repeat(number.len()))),
        " ".repeat(width(&before))
    ))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn pretty(result: &CandidateResult, style: &Style) -> String {
    let summary = &result.summary;
    let verdict = if result.verdict == Verdict::Pass { style.paint(GREEN, "PASS") } else { style.paint(RED, "FAIL") };
    let hidden = if summary.hidden_errors > 0 { format!(", {} hidden", summary.hidden_errors) } else { String::new() };
    let counts =
        format!("{} new, {} fixed{hidden}, {} in all", summary.new_errors, summary.fixed_errors, summary.total_errors);
    let cost =
        format!("({} re-checked in {:.0} ms)", counted(summary.checked_files as usize, "file"), summary.checked_ms);
    let mut lines = vec![format!("{verdict} {}  {counts} {}", one_line(&result.id), style.paint(DIM, &cost))];
    let mut say =
        |colour: &str, label: &str, text: String| lines.push(format!("  {} {text}", style.paint(colour, label)));
    let prose = |text: &str| harmless(&style.sentence(text)).replace('\n', "\n    ");
    let place = |file: &str, position| style.paint(CYAN, &style.place(file, position));
    let error = |it: &Diagnostic| format!("{} {} {}", place(&it.file, it.position), it.code, prose(&it.message));
    result.error.iter().for_each(|it| say(RED, &word(it.code), prose(&it.message)));
    for it in &result.new_diagnostics {
        let notes = it
            .related
            .iter()
            .flatten()
            .map(|note| format!("    {} {}", place(&note.file, note.position), prose(&note.message)));
        say(RED, "error", [error(it)].into_iter().chain(frame(it, style)).chain(notes).collect::<Vec<_>>().join("\n"));
    }
    result.fixed_diagnostics.iter().for_each(|it| say(GREEN, "fixed", error(it)));
    result
        .suppressions
        .iter()
        .for_each(|it| say(YELLOW, "silenced", format!("{} {}", place(&it.file, it.position), it.kind.describe())));
    result
        .unchecked_files
        .iter()
        .for_each(|file| say(YELLOW, "unchecked", format!("{} is read by no project", place(file, None))));
    result.warnings.iter().for_each(|it| say(YELLOW, "warning", prose(&it.message)));
    for fix in &result.fixes {
        let edits = fix
            .edits
            .iter()
            .map(|edit| format!("\n    {} {:?}", place(&edit.file, edit.position), clip(&edit.new_text, 200)));
        let proof = if fix.verified { "verified" } else { "unverified" };
        say(
            GREEN,
            "fix",
            format!(
                "{} ({}, {}, {proof}){}",
                prose(&fix.description),
                fix.for_code,
                word(fix.confidence),
                edits.collect::<String>()
            ),
        );
    }
    result
        .repaired
        .iter()
        .for_each(|it| say(GREEN, "repaired", format!("{} after {} fixes", word(it.verdict), it.applied.len())));
    if let Some(impact) = &result.impact {
        for it in &impact.changed_exports {
            let sides = [("-", &it.before), ("+", &it.after)].map(|(sign, text)| {
                text.as_ref().map(|text| format!("\n    {sign} {}", prose(&clip(text, 400)))).unwrap_or_default()
            });
            say(
                CYAN,
                "export",
                format!(
                    "{} of {}: {}, {} references{}",
                    one_line(&it.name),
                    place(&it.file, None),
                    word(it.kind),
                    it.references.len(),
                    sides.concat()
                ),
            );
        }
        say(
            CYAN,
            "reaches",
            format!(
                "{} and {}",
                counted(impact.reached_declarations.len(), "declaration"),
                counted(impact.affected_tests.len(), "test file")
            ),
        );
        impact.affected_tests.iter().for_each(|file| say(CYAN, "test", place(file, None)));
    }
    if let Some(why) = &result.explanation {
        why.widened
            .iter()
            .for_each(|it| say(DIM, "checked", format!("all of {}: {}", place(&it.file, None), prose(&it.reason))));
        why.files
            .iter()
            .for_each(|it| say(DIM, "checked", format!("{}: {}", place(&it.file, None), prose(&it.reason))));
    }
    lines.join("\n")
}
