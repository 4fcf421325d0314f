//! Holds a checked state against the baseline, and gives the verdict.

use std::collections::BTreeMap;

use super::Session;
use super::state::State;
use crate::base::lines::LineIndex;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::delta::{self, Context, Delta, Texts};
use crate::language::{Finding, Findings};
use crate::patch::Applied;
use crate::protocol::*;
use crate::typescript::families::family;
use crate::typescript::files::{in_node_modules, is_code, is_declaration, is_javascript, is_json, is_typescript};
use crate::typescript::outline::{NoLookup, TypeScriptSyntax};
use crate::vfs::{Entry, Overlay};

/// The disk with an overlay, checked.
pub struct Trial {
    pub state: State,
    pub overlay: Overlay,
    pub findings: Findings,
}

impl Trial {
    pub fn new(state: State, overlay: Overlay) -> Self {
        Self { findings: state.findings(), state, overlay }
    }
}

impl Session {
    /// A file's text on the disk. Questions of the compiler may be left showing an overlay.
    pub(super) fn disk_text(&self, file: &str) -> Option<Source> {
        self.vfs.set_overlay(Overlay::new());
        self.vfs.peek_text(file)
    }

    pub(super) fn text_in(&self, trial: &Trial, file: &str) -> Option<Source> {
        trial.overlay.get(file).cloned().unwrap_or_else(|| self.disk_text(file))
    }

    /// The files that differ between the baseline and `trial`.
    pub(super) fn texts(&self, trial: &Trial) -> Texts {
        let before = |file: &FilePath| {
            self.baseline
                .texts
                .get(file)
                .cloned()
                .or_else(|| (!self.drift.contains(file)).then(|| self.disk_text(file))?)
        };
        let both = self
            .drift
            .iter()
            .chain(trial.overlay.keys())
            .map(|file| (file.clone(), (before(file), self.text_in(trial, file))));
        both.filter(|(_, (before, after))| before.as_ref().map(|it| it.hash) != after.as_ref().map(|it| it.hash))
            .collect()
    }

    fn loosened<'t>(&self, trial: &'t Trial) -> Vec<&'t super::state::Program> {
        let major = self.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(7);
        let was = |config: &FilePath| self.baseline.projects.get(config).map(|project| &project.options);
        let loosens = |now: &crate::typescript::checker::ProjectListing| {
            was(&now.config)
                .is_some_and(|was| *was != now.options && crate::typescript::options::loosens(was, &now.options, major))
        };
        trial.state.programs.iter().filter(|program| loosens(&program.project.listing)).collect()
    }

    pub(super) fn delta<'t>(&'t self, trial: &'t Trial, renames: &[(FilePath, FilePath)]) -> Delta<'t> {
        let (texts, loosened) = (self.texts(trial), self.loosened(trial));
        let escapes = |was: &str, now: &str| match trial.state.module_at(now) {
            None => {
                is_code(was) && !in_node_modules(now) && self.text_in(trial, now).is_some()
                    || (was == NO_FILE || is_json(was)) && !loosened.is_empty()
            }
            Some((program, _)) => {
                let untyped = is_typescript(was) && is_javascript(now) && !program.project.flag("checkJs");
                let declares_only = !is_declaration(was) && is_declaration(now);
                untyped || declares_only || loosened.iter().any(|program| program.module_at(now).is_some())
            }
        };
        let mut delta = delta::compare(
            &self.baseline.findings,
            &trial.findings,
            &Context { texts: &texts, renames, escapes: &escapes, syntax: &TypeScriptSyntax::new(&NoLookup) },
        );
        delta.suppressions.retain(|suppression| trial.state.module_at(&suppression.file).is_some());
        let whole = |kind, file: &str| Suppression { kind, file: file.to_owned(), position: None };
        delta
            .suppressions
            .extend(loosened.iter().map(|program| whole(SuppressionKind::ConfigLoosened, program.config())));
        // Only a config, or a move, can take a listed file out of the program.
        let mut excluded: Vec<&str> = delta.moved_out.iter().map(|file| &**file).collect();
        if texts.keys().any(|file| !is_code(file)) {
            excluded.extend(self.baseline.projects.values().flat_map(|project| &project.roots).map(|root| &**root));
        }
        excluded.retain(|file| trial.state.module_at(file).is_none() && self.text_in(trial, file).is_some());
        excluded.sort_unstable();
        excluded.dedup();
        let excluded: Vec<_> = excluded.into_iter().map(|file| whole(SuppressionKind::FileExcluded, file)).collect();
        delta.suppressions.extend(excluded);
        delta
    }

    pub(super) fn verdict(
        &self,
        id: &str,
        trial: &Trial,
        applied: &Applied,
        options: &JudgeOptions,
    ) -> CandidateResult {
        let delta = self.delta(trial, &applied.renames);
        let mut lines: BTreeMap<&str, Option<LineIndex>> = BTreeMap::new();
        let mut new_diagnostics = Vec::new();
        for finding in &delta.new {
            let framed = finding.position.filter(|_| options.frames).and_then(|position| {
                let index = lines
                    .entry(finding.place())
                    .or_insert_with(|| self.text_in(trial, finding.place()).map(|it| LineIndex::new(&it.text)));
                Some(index.as_ref()?.line(position.line as usize - 1).trim_end().to_owned())
            });
            new_diagnostics.push(Diagnostic { source_line: framed, ..finding.diagnostic() });
        }
        let is_read = |file: &FilePath| {
            trial.state.module_at(file).is_some()
                || (!is_code(file) && (self.vfs.was_read(file) || self.vfs.was_read_in_overlay(file)))
        };
        let written =
            trial.overlay.iter().filter(|(file, text)| text.is_some() && !is_read(file)).map(|(file, _)| file);
        let unchecked_files: Vec<String> = written.chain(&applied.unreadable).map(|file| file.to_string()).collect();
        let stray = unchecked_files.iter().filter(|file| is_typescript(file));
        let gaps: Vec<Gap> =
            stray.map(|file| Gap::new(file, GapReason::NoProject, "no project reads this file")).collect();
        let uncovered = options.require_coverage && !gaps.is_empty();
        let forbidden = options.forbid_suppressions && !delta.suppressions.is_empty();
        CandidateResult {
            verdict: if delta.new.is_empty() && !forbidden && !uncovered { Verdict::Pass } else { Verdict::Fail },
            coverage: if gaps.is_empty() { CoverageLevel::Full } else { CoverageLevel::Partial },
            gaps,
            summary: Summary {
                new_errors: delta.new.len() as u32,
                fixed_errors: delta.fixed.len() as u32,
                hidden_errors: delta.hidden.len() as u32,
                total_errors: crate::language::count(&trial.findings),
                ..Summary::default()
            },
            new_diagnostics,
            fixed_diagnostics: delta.fixed.iter().map(|finding| finding.diagnostic()).collect(),
            changed_diagnostics: delta
                .reworded
                .iter()
                .map(|(was, is)| ChangedDiagnostic { before: was.diagnostic(), after: is.diagnostic() })
                .collect(),
            suppressions: delta.suppressions,
            unchecked_files,
            warnings: applied.warnings.iter().cloned().chain(self.missing_packages(trial)).collect(),
            ..CandidateResult::undecided(id, 0)
        }
    }

    /// Everything from a package that is not installed is `any`, so its uses were not checked.
    fn missing_packages(&self, trial: &Trial) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (file, findings) in trial.overlay.keys().filter_map(|file| trial.findings.get_key_value(file)) {
            let Some((program, module)) = trial.state.module_at(file) else { continue };
            let aliases = program.project.listing.options.get("paths").and_then(|paths| paths.as_object());
            let unresolved: Vec<&Finding> = findings.iter().filter(|finding| family(finding) == 2307).collect();
            let lines = (!unresolved.is_empty()).then(|| LineIndex::new(&module.facts.source.text));
            for (finding, lines) in unresolved.into_iter().zip(std::iter::repeat(lines.as_ref()).flatten()) {
                let specifier = lines.text()[finding.bytes(lines)].trim_matches(['"', '\'', '`']);
                let package = specifier
                    .split('/')
                    .take(if specifier.starts_with('@') { 2 } else { 1 })
                    .collect::<Vec<_>>()
                    .join("/");
                let aliased = |pattern: &String| {
                    pattern
                        .split_once('*')
                        .map_or(pattern == specifier, |(start, _)| !start.is_empty() && specifier.starts_with(start))
                };
                let installed =
                    |dir: &str| self.vfs.peek(&path::join(dir, &format!("node_modules/{package}"))).1 != Entry::Missing;
                let local = specifier.starts_with(['.', '/', '#', '~'])
                    || specifier.contains(':')
                    || aliases.is_some_and(|paths| paths.keys().any(aliased));
                let warning = Warning::new(
                    "package_not_installed",
                    format!("{file} imports {package:?}, which is not installed, so its uses were not checked"),
                );
                if !local && !path::ancestors(file).any(installed) && !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
        warnings
    }
}
