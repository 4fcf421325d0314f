//! Everything that is known about one snapshot: its projects, and their errors.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::language::{Errors, Finding, Findings, Job, Model, ProjectErrors, Scope};
use crate::protocol::{Explanation, Reason};
use crate::vfs::Snapshot;

pub struct Analysis {
    pub snapshot: Snapshot,
    pub model: Box<dyn Model>,
    pub errors: Errors,
    /// The same errors by real path, with those that several projects report given once.
    pub findings: Findings,
    /// What was checked on the way here from the analysis before.
    pub jobs: Vec<Job>,
}

impl Analysis {
    pub fn new(snapshot: Snapshot, model: Box<dyn Model>, errors: Errors, jobs: Vec<Job>) -> Self {
        Self { findings: merge(&errors), snapshot, model, errors, jobs }
    }

    /// The user's own files among those that were checked.
    pub fn checked_files(&self) -> u32 {
        let checks = self.jobs.iter().flat_map(|job| &job.checks);
        checks.filter_map(|check| check.own.as_ref()).collect::<FxHashSet<_>>().len() as u32
    }

    pub fn explain(&self) -> Explanation {
        let (mut explanation, mut seen) = (Explanation::default(), FxHashSet::default());
        for job in &self.jobs {
            if let Scope::Everything { why } = &job.scope {
                explanation.widened.push(Reason { file: job.project.to_string(), reason: why.clone() });
            }
            for check in &job.checks {
                let file = check.own.as_ref().unwrap_or(&check.file);
                if let Some(reason) = &check.reason
                    && seen.insert(file)
                {
                    explanation.files.push(Reason { file: file.to_string(), reason: reason.clone() });
                }
            }
        }
        Explanation { configs: self.model.on_demand().map(|projects| projects.explain()), ..explanation }
    }
}

fn merge(errors: &Errors) -> Findings {
    let mut all = Findings::new();
    for project in errors.values() {
        merge_into(&mut all, project);
    }
    all
}

/// An error that `all` has from another project is not added again.
pub fn merge_into(all: &mut Findings, project: &ProjectErrors) {
    let overall = project.overall.iter().map(|finding| Arc::new(vec![finding.clone()]));
    for list in project.by_file.values().cloned().chain(overall) {
        let place = list[0].file.clone().unwrap_or_else(|| list[0].place().into());
        match all.get_mut(&place) {
            None => {
                all.insert(place, list);
            }
            Some(known) => {
                let known = Arc::make_mut(known);
                known.extend(list.iter().cloned());
                tidy(known);
            }
        }
    }
}

/// Sorts, and drops repeats.
pub fn tidy(findings: &mut Vec<Finding>) {
    findings.sort_by(|one, other| (one.order(), one.stage).cmp(&(other.order(), other.stage)));
    findings.dedup_by(|one, other| {
        (one.place(), one.start, one.length, &one.code) == (other.place(), other.start, other.length, &other.code)
            && one.wording() == other.wording()
    });
}
