//! Holds what a narrow check found against the ways in which being narrow could have caused it.

use rustc_hash::FxHashMap;

use super::blanked::{BlankedFile, Origin, quotes_emptied_comment};
use super::jobs::whole_job;
use super::{order, widen};
use crate::base::path::FilePath;
use crate::language::{Check, Finding, Found, Job, ProjectErrors, Review, Scope};
use crate::typescript::codes::{UNUSED, depends_on_order, number};
use crate::typescript::program::Program;

pub fn review(program: &Program, job: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Review {
    if job.scope != Scope::Files {
        return Review::Accept(found);
    }
    // All parts go, since each was made for what the others leave out.
    let Some(found) = without_effects_of_blanking(program, job, found, earlier) else {
        let whole_files = job.checks.iter().map(|check| Check { part: None, ..check.clone() }).collect();
        return Review::Redo(job.limited_to(whole_files, job.global_pass));
    };
    let findings = || found.iter().map(|found| &found.finding);
    let files = job.checks.iter().map(|check| &check.file);
    match widen::by_order(earlier, files, findings())
        .or_else(|| widen::by_inclusion_errors(program.linking, findings()))
    {
        Some(why) => Review::Redo(whole_job(program, why)),
        None => Review::Accept(found),
    }
}

/// The planner chose a job's files together. A step has only some, so it has to show again that order cannot matter.
pub fn review_step(program: &Program, step: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Option<Vec<Found>> {
    let Review::Accept(found) = review(program, step, found, earlier) else { return None };
    // `box["secret"]` in a file of another step would have been a use of `private secret`.
    let may_be_used_elsewhere = |Found { file, finding }: &Found| {
        let Some(module) = file.as_ref().and_then(|file| program.graph.get(file)) else { return false };
        let is_quoted = |member| program.graph.modules().any(|other| other.facts.quoted_keys.contains(member));
        UNUSED.contains(&number(finding)) && module.facts.private_members.iter().any(is_quoted)
    };
    let files: Vec<FilePath> = step.checks.iter().map(|check| check.file.clone()).collect();
    let is_in_doubt = found.iter().any(|it| depends_on_order(&it.finding) || may_be_used_elsewhere(it))
        || order::could_matter(program, earlier, &files);
    (!is_in_doubt).then_some(found)
}

/// The errors that the real texts have too. `None` where only a check of the whole files can tell.
fn without_effects_of_blanking(
    program: &Program,
    job: &Job,
    found: Vec<Found>,
    earlier: &ProjectErrors,
) -> Option<Vec<Found>> {
    let mut blanked: FxHashMap<&FilePath, BlankedFile> = FxHashMap::default();
    for Check { file, part, .. } in &job.checks {
        if let (Some(part), Some(module)) = (part, program.graph.get(file)) {
            blanked.insert(file, BlankedFile::new(program, module, part));
        }
    }
    let mut real = Vec::new();
    for one in found {
        let Some((file, blanked)) = one.file.as_ref().and_then(|file| blanked.get_key_value(file)) else {
            real.push(one);
            continue;
        };
        match blanked.origin_of(&one.finding) {
            Origin::Real => real.push(one),
            Origin::Blanking => {}
            Origin::Unknown => {
                tracing::debug!(error = one.finding.message, %file, "blanking could have caused this error");
                return None;
            }
        }
    }
    if !blanked.is_empty() && real.iter().any(|it| quotes_emptied_comment(&it.finding)) {
        return None;
    }
    for file in blanked.into_keys().filter(|file| !earlier.of_file(file).is_empty()) {
        let present = real.iter().filter(|it| it.file.as_ref() == Some(file)).map(|it| &it.finding);
        if has_lost_one(earlier.of_file(file), present) {
            tracing::debug!(%file, "blanking could have hidden an old error");
            return None;
        }
    }
    Some(real)
}

/// Blanked code can be the cause of an error elsewhere, so an error counts as gone only in the whole file.
fn has_lost_one<'f>(old: &'f [Finding], present: impl Iterator<Item = &'f Finding>) -> bool {
    let mut lost: FxHashMap<(&str, u64), i32> = FxHashMap::default();
    for (finding, step) in old.iter().map(|it| (it, 1)).chain(present.map(|it| (it, -1))) {
        *lost.entry((&finding.code, finding.wording())).or_default() += step;
    }
    lost.into_values().any(|count| count > 0)
}
