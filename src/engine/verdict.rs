//! Holds an analysis against the baseline, and gives the verdict.

use std::collections::{BTreeMap, BTreeSet};

use super::analysis::Analysis;
use super::coverage;
use super::workspace::Workspace;
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::{self, FilePath};
use crate::delta::{self, Context, Delta};
use crate::language::{self, Finding, Texts};
use crate::patch::Applied;
use crate::protocol::*;

/// The disk with a candidate on it, beside the baseline.
pub struct Comparison<'a> {
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    applied: &'a Applied,
    /// The files that differ.
    pub texts: Texts,
    gaps: Vec<Gap>,
    /// The configs of the projects that are checked less than they were.
    loosened: Vec<&'a FilePath>,
}

impl<'a> Comparison<'a> {
    pub fn new(workspace: &'a Workspace, analysis: &'a Analysis, applied: &'a Applied) -> Self {
        let texts = workspace.texts_since_baseline(&analysis.snapshot);
        let projects = workspace.baseline.projects.iter();
        let loosened = projects.filter(|(config, was)| analysis.model.is_looser_than(config, &was.options));
        Self {
            gaps: coverage::gaps(workspace, analysis, applied, &texts),
            loosened: loosened.map(|(config, _)| config).collect(),
            workspace,
            analysis,
            applied,
            texts,
        }
    }

    fn exists(&self, file: &str) -> bool {
        self.analysis.snapshot.peek_text(file).is_some()
    }

    /// Whether the old errors of the file that was `was`, and is `now`, can have gone without being repaired.
    fn escapes(&self, was: &str, now: &str) -> bool {
        let model = &self.analysis.model;
        let is_unseen = |gap: &Gap| {
            matches!(gap.reason, GapReason::Unreadable | GapReason::NotApplied)
                && (gap.file == now || path::below(&gap.file, now).is_some())
        };
        let holders = model.holders(now);
        let is_loosened = if holders.is_empty() {
            !self.loosened.is_empty() && (was == NO_FILE || model.reads(now))
        } else {
            holders.iter().any(|config| self.loosened.contains(&config))
        };
        self.gaps.iter().any(is_unseen) || is_loosened || self.is_checked_less(was, now)
    }

    fn is_checked_less(&self, was: &str, now: &str) -> bool {
        self.analysis.model.checks_less(was, now) && self.exists(now)
    }

    /// The files that differ, and the untouched ones that lost an error: their code shows whether it was only silenced.
    fn texts_to_pair(&self) -> Texts {
        let mut texts = self.texts.clone();
        // A file that is gone from the disk may have been moved to where no project reads it.
        if texts.values().any(|(_, after)| after.is_none()) {
            for (file, _) in self.workspace.changed_digests.iter().filter(|(_, was)| was.is_none()) {
                if let Some(text) = self.analysis.snapshot.peek_text(file) {
                    texts.entry(file.clone()).or_insert((None, Some(text)));
                }
            }
        }
        for (file, before) in &self.workspace.baseline.findings {
            let has_lost_one = self.analysis.findings.get(file).map_or(0, |now| now.len()) < before.len();
            if has_lost_one
                && !texts.contains_key(file)
                && let Some(text) = self.workspace.baseline.texts.get(file)
            {
                texts.insert(file.clone(), (Some(text.clone()), Some(text.clone())));
            }
        }
        texts
    }

    #[tracing::instrument(name = "pair", skip_all)]
    pub fn delta(&self) -> Delta<'a> {
        let model = &self.analysis.model;
        let context = Context {
            texts: &self.texts_to_pair(),
            renames: &self.applied.renames,
            escapes: &|was, now| self.escapes(was, now),
            is_checked: &|file| !model.holders(file).is_empty(),
            syntax: &*model.syntax(),
        };
        let mut delta = delta::compare(&self.workspace.baseline.findings, &self.analysis.findings, &context);
        let of_file = |kind, file: &str| Suppression { kind, file: file.to_owned(), position: None };
        let excluded: Vec<_> =
            self.excluded(&delta).into_iter().map(|file| of_file(SuppressionKind::FileExcluded, file)).collect();
        delta.suppressions.extend(self.loosened.iter().map(|config| of_file(SuppressionKind::ConfigLoosened, config)));
        delta.suppressions.extend(excluded);
        delta
    }

    /// The files that still exist, and are checked less or not at all.
    fn excluded<'d>(&'d self, delta: &'d Delta) -> BTreeSet<&'d str> {
        let model = &self.analysis.model;
        let is_held = |file: &str| !model.holders(file).is_empty();
        let was_held =
            |file: &FilePath| self.workspace.baseline.texts.contains_key(file) && self.texts.contains_key(file);
        let gone: Vec<&FilePath> = self.texts.keys().filter(|file| was_held(file) && !self.exists(file)).collect();
        let moved_out = delta.moved_out.iter().filter(|now| gone.iter().any(|was| self.is_checked_less(was, now)));
        let mut excluded: BTreeSet<&str> = moved_out.map(|file| &**file).collect();
        // A listed file can leave a project only through a change to something that is no source.
        if self.texts.keys().any(|file| !is_held(file)) {
            let listed = self.workspace.baseline.projects.values().flat_map(|project| &project.roots);
            excluded.extend(listed.filter(|file| !is_held(file) && self.exists(file)).map(|file| &**file));
        }
        excluded
    }

    /// With what only their files' texts can tell, as far as `options` ask for it.
    fn new_diagnostics(&self, findings: &[&Finding], options: &JudgeOptions) -> Vec<Diagnostic> {
        if !options.frames && !options.ends {
            return findings.iter().map(|finding| finding.diagnostic()).collect();
        }
        let mut indexes: BTreeMap<&str, Option<LineIndex>> = BTreeMap::new();
        let mut diagnostics = Vec::new();
        for finding in findings {
            let index = indexes.entry(finding.place()).or_insert_with_key(|file| {
                self.analysis.snapshot.peek_text(file).map(|source| LineIndex::new(&source.text))
            });
            let mut diagnostic = finding.diagnostic();
            if let Some((index, at)) = index.as_ref().zip(finding.position) {
                diagnostic.source_line = options.frames.then(|| index.line(at.line as usize - 1).trim_end().to_owned());
                diagnostic.end = options.ends.then(|| index.position(Utf16Offset(finding.start.0 + finding.length)));
            }
            diagnostics.push(diagnostic);
        }
        diagnostics
    }

    /// Written by the candidate, and read by no project.
    fn unchecked_files(&self) -> Vec<String> {
        let written = self.analysis.snapshot.overlay().iter().filter(|(_, text)| text.is_some()).map(|(file, _)| file);
        let unread = written.filter(|file| !self.analysis.model.reads(file));
        unread.chain(&self.applied.unreadable).map(|file| file.to_string()).collect()
    }

    pub fn result(&self, id: &str, options: &JudgeOptions) -> CandidateResult {
        let Analysis { model, findings, snapshot, .. } = self.analysis;
        let delta = self.delta();
        let passes = delta.new.is_empty()
            && (delta.suppressions.is_empty() || !options.forbid_suppressions)
            && (self.gaps.is_empty() || !options.require_coverage);
        let diagnostics = |findings: &[&Finding]| findings.iter().map(|finding| finding.diagnostic()).collect();
        let reworded =
            |(was, is): &(&Finding, &Finding)| ChangedDiagnostic { before: was.diagnostic(), after: is.diagnostic() };
        let written: Vec<&FilePath> = snapshot.overlay().keys().collect();
        CandidateResult {
            verdict: if passes { Verdict::Pass } else { Verdict::Fail },
            coverage: if self.gaps.is_empty() { CoverageLevel::Full } else { CoverageLevel::Partial },
            gaps: self.gaps.clone(),
            summary: Summary {
                new_errors: delta.new.len() as u32,
                fixed_errors: delta.fixed.len() as u32,
                hidden_errors: delta.hidden.len() as u32,
                total_errors: language::count(findings),
                checked_files: self.analysis.checked_files(),
                checked_ms: 0.0,
            },
            new_diagnostics: self.new_diagnostics(&delta.new, options),
            fixed_diagnostics: diagnostics(&delta.fixed),
            changed_diagnostics: delta.reworded.iter().map(reworded).collect(),
            suppressions: delta.suppressions,
            unchecked_files: self.unchecked_files(),
            warnings: self.applied.warnings.iter().cloned().chain(model.warnings(&written, findings)).collect(),
            explanation: options.explain.then(|| self.analysis.explain()),
            ..CandidateResult::undecided(id, 0)
        }
    }
}
