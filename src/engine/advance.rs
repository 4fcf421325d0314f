//! From one analysis to that of another snapshot. A candidate, a change on disk, a commit and a trial fix all go this way.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, tidy};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::*;
use crate::vfs::Snapshot;

/// The analysis of `to`, at the cost of checking what can differ from `old`.
pub fn advance(old: &Analysis, to: Snapshot) -> Result<Analysis> {
    Unchecked::after(old, to, Reasons::Unwanted)?.check(Vec::new())
}

/// A snapshot whose checks are planned, and not yet run.
pub struct Unchecked {
    pub snapshot: Snapshot,
    pub planned: Planned,
}

impl Unchecked {
    #[tracing::instrument(name = "plan", skip_all)]
    pub fn after(old: &Analysis, to: Snapshot, reasons: Reasons) -> Result<Self> {
        Ok(Self { planned: old.model.plan(&old.errors, &to, reasons)?, snapshot: to })
    }

    /// Leans on nothing that was loaded or checked before. `why` is what an explanation says of that.
    #[tracing::instrument(name = "load", skip_all)]
    pub fn from_scratch(language: &dyn Language, snapshot: Snapshot, why: &str) -> Result<Self> {
        Ok(Self::whole(language.open(&snapshot)?, snapshot, why))
    }

    pub fn whole(mut planned: Planned, snapshot: Snapshot, why: &str) -> Self {
        for job in &mut planned.plan.jobs {
            job.scope = Scope::Everything { why: why.to_owned() };
        }
        Self { snapshot, planned }
    }

    /// Runs what `answers`, which other processes found, leave open.
    #[tracing::instrument(name = "run", skip_all)]
    pub fn check(self, answers: Vec<Answer>) -> Result<Analysis> {
        let Self { snapshot, planned: Planned { model, carried: mut errors, plan } } = self;
        let mut answers_by_project: BTreeMap<FilePath, Vec<Answer>> = BTreeMap::new();
        for answer in answers {
            answers_by_project.entry(answer.project.clone()).or_default().push(answer);
        }
        let mut done = Vec::new();
        for mut job in plan.jobs {
            let errors = errors.entry(job.project.clone()).or_default();
            let mut found =
                complete(&*model, &snapshot, &job, answers_by_project.remove(&job.project).unwrap_or_default())?;
            loop {
                match model.review(&job, found, errors) {
                    Review::Accept(found) => break record(errors, &job, found),
                    Review::Redo(wider) => job = wider,
                }
                found = model.run(&job, &snapshot)?;
            }
            done.push(job);
        }
        Ok(Analysis::new(snapshot, model, errors, done))
    }
}

/// Runs jobs on a model that need not have planned them.
pub fn answer(model: &dyn Model, snapshot: &Snapshot, jobs: &[Job]) -> Result<Vec<Answer>> {
    let answer = |job: &Job| {
        Ok(Answer {
            project: job.project.clone(),
            files: job.checks.iter().map(|check| check.file.clone()).collect(),
            includes_globals: job.global_pass != GlobalPass::Skip,
            found: model.run(job, snapshot)?,
        })
    };
    jobs.iter().map(answer).collect()
}

/// All that `job` finds. Only this process is asked about the project itself.
fn complete(model: &dyn Model, snapshot: &Snapshot, job: &Job, answers: Vec<Answer>) -> Result<Vec<Found>> {
    if answers.is_empty() {
        return model.run(job, snapshot);
    }
    let answered: FxHashSet<&FilePath> = answers.iter().flat_map(|answer| &answer.files).collect();
    let open = job.checks.iter().filter(|check| !answered.contains(&check.file)).cloned().collect();
    let needs_globals =
        job.global_pass == GlobalPass::Required && !answers.iter().any(|answer| answer.includes_globals);
    let rest = job.limited_to(open, if needs_globals { GlobalPass::Required } else { GlobalPass::Skip });
    let mut found = model.run(&rest, snapshot)?;
    found.extend(answers.into_iter().flat_map(|answer| answer.found).filter(|it| it.finding.stage != Stage::Project));
    Ok(found)
}

/// Replaces the errors of the job's files with those that it found.
fn record(errors: &mut ProjectErrors, job: &Job, found: Vec<Found>) {
    match job.scope {
        Scope::Everything { .. } => *errors = ProjectErrors::default(),
        Scope::Files => errors.overall.retain(|finding| finding.stage == Stage::Global),
    }
    let mut lists: BTreeMap<&FilePath, Vec<Finding>> =
        job.checks.iter().map(|check| (&check.file, Vec::new())).collect();
    for Found { file, finding } in found {
        match file {
            _ if matches!(finding.stage, Stage::Project | Stage::Global) => errors.overall.push(finding),
            None => errors.overall.push(Finding { stage: Stage::Global, ..finding }),
            Some(file) => {
                // A file that was not asked for keeps the errors that its own check gave it.
                if let Some(list) = lists.get_mut(&file) {
                    list.push(finding);
                }
            }
        }
    }
    tidy(&mut errors.overall);
    for (file, mut list) in lists {
        tidy(&mut list);
        if list.is_empty() {
            errors.by_file.remove(file);
        } else {
            errors.by_file.insert(file.clone(), Arc::new(list));
        }
    }
}
