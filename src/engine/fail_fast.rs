//! Checks a candidate in growing steps, and stops after the first step that finds a new error.
//!
//! It stops only on an error that the whole check would find too. Where a step could have found something else than the
//! whole check, all steps are thrown away.

use std::collections::BTreeSet;

use super::advance::Unchecked;
use super::analysis::{Analysis, tidy};
use super::verdict::Comparison;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Answer, Check, Finding, Findings, Found, GlobalPass, Job, Planned, Scope, Stage};
use crate::patch::Applied;
use crate::protocol::{CandidateResult, JudgeOptions, Summary, Verdict};

/// Each step starts a checker anew, so there must be few.
const GROWTH: usize = 8;

pub enum Steps {
    Stopped(Box<CandidateResult>),
    /// No step stopped. The answers are those that need not be asked for again.
    Passed(Box<Unchecked>, Vec<Answer>),
}

pub struct FailFast<'a> {
    pub workspace: &'a Workspace,
    pub applied: &'a Applied,
    pub id: &'a str,
    pub options: &'a JudgeOptions,
}

impl FailFast<'_> {
    #[tracing::instrument(name = "steps", skip_all)]
    pub fn check(&self, mut unchecked: Unchecked) -> Result<Steps> {
        let changed = self.workspace.texts_since_baseline(&unchecked.snapshot).into_keys().collect();
        let steps = steps_of(&unchecked.planned.plan.jobs, &changed);
        let (mut answers, mut done) = (Vec::new(), Vec::new());
        let count = steps.len();
        if count == 1 {
            return Ok(Steps::Passed(Box::new(unchecked), answers));
        }
        for (index, step) in steps.into_iter().enumerate() {
            let Some(found) = run_step(&unchecked, &step)? else {
                return Ok(Steps::Passed(Box::new(unchecked), Vec::new()));
            };
            let has_errors = found.iter().any(|answer| !answer.found.is_empty());
            answers.extend(found);
            done.extend(step);
            if !has_errors || index + 1 == count {
                continue;
            }
            let Unchecked { snapshot, planned: Planned { model, carried, plan } } = unchecked;
            let findings = self.findings_so_far(&changed, &done, &answers);
            let so_far = Analysis { snapshot, model, errors: carried, findings, jobs: done };
            if let Some(result) = self.result_if_failed(&so_far) {
                return Ok(Steps::Stopped(Box::new(result)));
            }
            let Analysis { snapshot, model, errors: carried, jobs, .. } = so_far;
            (unchecked, done) = (Unchecked { snapshot, planned: Planned { model, carried, plan } }, jobs);
        }
        Ok(Steps::Passed(Box::new(unchecked), answers))
    }

    /// The errors of the checked files. An untouched file that was not checked yet counts as it is in the baseline, and
    /// a changed one as clean: an error that was carried over from a parent may have been mended.
    fn findings_so_far(&self, changed: &BTreeSet<FilePath>, done: &[Job], answers: &[Answer]) -> Findings {
        let checked: BTreeSet<&FilePath> = done.iter().flat_map(|job| &job.checks).map(real_path).collect();
        let mut findings = self.workspace.baseline.findings.clone();
        findings.retain(|file, _| !checked.contains(file) && !changed.contains(file));
        let found = answers.iter().flat_map(|answer| &answer.found).map(|found| &found.finding);
        let mut by_file = std::collections::BTreeMap::<FilePath, Vec<Finding>>::new();
        for finding in found.filter(|it| !matches!(it.stage, Stage::Project | Stage::Global)) {
            if let Some(file) = finding.file.as_ref().filter(|file| checked.contains(file)) {
                by_file.entry(file.clone()).or_default().push(finding.clone());
            }
        }
        for (file, mut list) in by_file {
            tidy(&mut list);
            findings.insert(file, list.into());
        }
        findings
    }

    /// Nothing is called fixed, since the files that could say otherwise were not checked.
    fn result_if_failed(&self, so_far: &Analysis) -> Option<CandidateResult> {
        let result = Comparison::new(self.workspace, so_far, self.applied).result(self.id, self.options);
        let Summary { new_errors, .. } = result.summary;
        let total_errors = self.workspace.baseline.error_count() + new_errors;
        (new_errors > 0).then(|| CandidateResult {
            verdict: Verdict::Fail,
            stopped_early: Some(true),
            summary: Summary { fixed_errors: 0, hidden_errors: 0, total_errors, ..result.summary },
            fixed_diagnostics: Vec::new(),
            ..result
        })
    }
}

fn real_path(check: &Check) -> &FilePath {
    check.own.as_ref().unwrap_or(&check.file)
}

/// The changed files come first: they are the likeliest to be wrong, and old errors can move between them.
fn steps_of(jobs: &[Job], changed: &BTreeSet<FilePath>) -> Vec<Vec<Job>> {
    let all = jobs.iter().enumerate().flat_map(|(job, it)| it.checks.iter().map(move |check| (job, check)));
    let (first, mut others): (Vec<_>, Vec<_>) = all.partition(|(_, check)| changed.contains(real_path(check)));
    others.sort_by_key(|(_, check)| check.own.is_none());
    let mut groups = vec![&first[..]];
    let (mut rest, mut size) = (&others[..], GROWTH);
    while !rest.is_empty() {
        let (group, after) = rest.split_at(size.min(rest.len()));
        groups.push(group);
        (rest, size) = (after, size * GROWTH);
    }
    let jobs_for = |group: &[(usize, &Check)]| {
        let limited = |(index, job): (usize, &Job)| {
            let checks: Vec<Check> = group.iter().filter(|it| it.0 == index).map(|it| it.1.clone()).collect();
            (!checks.is_empty()).then(|| Job { scope: Scope::Files, ..job.limited_to(checks, GlobalPass::Skip) })
        };
        jobs.iter().enumerate().filter_map(limited).collect()
    };
    groups.into_iter().filter(|group| !group.is_empty()).map(jobs_for).collect()
}

/// `None` if what it found could be an effect of checking these files apart from the others.
fn run_step(Unchecked { snapshot, planned }: &Unchecked, step: &[Job]) -> Result<Option<Vec<Answer>>> {
    let mut answers = Vec::new();
    for job in step {
        let found: Vec<Found> = planned.model.run(job, snapshot)?;
        let earlier = planned.carried.get(&job.project).cloned().unwrap_or_default();
        let Some(found) = planned.model.review_step(job, found, &earlier) else { return Ok(None) };
        let files = job.checks.iter().map(|check| check.file.clone()).collect();
        answers.push(Answer { project: job.project.clone(), files, includes_globals: false, found });
    }
    Ok(Some(answers))
}
