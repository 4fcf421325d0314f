//! A few lines for a model, bounded however much broke.

use super::{Style, one_line};
use crate::base::text::clip;
use crate::protocol::{CandidateResult, Diagnostic, word};

const BUDGET: usize = 3000;
/// Kept back for each later section, so that errors cannot crowd out their fixes.
const RESERVE: usize = 300;
const LONGEST_MESSAGE: usize = 400;

/// Each line with the number of items that it stands for.
type Section = (&'static str, Vec<(String, usize)>);

/// One line for all errors that have the same code and words.
fn grouped(sign: char, diagnostics: &[Diagnostic], style: &Style) -> Vec<(String, usize)> {
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut index = rustc_hash::FxHashMap::default();
    for diagnostic in diagnostics {
        // Importers of one module spell its path differently.
        let cause: Vec<&str> = diagnostic.message.split('"').map(|part| part.trim_start_matches(['.', '/'])).collect();
        let at = *index.entry((&diagnostic.code, cause)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(diagnostic);
    }
    let line = |group: Vec<&Diagnostic>| {
        let place = |it: &&Diagnostic| style.place(&it.file, it.position);
        let mut line = format!(
            "{sign} {} {} {}",
            place(&group[0]),
            group[0].code,
            clip(&one_line(&style.shorten_paths(&group[0].message)), LONGEST_MESSAGE)
        );
        if group.len() > 1 {
            let shown: Vec<String> = group[1..].iter().take(5).map(place).collect();
            let rest = group.len() - 1 - shown.len();
            line += &format!(
                " (also at {}{})",
                shown.join(", "),
                if rest > 0 { format!(" and {rest} more") } else { String::new() }
            );
        }
        (line, group.len())
    };
    groups.into_iter().map(line).collect()
}

fn each<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> Vec<(String, usize)> {
    items.into_iter().map(|item| (clip(&one_line(&line(item)), 2 * LONGEST_MESSAGE), 1)).collect()
}

fn sections(result: &CandidateResult, style: &Style) -> Vec<Section> {
    let (impact, why) = (result.impact.iter(), result.explanation.iter());
    let failure = result.error.iter().flat_map(|error| {
        let text = format!("! {} {}", word(error.code), style.shorten_paths(&error.message));
        text.lines().map(|line| (super::text::harmless(&clip(line, 2 * LONGEST_MESSAGE)), 1)).collect::<Vec<_>>()
    });
    let fixes = each(&result.fixes, |fix| {
        let edits = fix.edits.iter().map(|edit| {
            format!("{}+{} {:?}", style.place(&edit.file, edit.position), edit.length, clip(&edit.new_text, 120))
        });
        let proof = if fix.verified { "verified" } else { "unverified" };
        format!(
            "* {} {} {proof}: {} [{}]",
            fix.for_code,
            word(fix.confidence),
            fix.description,
            edits.collect::<Vec<_>>().join("; ")
        )
    });
    let tests =
        impact.clone().filter(|impact| !impact.reached_declarations.is_empty() || !impact.affected_tests.is_empty());
    vec![
        ("lines of the error", failure.collect()),
        ("new errors", grouped('+', &result.new_diagnostics, style)),
        (
            "suppressions",
            each(&result.suppressions, |it| format!("# {} {}", style.place(&it.file, it.position), word(it.kind))),
        ),
        (
            "repairs",
            each(&result.repaired, |it| format!("* repaired {} applied={}", word(it.verdict), it.applied.len())),
        ),
        ("fixes", fixes),
        ("unchecked files", each(&result.unchecked_files, |file| format!("? {} unchecked", style.path(file)))),
        ("warnings", each(&result.warnings, |it| format!("? {} {}", it.code, style.shorten_paths(&it.message)))),
        ("fixed errors", grouped('-', &result.fixed_diagnostics, style)),
        (
            "changed exports",
            each(impact.flat_map(|it| &it.changed_exports), |it| {
                format!("~ {} {} {} refs={}", style.path(&it.file), it.name, word(it.kind), it.references.len())
            }),
        ),
        (
            "lines of impact",
            each(tests, |it| {
                let tests: String =
                    it.affected_tests.iter().take(8).map(|file| format!(" {}", style.path(file))).collect();
                format!(
                    "> reaches declarations={} tests={}{tests}",
                    it.reached_declarations.len(),
                    it.affected_tests.len()
                )
            }),
        ),
        (
            "reasons",
            each(why.flat_map(|it| it.widened.iter().chain(&it.files)), |it| {
                format!("@ {} {}", style.path(&it.file), style.shorten_paths(&it.reason))
            }),
        ),
    ]
}

pub fn compact(result: &CandidateResult, style: &Style) -> String {
    let summary = &result.summary;
    let mut text = format!(
        "{} {} new={} fixed={} total={} ms={:.0}",
        clip(&one_line(&result.id), 200),
        word(result.verdict),
        summary.new_errors,
        summary.fixed_errors,
        summary.total_errors,
        summary.checked_ms
    );
    if summary.hidden_errors > 0 {
        text += &format!(" hidden={}", summary.hidden_errors);
    }
    let sections: Vec<Section> = sections(result, style).into_iter().filter(|(_, lines)| !lines.is_empty()).collect();
    let need = |(_, lines): &Section| lines.iter().map(|line| line.0.len() + 3).sum::<usize>().min(RESERVE);
    for (at, (what, lines)) in sections.iter().enumerate() {
        let (limit, mut rest) = (BUDGET.saturating_sub(sections[at + 1..].iter().map(need).sum()), 0);
        for (index, (line, items)) in lines.iter().enumerate() {
            if rest == 0 && (text.len() + line.len() < limit || (index == 0 && text.len() < limit)) {
                text += &format!("\n  {line}");
            } else {
                rest += items;
            }
        }
        if rest > 0 {
            text += &format!("\n  ... {rest} more {what}");
        }
    }
    text
}
