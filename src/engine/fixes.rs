//! Tries fixes: each is laid over the candidate and re-checked by the project's own checker.

use std::rc::Rc;

use super::advance::advance;
use super::analysis::Analysis;
use super::loading::unloaded_reached;
use super::verdict::Comparison;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::delta::{self, Context, Delta};
use crate::language::{Finding, FixSource, Proposal, Texts};
use crate::patch::Applied;
use crate::protocol::{CandidateResult, Confidence, JudgeOptions, RepairAction, Repaired, Warning};

const MOST_ERRORS: usize = 50;
const MOST_TRIALS: usize = 200;
/// How many errors deep a repair follows one fix uncovering the next.
const MOST_UNCOVERED: usize = 3;

/// What came of applying a proposal.
struct Tried {
    proposal: Proposal,
    before: Rc<Analysis>,
    after: Rc<Analysis>,
    gone: Vec<Finding>,
    appeared: Vec<Finding>,
}

impl Tried {
    fn verifies(&self, error: &Finding) -> bool {
        self.appeared.is_empty() && self.gone.contains(error)
    }

    fn action(&self, error: &Finding, confidence: Confidence) -> RepairAction {
        RepairAction { verified: self.verifies(error), confidence, ..self.proposal.action(&error.code, error.place()) }
    }
}

/// Fixes in the order in which they apply, and what they lead to.
struct Repair {
    actions: Vec<RepairAction>,
    result: Rc<Analysis>,
}

struct Search<'a> {
    workspace: &'a Workspace,
    applied: &'a Applied,
    options: &'a JudgeOptions,
    trials: usize,
    tried: Vec<Rc<Tried>>,
    warnings: Vec<Warning>,
}

/// Adds `fixes` and `repaired`, as far as `options` ask for them. `result` is that of `analysis`.
#[tracing::instrument(name = "fixes", skip_all)]
pub fn add_to(
    result: &mut CandidateResult,
    workspace: &Workspace,
    mut analysis: Analysis,
    applied: &Applied,
    options: &JudgeOptions,
) -> Result<()> {
    let mut search = Search { workspace, applied, options, trials: 0, tried: Vec::new(), warnings: Vec::new() };
    let mut errors = Vec::new();
    if !result.new_diagnostics.is_empty() {
        errors = search.new_errors(&analysis);
        analysis.model.settle();
    }
    if errors.len() > MOST_ERRORS {
        search.warn("fix_limit", format!("fixes were sought for the first {MOST_ERRORS} of {} errors", errors.len()));
    }
    let analysis = Rc::new(analysis);
    if options.with_fixes {
        result.fixes = search.offer(&analysis, &errors[..errors.len().min(MOST_ERRORS)])?;
    }
    if options.repair {
        result.repaired = Some(search.repair_all(analysis, errors)?);
    }
    result.warnings.extend(search.warnings);
    Ok(())
}

/// What became of the errors between two analyses, the second of which has more laid over it.
fn difference<'a>(before: &'a Analysis, after: &'a Analysis) -> Delta<'a> {
    let both = |file: &_| (before.snapshot.peek_text(file), after.snapshot.peek_text(file));
    let changes = after.snapshot.changes_since(&before.snapshot);
    let texts: Texts = changes.paths().map(|file| (file.clone(), both(&**file))).collect();
    let context = Context {
        texts: &texts,
        renames: &[],
        escapes: &|_, _| false,
        is_checked: &|_| true,
        syntax: &*after.model.syntax(),
    };
    delta::compare(&before.findings, &after.findings, &context)
}

fn confidence(tried: &Tried, error: &Finding, choices: &[Rc<Tried>]) -> Confidence {
    if !tried.verifies(error) {
        return Confidence::Low;
    }
    let verified: Vec<&Proposal> = choices.iter().filter(|it| it.verifies(error)).map(|it| &it.proposal).collect();
    tried.proposal.confidence_among(&verified)
}

impl Search<'_> {
    fn warn(&mut self, code: &str, message: String) {
        let warning = Warning::new(code, message);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn new_errors(&self, analysis: &Analysis) -> Vec<Finding> {
        Comparison::new(self.workspace, analysis, self.applied).delta().new.into_iter().cloned().collect()
    }

    /// The fixes for all of `errors`, best first.
    fn offer(&mut self, analysis: &Rc<Analysis>, errors: &[Finding]) -> Result<Vec<RepairAction>> {
        // One missing import makes many errors, so the derived fixes for all are tried before the checker is asked for any.
        for error in errors {
            self.try_all(analysis, error, FixSource::Derived, &mut Vec::new())?;
        }
        let rank = |action: &RepairAction| (action.confidence, !action.verified);
        let mut actions: Vec<RepairAction> = Vec::new();
        for error in errors {
            let choices = self.choices(analysis, error)?;
            for tried in &choices {
                let action = tried.action(error, confidence(tried, error, &choices));
                match actions.iter_mut().find(|known| known.edits == action.edits) {
                    Some(known) if rank(&action) < rank(known) => *known = action,
                    Some(_) => {}
                    None => actions.push(action),
                }
            }
        }
        actions.sort_by_key(rank);
        Ok(actions)
    }

    /// The fixes for one error. The checker's own need a program of their own, so it is asked only where ours fail.
    fn choices(&mut self, analysis: &Rc<Analysis>, error: &Finding) -> Result<Vec<Rc<Tried>>> {
        let mut choices = Vec::new();
        self.try_all(analysis, error, FixSource::Derived, &mut choices)?;
        let declares_its_name = |tried: &Rc<Tried>| {
            Rc::ptr_eq(&tried.before, analysis) && tried.proposal.declares_name && tried.gone.contains(error)
        };
        let has_a_fix = choices.iter().any(|tried| tried.verifies(error)) || self.tried.iter().any(declares_its_name);
        if !has_a_fix {
            let source = if self.options.quick_fixes { FixSource::PackageImports } else { FixSource::Checker };
            self.try_all(analysis, error, source, &mut choices)?;
        }
        Ok(choices)
    }

    fn try_all(
        &mut self,
        analysis: &Rc<Analysis>,
        error: &Finding,
        source: FixSource,
        choices: &mut Vec<Rc<Tried>>,
    ) -> Result<()> {
        let proposals = analysis.model.propose(error, source, &self.workspace.roots.workspace)?;
        if let Some(failure) = proposals.failure {
            self.warn("fix_provider_failed", format!("the checker's own fixes for {} failed: {failure}", error.code));
        }
        for proposal in proposals.list {
            if choices.iter().all(|known| known.proposal.choice != proposal.choice) {
                choices.extend(self.try_one(analysis, proposal)?);
            }
        }
        Ok(())
    }

    /// `None` for a proposal that adds a suppression, comes past the limit, or cannot be checked in full.
    fn try_one(&mut self, before: &Rc<Analysis>, proposal: Proposal) -> Result<Option<Rc<Tried>>> {
        let is_same = |known: &&Rc<Tried>| {
            Rc::ptr_eq(&known.before, before) && known.proposal.edits.spans == proposal.edits.spans
        };
        if let Some(known) = self.tried.iter().find(is_same) {
            return Ok(Some(known.clone()));
        }
        if self.trials == MOST_TRIALS {
            self.warn("fix_limit", format!("the search for fixes stopped after {MOST_TRIALS} re-checks"));
            return Ok(None);
        }
        self.trials += 1;
        let mut after = advance(before, before.snapshot.with_overlay(proposal.edits.result.clone()))?;
        if !unloaded_reached(&*before.model, &*after.model).is_empty() {
            self.warn("fix_limit", "a fix was left out, since it reaches projects that are not loaded".to_owned());
            return Ok(None);
        }
        after.model.settle();
        // Every trial is kept until the search ends, and few are built upon.
        after.model.release_views();
        let Delta { fixed, new, suppressions, .. } = difference(before, &after);
        if !suppressions.is_empty() {
            return Ok(None);
        }
        let (gone, appeared) = (fixed.into_iter().cloned().collect(), new.into_iter().cloned().collect());
        let tried = Rc::new(Tried { proposal, before: before.clone(), after: Rc::new(after), gone, appeared });
        self.tried.push(tried.clone());
        Ok(Some(tried))
    }

    /// Applies high-confidence fixes until none is left.
    fn repair_all(&mut self, mut analysis: Rc<Analysis>, mut errors: Vec<Finding>) -> Result<Repaired> {
        let mut applied = Vec::new();
        while let Some(repair) = self.next_repair(&analysis, &errors)? {
            applied.extend(repair.actions);
            analysis = repair.result;
            errors = self.new_errors(&analysis);
        }
        let texts = analysis.snapshot.overlay().iter();
        for (file, _) in texts.clone().filter(|(file, text)| {
            !self.applied.overlay.contains_key(*file) && text.as_ref().is_some_and(Source::has_undecoded_bytes)
        }) {
            self.warn(
                "not_utf8",
                format!(
                    "{file} has bytes that are not UTF-8, which `repaired` shows as U+FFFD: apply its fixes instead"
                ),
            );
        }
        Ok(Repaired {
            verdict: Comparison::new(self.workspace, &analysis, self.applied).result("", self.options).verdict,
            files: texts.map(|(file, text)| (file.to_string(), text.as_ref().map(Source::saved))).collect(),
            applied,
        })
    }

    fn next_repair(&mut self, analysis: &Rc<Analysis>, errors: &[Finding]) -> Result<Option<Repair>> {
        for depth in [0, MOST_UNCOVERED] {
            for error in errors.iter().take(MOST_ERRORS) {
                if let Some(repair) = self.repair(analysis, error, depth)? {
                    return Ok(Some(repair));
                }
            }
        }
        Ok(None)
    }

    /// A high-confidence fix for `error`. A missing name hides the errors in its uses, so the only plain fix also counts
    /// if all that it uncovers can be repaired in turn, up to `depth` errors deep.
    fn repair(&mut self, start: &Rc<Analysis>, error: &Finding, depth: usize) -> Result<Option<Repair>> {
        let choices = self.choices(start, error)?;
        let by = |tried: &Tried| Repair {
            actions: vec![RepairAction { verified: true, ..tried.action(error, Confidence::High) }],
            result: tried.after.clone(),
        };
        if let Some(tried) = choices.iter().find(|tried| confidence(tried, error, &choices) == Confidence::High) {
            return Ok(Some(by(tried)));
        }
        let (Some(first), Some(deeper)) = (only_plain_fix(&choices, error), depth.checked_sub(1)) else {
            return Ok(None);
        };
        let mut repair = by(first);
        loop {
            let uncovered = difference(start, &repair.result).new.first().copied().cloned();
            let Some(uncovered) = uncovered else { return Ok(Some(repair)) };
            let Some(more) = self.repair(&repair.result, &uncovered, deeper)? else { return Ok(None) };
            repair.actions.extend(more.actions);
            repair.result = more.result;
        }
    }
}

/// The plain fix that removes `error`, if no other is as plain.
fn only_plain_fix<'c>(choices: &'c [Rc<Tried>], error: &Finding) -> Option<&'c Tried> {
    let removing = || choices.iter().filter(|tried| tried.gone.contains(error));
    let best = removing().filter_map(|tried| tried.proposal.rank()).min()?;
    match removing().filter(|tried| tried.proposal.rank() == Some(best)).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}
