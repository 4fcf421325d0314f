//! For a person at a terminal: code frames, and colour where it is wanted.

use super::coverage;
use super::frame::frame;
use super::style::{Colour, Style};
use super::text::{harmless, one_line, without_commands};
use crate::base::text::clip;
use crate::protocol::{
    CandidateResult, ChangedExport, Diagnostic, Explanation, Impact, Position, RepairAction, Verdict, word,
};

const LONGEST_EDIT: usize = 200;
const LONGEST_TYPE: usize = 400;

pub fn pretty(result: &CandidateResult, style: &Style) -> String {
    let mut page = Page { style, lines: vec![heading(result, style)] };
    page.errors(result);
    page.suppressions(result);
    page.coverage(result);
    page.warnings(result);
    page.fixes(result);
    if let Some(impact) = &result.impact {
        page.impact(impact);
    }
    if let Some(explanation) = &result.explanation {
        page.explanation(explanation);
    }
    without_commands(&page.lines.join("\n"))
}

fn heading(result: &CandidateResult, style: &Style) -> String {
    let summary = &result.summary;
    let verdict = match result.verdict {
        Verdict::Pass => style.paint(Colour::Green, "PASS"),
        Verdict::Fail => style.paint(Colour::Red, "FAIL"),
    };
    let mut counts = vec![format!("{} new", summary.new_errors), format!("{} fixed", summary.fixed_errors)];
    if summary.hidden_errors > 0 {
        counts.push(format!("{} hidden", summary.hidden_errors));
    }
    counts.push(format!("{} in all", summary.total_errors));
    if result.stopped_early == Some(true) {
        counts.push("stopped early".to_owned());
    }
    let gaps = coverage::gaps(result);
    if !gaps.is_empty() {
        counts.push(counted(gaps.len(), "gap"));
    }
    let files = counted(summary.checked_files as usize, "file");
    let cost = style.paint(Colour::Dim, &format!("({files} re-checked in {:.0} ms)", summary.checked_ms));
    format!("{verdict} {}  {} {cost}", one_line(&result.id), counts.join(", "))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The lines so far. Below the heading, each entry has a label, and its details are indented further.
struct Page<'a> {
    style: &'a Style,
    lines: Vec<String>,
}

impl Page<'_> {
    fn errors(&mut self, result: &CandidateResult) {
        if let Some(error) = &result.error {
            self.entry(Colour::Red, &word(error.code), self.prose(&error.message));
        }
        for error in &result.new_diagnostics {
            self.entry(Colour::Red, "error", self.diagnostic(error));
            self.lines.extend(frame(error, self.style));
            for note in error.related.iter().flatten() {
                self.detail(format!("{} {}", self.place(&note.file, note.position), self.prose(&note.message)));
            }
        }
        for error in &result.fixed_diagnostics {
            self.entry(Colour::Green, "fixed", self.diagnostic(error));
        }
    }

    fn suppressions(&mut self, result: &CandidateResult) {
        for suppression in &result.suppressions {
            let place = self.place(&suppression.file, suppression.position);
            self.entry(Colour::Yellow, "silenced", format!("{place} {}", suppression.kind.describe()));
        }
    }

    fn coverage(&mut self, result: &CandidateResult) {
        let (colour, label) = if coverage::gaps_are_errors(result, self.style) {
            (Colour::Red, "error")
        } else {
            (Colour::Yellow, "gap")
        };
        for gap in coverage::gaps(result) {
            let message = self.prose(&gap.message);
            self.entry(colour, label, format!("{} unchecked ({}): {message}", self.file(&gap.file), word(gap.reason)));
        }
        for file in coverage::other_unchecked_files(result) {
            self.entry(Colour::Yellow, "unchecked", format!("{} is read by no project", self.file(file)));
        }
    }

    fn warnings(&mut self, result: &CandidateResult) {
        for warning in &result.warnings {
            self.entry(Colour::Yellow, "warning", self.prose(&warning.message));
        }
    }

    fn fixes(&mut self, result: &CandidateResult) {
        for fix in &result.fixes {
            self.fix(fix);
        }
        if let Some(repaired) = &result.repaired {
            let outcome = format!("{} after {} fixes", word(repaired.verdict), repaired.applied.len());
            self.entry(Colour::Green, "repaired", outcome);
        }
    }

    fn fix(&mut self, fix: &RepairAction) {
        let description = self.prose(&fix.description);
        let proof = if fix.verified { "verified" } else { "unverified" };
        self.entry(
            Colour::Green,
            "fix",
            format!("{description} ({}, {}, {proof})", fix.for_code, word(fix.confidence)),
        );
        for edit in &fix.edits {
            self.detail(format!("{} {:?}", self.place(&edit.file, edit.position), clip(&edit.new_text, LONGEST_EDIT)));
        }
    }

    fn impact(&mut self, impact: &Impact) {
        for export in &impact.changed_exports {
            self.export(export);
        }
        let declarations = counted(impact.reached_declarations.len(), "declaration");
        let tests = counted(impact.affected_tests.len(), "test file");
        self.entry(Colour::Cyan, "reaches", format!("{declarations} and {tests}"));
        for file in &impact.affected_tests {
            self.entry(Colour::Cyan, "test", self.file(file));
        }
    }

    fn export(&mut self, export: &ChangedExport) {
        let subject = format!("{} of {}", one_line(&export.name), self.file(&export.file));
        let references = export.references.len();
        self.entry(Colour::Cyan, "export", format!("{subject}: {}, {references} references", word(export.kind)));
        for (sign, side) in [('-', &export.before), ('+', &export.after)] {
            if let Some(text) = side {
                self.detail(format!("{sign} {}", self.prose(&clip(text, LONGEST_TYPE))));
            }
        }
    }

    fn explanation(&mut self, explanation: &Explanation) {
        for config in explanation.configs.iter().flatten() {
            self.entry(Colour::Dim, "found", format!("{}: {}", self.file(&config.file), self.prose(&config.reason)));
        }
        for project in &explanation.widened {
            let text = format!("all of {}: {}", self.file(&project.file), self.prose(&project.reason));
            self.entry(Colour::Dim, "checked", text);
        }
        for file in &explanation.files {
            self.entry(Colour::Dim, "checked", format!("{}: {}", self.file(&file.file), self.prose(&file.reason)));
        }
    }

    fn entry(&mut self, colour: Colour, label: &str, text: String) {
        self.lines.push(format!("  {} {text}", self.style.paint(colour, label)));
    }

    fn detail(&mut self, text: String) {
        self.lines.push(format!("    {text}"));
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> String {
        let place = self.place(&diagnostic.file, diagnostic.position);
        format!("{place} {} {}", diagnostic.code, self.prose(&diagnostic.message))
    }

    /// A message whose later lines are indented as details.
    fn prose(&self, message: &str) -> String {
        harmless(&self.style.shorten_paths(message)).replace('\n', "\n    ")
    }

    fn place(&self, file: &str, position: Option<Position>) -> String {
        self.style.paint(Colour::Cyan, &self.style.place(file, position))
    }

    fn file(&self, file: &str) -> String {
        self.place(file, None)
    }
}
