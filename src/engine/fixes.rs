//! Tries fixes: each is laid over the candidate and re-checked by the project's own compiler.

use std::rc::Rc;

use super::Session;
use super::compiler::Compiler;
use super::link::Step;
use super::recheck::advance;
use super::verdict::Trial;
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::delta::{self, Context, Texts};
use crate::language::Finding;
use crate::patch::Applied;
use crate::protocol::{CandidateResult, Confidence, JudgeOptions, RepairAction, Repaired, Warning};
use crate::typescript::checker::{FixRequest, RawFix};
use crate::typescript::codes::number;
use crate::typescript::files::is_dependency;
use crate::typescript::outline::{NoLookup, TypeScriptSyntax};
use crate::typescript::repair::{Importer, Proposal, derive};

const MOST_ERRORS: usize = 50;
const MOST_TRIALS: usize = 200;
/// How many errors deep a repair follows one fix uncovering the next.
const MOST_UNCOVERED: usize = 3;

/// What came of applying a proposal.
struct Tried {
    proposal: Proposal,
    after: Trial,
    gone: Vec<Finding>,
    appeared: Vec<Finding>,
}

impl Tried {
    fn verifies(&self, error: &Finding) -> bool {
        self.appeared.is_empty() && self.gone.contains(error)
    }
}

struct Mender<'a> {
    session: &'a Session,
    compiler: &'a Compiler<'a>,
    quick: bool,
    trials: usize,
    /// By the state that they started from.
    tried: Vec<(u64, Rc<Tried>)>,
    warnings: Vec<Warning>,
}

impl Session {
    pub(super) fn mend(
        &self,
        compiler: &Compiler,
        mut trial: Trial,
        applied: &Applied,
        options: &JudgeOptions,
        result: &mut CandidateResult,
    ) -> Result<()> {
        let mut mender = Mender {
            session: self,
            compiler,
            quick: options.quick_fixes,
            trials: 0,
            tried: Vec::new(),
            warnings: Vec::new(),
        };
        let new_errors =
            |trial: &Trial| self.delta(trial, &applied.renames).new.into_iter().cloned().collect::<Vec<_>>();
        let mut errors = if result.new_diagnostics.is_empty() { Vec::new() } else { new_errors(&trial) };
        if !errors.is_empty() {
            trial.state.settle();
        }
        if errors.len() > MOST_ERRORS {
            mender
                .warn("fix_limit", format!("fixes were sought for the first {MOST_ERRORS} of {} errors", errors.len()));
        }
        if options.with_fixes {
            result.fixes = mender.offer(&trial, &errors)?;
        }
        if options.repair {
            let (mut last, mut actions): (Option<Rc<Tried>>, _) = (None, Vec::new());
            while let Some((steps, after)) =
                mender.next_repair(last.as_ref().map_or(&trial, |last| &last.after), &errors)?
            {
                actions.extend(steps);
                errors = new_errors(&after.after);
                last = Some(after);
            }
            let end = last.as_ref().map_or(&trial, |last| &last.after);
            let files =
                end.overlay.iter().map(|(file, text)| (file.to_string(), text.as_ref().map(Source::saved))).collect();
            result.repaired =
                Some(Repaired { verdict: self.verdict("", end, applied, options).verdict, files, applied: actions });
        }
        result.warnings.extend(mender.warnings);
        Ok(())
    }
}

impl Mender<'_> {
    fn warn(&mut self, code: &str, message: String) {
        let warning = Warning::new(code, message);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn offer(&mut self, trial: &Trial, errors: &[Finding]) -> Result<Vec<RepairAction>> {
        let mut actions: Vec<RepairAction> = Vec::new();
        // One missing import makes many errors, so our own fixes for all of them are tried before any provider is asked.
        let own: Vec<_> =
            errors.iter().take(MOST_ERRORS).map(|error| self.own_choices(trial, error)).collect::<Result<_>>()?;
        for (error, own) in errors.iter().zip(own) {
            for (tried, confidence) in self.choices(trial, error, own)? {
                let action = tried.proposal.action(number(error), error.place(), tried.verifies(error), confidence);
                match actions.iter_mut().find(|known| known.edits == action.edits) {
                    Some(known) if (action.confidence, !action.verified) < (known.confidence, !known.verified) => {
                        *known = action
                    }
                    Some(_) => {}
                    None => actions.push(action),
                }
            }
        }
        actions.sort_by_key(|action| (action.confidence, !action.verified));
        Ok(actions)
    }

    fn own_choices(&mut self, trial: &Trial, error: &Finding) -> Result<Vec<Rc<Tried>>> {
        let mut all = Vec::new();
        if let Some((program, module)) = trial.state.module_at(error.place()) {
            let importer = Importer { graph: &program.graph, module, follows_node: program.project.follows_node() };
            self.attempt_all(trial, derive(error, &importer), &mut all)?;
        }
        Ok(all)
    }

    /// The fixes for one error, starting from `all` of ours. TypeScript's providers need a program of their own, so they
    /// are asked only where ours fail.
    fn choices(
        &mut self,
        trial: &Trial,
        error: &Finding,
        mut all: Vec<Rc<Tried>>,
    ) -> Result<Vec<(Rc<Tried>, Confidence)>> {
        let Some((program, module)) = trial.state.module_at(error.place()) else { return Ok(Vec::new()) };
        let from = super::compiler::key(&trial.overlay);
        let mut imports = self.tried.iter().filter(|(start, tried)| *start == from && tried.proposal.name == "import");
        let is_mended =
            all.iter().any(|tried| tried.verifies(error)) || imports.any(|(_, tried)| tried.gone.contains(error));
        if !self.quick && !is_mended {
            self.compiler.vfs.set_overlay(trial.overlay.clone());
            let request = FixRequest {
                state: format!("{from:x}"),
                file: module.path.clone(),
                code: number(error),
                start: error.start,
                length: error.length,
            };
            let suggested = self.compiler.checker.fixes(program.config(), &request)?;
            if let Some(failure) = suggested.failure {
                self.warn(
                    "fix_provider_failed",
                    format!("TypeScript's fixes for TS{} failed: {failure}", number(error)),
                );
            }
            self.attempt_all(trial, suggested.fixes, &mut all)?;
        }
        let verified: Vec<&Proposal> =
            all.iter().filter(|tried| tried.verifies(error)).map(|tried| &tried.proposal).collect();
        Ok(all
            .iter()
            .map(|tried| (tried.clone(), tried.proposal.confidence(tried.verifies(error), &verified)))
            .collect())
    }

    fn attempt_all(&mut self, trial: &Trial, fixes: Vec<RawFix>, all: &mut Vec<Rc<Tried>>) -> Result<()> {
        let session = self.session;
        let text_of = |name: &str| {
            let real: FilePath = session.vfs.peek(name).0.into();
            let own = path::below(&session.roots.workspace, &real).is_some() && !is_dependency(session.home(), &real);
            own.then(|| (real.clone(), session.text_in(trial, &real)))
        };
        for proposal in fixes.into_iter().filter_map(|fix| Proposal::new(fix, text_of)) {
            if !all.iter().any(|known| known.proposal.means_the_same(&proposal)) {
                all.extend(self.attempt(trial, proposal)?);
            }
        }
        Ok(())
    }

    /// `None` for a proposal that adds a suppression, or comes past the limit.
    fn attempt(&mut self, trial: &Trial, proposal: Proposal) -> Result<Option<Rc<Tried>>> {
        let from = super::compiler::key(&trial.overlay);
        if let Some((_, known)) =
            self.tried.iter().find(|(start, known)| *start == from && known.proposal.edits == proposal.edits)
        {
            return Ok(Some(known.clone()));
        }
        if self.trials == MOST_TRIALS {
            self.warn("fix_limit", format!("the search for fixes stopped after {MOST_TRIALS} re-checks"));
            return Ok(None);
        }
        self.trials += 1;
        let (session, compiler) = (self.session, self.compiler);
        let texts: Texts = proposal
            .result
            .iter()
            .map(|(file, after)| (file.clone(), (session.text_in(trial, file), after.clone())))
            .collect();
        compiler.vfs.set_overlay(trial.overlay.clone());
        let mut changes = compiler.vfs.changes_of(&proposal.result);
        changes.sought = !changes.created.is_empty();
        let overlay = trial.overlay.clone().into_iter().chain(proposal.result.clone()).collect();
        let step = Step { changes: &changes, before: Some(&trial.overlay), after: &overlay, on_disk: false };
        let mut state = advance(compiler, &trial.state, &step)?;
        state.settle();
        let after = Trial::new(state, overlay);
        let delta = delta::compare(
            &trial.findings,
            &after.findings,
            &Context { texts: &texts, renames: &[], escapes: &|_, _| false, syntax: &TypeScriptSyntax::new(&NoLookup) },
        );
        if !delta.suppressions.is_empty() {
            return Ok(None);
        }
        let (gone, appeared) = (delta.fixed.into_iter().cloned().collect(), delta.new.into_iter().cloned().collect());
        let tried = Rc::new(Tried { proposal, after, gone, appeared });
        self.tried.push((from, tried.clone()));
        Ok(Some(tried))
    }

    fn next_repair(&mut self, trial: &Trial, errors: &[Finding]) -> Result<Option<(Vec<RepairAction>, Rc<Tried>)>> {
        for depth in [0, MOST_UNCOVERED] {
            for error in errors.iter().take(MOST_ERRORS) {
                if let Some(found) = self.resolve(trial, error, depth)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// A high-confidence fix for `error`. A missing name is `any` and hides the errors in its uses, so the only plain fix
    /// also counts if all that it uncovers can be resolved in turn.
    fn resolve(
        &mut self,
        trial: &Trial,
        error: &Finding,
        depth: usize,
    ) -> Result<Option<(Vec<RepairAction>, Rc<Tried>)>> {
        let own = self.own_choices(trial, error)?;
        let choices = self.choices(trial, error, own)?;
        let action = |tried: &Tried| tried.proposal.action(number(error), error.place(), true, Confidence::High);
        if let Some((tried, _)) = choices.iter().find(|(_, confidence)| *confidence == Confidence::High) {
            return Ok(Some((vec![action(tried)], tried.clone())));
        }
        let plain = || {
            choices
                .iter()
                .map(|(tried, _)| tried)
                .filter(|tried| tried.gone.contains(error) && tried.proposal.plainness().is_some())
        };
        let best = plain().filter_map(|tried| tried.proposal.plainness()).min();
        let [first] = plain().filter(|tried| tried.proposal.plainness() == best).collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        let (mut actions, mut last) = (vec![action(first)], first.clone());
        let Some(deeper) = depth.checked_sub(1) else { return Ok(None) };
        loop {
            let texts = |file: &FilePath| {
                (file.clone(), (self.session.text_in(trial, file), self.session.text_in(&last.after, file)))
            };
            let context = Context {
                texts: &last.after.overlay.keys().map(texts).collect(),
                renames: &[],
                escapes: &|_, _| false,
                syntax: &TypeScriptSyntax::new(&NoLookup),
            };
            let Some(open) =
                delta::compare(&trial.findings, &last.after.findings, &context).new.first().copied().cloned()
            else {
                return Ok(Some((actions, last)));
            };
            let Some((more, next)) = self.resolve(&last.clone().after, &open, deeper)? else { return Ok(None) };
            actions.extend(more);
            last = next;
        }
    }
}
