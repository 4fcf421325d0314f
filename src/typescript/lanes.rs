//! Checks a job on several checkers at once, where that is faster and finds what one checker would.

use rustc_hash::FxHashSet;

use super::checker::{LaneOrder, Lanes};
use super::codes;
use super::program::Program;
use super::syntax::Name;
use super::view::{Passes, View};
use crate::base::error::Result;
use crate::base::machine::CORES;
use crate::base::path::FilePath;
use crate::language::{Check, Found, GlobalPass, Job};

/// As many checkers as `tsc` has.
const MOST_LANES: usize = 4;
/// A further checker has to start, and to work out the common types again. Less code than this does not pay for that.
const LEAST_COST_OF_LANE: usize = 12_000;
/// Making its snapshot takes as long, for each file of the program, as checking so many bytes.
const COST_OF_LANE_PER_FILE: usize = 8;

/// `program` is the job's project in a snapshot near the view's.
pub fn check(view: &View, program: &Program, job: &Job, passes: Passes) -> Result<Vec<Found>> {
    let files = || job.checks.iter().map(|check| check.file.clone()).collect();
    let count = count_for(view, program, job);
    if count > 1 {
        let contested = owners_of_quoted_members(program, job);
        let order = if contested.is_empty() { LaneOrder::Free } else { LaneOrder::Kept };
        // The global pass would check every file again in the lane that is asked.
        let found = view.check(files(), Passes { globals: false, ..passes }, Lanes { count, order })?;
        if !found.iter().any(|found| depends_on_order(found, &contested)) {
            return Ok(found);
        }
    }
    let found = view.check(files(), passes, Lanes::ONE)?;
    remember_order(view, program, job, &found);
    Ok(found)
}

fn count_for(view: &View, program: &Program, job: &Job) -> usize {
    let compiler = view.compiler();
    let ordered = compiler.checked_in_order.borrow();
    let needs_one_checker =
        job.global_pass == GlobalPass::Required || job.checks.iter().any(|check| ordered.contains(&check.file));
    if needs_one_checker || job.shares_cores || !compiler.release.has_lanes() {
        return 1;
    }
    let costs = || job.checks.iter().map(cost_of);
    // A file is not divided, so only the others can be checked beside the largest.
    let movable = costs().sum::<usize>() - costs().max().unwrap_or(0);
    let cost_of_lane = LEAST_COST_OF_LANE + COST_OF_LANE_PER_FILE * program.graph.order.len();
    (1 + movable / cost_of_lane).min(job.checks.len()).min(*CORES).min(MOST_LANES)
}

fn cost_of(check: &Check) -> usize {
    check.part.as_ref().map_or(check.cost, |part| part.checked.iter().map(|range| range.len()).sum())
}

/// A private member counts as used if its checker met a `box["secret"]` before it finished the member's own file.
/// While each lane keeps the order of the files, it meets fewer of those than one checker would, and so misses no error.
fn owners_of_quoted_members<'p>(program: &'p Program, job: &Job) -> FxHashSet<&'p FilePath> {
    if !program.project.flag("noUnusedLocals") {
        return FxHashSet::default();
    }
    let keys: FxHashSet<&Name> = program.graph.modules().flat_map(|module| &module.facts.quoted_keys).collect();
    let modules = job.checks.iter().filter_map(|check| program.graph.get(&check.file));
    let owners = modules.filter(|module| module.facts.private_members.iter().any(|member| keys.contains(member)));
    owners.map(|module| &module.path).collect()
}

fn depends_on_order(Found { file, finding }: &Found, contested: &FxHashSet<&FilePath>) -> bool {
    let is_contested = file.as_ref().is_some_and(|file| contested.contains(file));
    let number = codes::number(finding);
    codes::depends_on_order(finding)
        || codes::USED_EARLY.contains(&number)
        || (is_contested && codes::UNUSED.contains(&number))
}

/// A project that has such an error would otherwise be checked twice for every candidate.
fn remember_order(view: &View, program: &Program, job: &Job, found: &[Found]) {
    let mut ordered = view.compiler().checked_in_order.borrow_mut();
    for check in &job.checks {
        ordered.remove(&check.file);
    }
    let has_unused = found.iter().any(|found| codes::UNUSED.contains(&codes::number(&found.finding)));
    let contested = if has_unused { owners_of_quoted_members(program, job) } else { FxHashSet::default() };
    ordered.extend(found.iter().filter(|it| depends_on_order(it, &contested)).filter_map(|it| it.file.clone()));
}
