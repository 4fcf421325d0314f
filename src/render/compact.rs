//! A few lines for a model, bounded however much broke. A heading for the candidate is followed by indented lines, each
//! of which starts with a sign that says what it is.

use rustc_hash::FxHashMap;

use super::budget::{self, Line, Section};
use super::coverage;
use super::style::Style;
use super::text::{harmless, one_line, without_commands};
use crate::base::text::clip;
use crate::protocol::{
    CandidateResult, ChangedExport, Diagnostic, Failure, Impact, Reason, RepairAction, RepairEdit, Repaired,
    Suppression, Warning, word,
};

const LONGEST_ID: usize = 200;
const LONGEST_MESSAGE: usize = 400;
const LONGEST_LINE: usize = 800;
const LONGEST_EDIT: usize = 120;
const MOST_OTHER_PLACES: usize = 5;
const MOST_TEST_FILES: usize = 8;

pub fn compact(result: &CandidateResult, style: &Style) -> String {
    without_commands(&budget::fit(heading(result), &sections(result, style)))
}

fn heading(result: &CandidateResult) -> String {
    let summary = &result.summary;
    let mut text = format!(
        "{} {} new={} fixed={} total={} ms={:.0}",
        shown_id(&result.id),
        word(result.verdict),
        summary.new_errors,
        summary.fixed_errors,
        summary.total_errors,
        summary.checked_ms
    );
    if summary.hidden_errors > 0 {
        text += &format!(" hidden={}", summary.hidden_errors);
    }
    if result.stopped_early == Some(true) {
        text += " stopped-early";
    }
    let gaps = coverage::gaps(result);
    if !gaps.is_empty() {
        text += &format!(" gaps={}", gaps.len());
    }
    text
}

/// An id starts its line, so one that could be taken for something else is quoted.
fn shown_id(id: &str) -> String {
    let id = clip(id, LONGEST_ID);
    let first_word = id.split(' ').next().unwrap_or_default();
    let starts_with_a_sign =
        first_word.starts_with(['+', '!', ':', '"']) || first_word.chars().all(|letter| letter.is_ascii_punctuation());
    let holds_a_heading = id.contains(" new=") || id.contains(" errors=");
    if starts_with_a_sign || holds_a_heading || one_line(&id) != id { format!("{id:?}") } else { id }
}

fn sections(result: &CandidateResult, style: &Style) -> Vec<Section> {
    let changed_exports = result.impact.iter().flat_map(|impact| &impact.changed_exports);
    let reasons = result
        .explanation
        .iter()
        .flat_map(|why| why.widened.iter().chain(&why.files).chain(why.configs.iter().flatten()));
    let unchecked = coverage::other_unchecked_files(result);
    vec![
        failure_section(result.error.as_ref(), style),
        diagnostics_section("new errors", '+', &result.new_diagnostics, style),
        gaps_section(result, style),
        section("suppressions", result.suppressions.iter().map(|it| suppression_line(it, style))),
        section("repairs", result.repaired.as_ref().map(repaired_line)),
        section("fixes", result.fixes.iter().map(|fix| fix_line(fix, style))),
        section("unchecked files", unchecked.iter().map(|file| format!("? {} unchecked", style.path(file)))),
        section("warnings", result.warnings.iter().map(|warning| warning_line(warning, style))),
        diagnostics_section("fixed errors", '-', &result.fixed_diagnostics, style),
        section("changed exports", changed_exports.map(|export| export_line(export, style))),
        section("lines of impact", result.impact.as_ref().and_then(|impact| reach_line(impact, style))),
        section("reasons", reasons.map(|reason| reason_line(reason, style))),
    ]
}

/// A section with one line for each item.
fn section(name: &'static str, texts: impl IntoIterator<Item = String>) -> Section {
    let line = |text: String| Line { text: clip(&one_line(&text), LONGEST_LINE), items: 1 };
    Section { name, lines: texts.into_iter().map(line).collect() }
}

/// The message keeps its lines, which quote the user's files and patch. A bar keeps those from posing as ours.
fn failure_section(failure: Option<&Failure>, style: &Style) -> Section {
    let mut lines = Vec::new();
    if let Some(failure) = failure {
        let whole = format!("{} {}", word(failure.code), style.shorten_paths(&failure.message));
        for text in whole.lines() {
            let sign = if lines.is_empty() { '!' } else { '|' };
            lines.push(Line { text: format!("{sign} {}", harmless(&clip(text, LONGEST_LINE))), items: 1 });
        }
    }
    Section { name: "lines of the error", lines }
}

fn diagnostics_section(name: &'static str, sign: char, diagnostics: &[Diagnostic], style: &Style) -> Section {
    let line =
        |group: Vec<&Diagnostic>| Line { text: format!("{sign} {}", group_text(&group, style)), items: group.len() };
    Section { name, lines: group_alike(diagnostics).into_iter().map(line).collect() }
}

/// Groups the diagnostics that have the same code and words, in the order in which each group first appears.
pub(super) fn group_alike(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut index_of = FxHashMap::default();
    for diagnostic in diagnostics {
        // Importers of one module spell its path differently.
        let words: Vec<&str> = diagnostic.message.split('"').map(|part| part.trim_start_matches(['.', '/'])).collect();
        let index = *index_of.entry((&diagnostic.code, words)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(diagnostic);
    }
    groups
}

pub(super) fn group_text(group: &[&Diagnostic], style: &Style) -> String {
    let place = |diagnostic: &Diagnostic| style.place(&diagnostic.file, diagnostic.position);
    let (first, others) = (group[0], &group[1..]);
    let message = clip(&one_line(&style.shorten_paths(&first.message)), LONGEST_MESSAGE);
    let text = format!("{} {} {message}", place(first), first.code);
    if others.is_empty() {
        return text;
    }
    let places: Vec<String> = others.iter().take(MOST_OTHER_PLACES).map(|other| place(other)).collect();
    match others.len() - places.len() {
        0 => format!("{text} (also at {})", places.join(", ")),
        rest => format!("{text} (also at {} and {rest} more)", places.join(", ")),
    }
}

fn gaps_section(result: &CandidateResult, style: &Style) -> Section {
    let sign = if coverage::gaps_are_errors(result, style) { '!' } else { '?' };
    let lines = coverage::gaps(result).iter().map(|gap| {
        let message = style.shorten_paths(&gap.message);
        format!("{sign} {} unchecked ({}): {message}", style.path(&gap.file), word(gap.reason))
    });
    section("gaps", lines)
}

fn suppression_line(suppression: &Suppression, style: &Style) -> String {
    format!("# {} {}", style.place(&suppression.file, suppression.position), word(suppression.kind))
}

fn repaired_line(repaired: &Repaired) -> String {
    format!("* repaired {} applied={}", word(repaired.verdict), repaired.applied.len())
}

fn fix_line(fix: &RepairAction, style: &Style) -> String {
    let edit_text = |edit: &RepairEdit| {
        format!("{}+{} {:?}", style.place(&edit.file, edit.position), edit.length, clip(&edit.new_text, LONGEST_EDIT))
    };
    let edits: Vec<String> = fix.edits.iter().map(edit_text).collect();
    let proof = if fix.verified { "verified" } else { "unverified" };
    format!("* {} {} {proof}: {} [{}]", fix.for_code, word(fix.confidence), fix.description, edits.join("; "))
}

fn warning_line(warning: &Warning, style: &Style) -> String {
    format!("? {} {}", warning.code, style.shorten_paths(&warning.message))
}

fn export_line(export: &ChangedExport, style: &Style) -> String {
    format!("~ {} {} {} refs={}", style.path(&export.file), export.name, word(export.kind), export.references.len())
}

fn reach_line(impact: &Impact, style: &Style) -> Option<String> {
    let (declarations, tests) = (&impact.reached_declarations, &impact.affected_tests);
    if declarations.is_empty() && tests.is_empty() {
        return None;
    }
    let files: String = tests.iter().take(MOST_TEST_FILES).map(|file| format!(" {}", style.path(file))).collect();
    Some(format!("> reaches declarations={} tests={}{files}", declarations.len(), tests.len()))
}

fn reason_line(reason: &Reason, style: &Style) -> String {
    format!("@ {} {}", style.path(&reason.file), style.shorten_paths(&reason.reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_ids_are_shown_as_they_are() {
        for id in ["a", "second try", "../fixes/1.diff", "/tmp/a.patch", "#12", "@shop/cart", "temp=0.7", "修正", "🎉"]
        {
            assert_eq!(shown_id(id), id);
        }
    }

    #[test]
    fn an_id_that_could_pose_as_something_else_is_quoted() {
        for id in ["+ a.ts:1:1", "- a.ts", "... 2 more", "::error::", "  ! a", "", "a pass new=0", "baseline errors=0"]
        {
            assert_eq!(shown_id(id), format!("\"{id}\""));
        }
        assert_eq!(shown_id("a\nb"), r#""a\nb""#);
    }
}
