//! Decides what to re-check, and whether a narrow check's result can be believed. `docs/NARROWING.md` states the rules.
//!
//! Each rule may over-approximate, never under, and what no rule understands widens the check.

mod blanked;
mod components;
mod concern;
mod constants;
mod fingerprint;
mod implied;
mod inferred;
mod jobs;
mod marks;
mod merges;
mod notes;
mod order;
mod outside;
mod planner;
mod predicates;
mod review;
mod slice;
mod suspects;
mod transition;
mod unused;
mod void_results;
mod widen;

pub use jobs::whole_job;
use marks::{Cause, Choice, Spot};
use planner::Planner;
pub use review::{review, review_step};
pub use transition::Transition;

use crate::base::error::Result;
use crate::language::{Job, ProjectErrors, Reasons};
use crate::typescript::program::Linking;

/// The checks that the new program needs, and the old errors as they stand in it.
#[tracing::instrument(name = "narrow", skip_all, fields(project = %transition.new.config()))]
pub fn plan(transition: &Transition, reasons: Reasons) -> Result<(Option<Job>, ProjectErrors)> {
    let program = transition.new;
    let mut carried = transition.errors.clone();
    if program.linking == Linking::Patched && program.graph.patched().is_empty() {
        return Ok((None, carried));
    }
    let mut marks = match choose(transition)? {
        Choice::Files(marks) => marks,
        Choice::Everything(why) => return Ok((Some(whole_job(program, why)), carried)),
    };
    for left in program.graph.patched().into_iter().filter(|file| program.graph.get(file).is_none()) {
        carried.by_file.remove(left);
    }
    for module in notes::follow(transition, &mut carried).iter().filter_map(|file| program.graph.get(file)) {
        marks.add(module, Spot::Basics, || Cause::HasErrors);
    }
    Ok((Some(jobs::narrow_job(transition, &marks, reasons)?), carried))
}

fn choose(transition: &Transition) -> Result<Choice> {
    if let Some(why) = widen::by_configuration(transition).or_else(|| merges::by_reordering(transition)) {
        return Ok(Choice::Everything(why));
    }
    let mut contained = components::with_same_declarations(transition)?;
    let mut marks = loop {
        let mut planner = Planner::start(transition, &contained);
        suspects::settle(&mut planner, transition)?;
        if let Some(why) = planner.widened {
            return Ok(Choice::Everything(why));
        }
        // One that another change reaches is followed like any edited file.
        if contained.extract_if(|file| planner.marks.files.contains_key(file)).count() == 0 {
            predicates::mark_callers_on_circles(&mut planner);
            break planner.marks;
        }
    };
    for module in contained.iter().filter_map(|file| transition.new.graph.get(file)) {
        marks.add(module, Spot::WholeFile, || Cause::Edited);
    }
    outside::mark(transition, &mut marks);
    merges::mark_partners(transition, &mut marks);
    let files = jobs::in_program_order(transition.new, &marks);
    let widened = widen::by_checked_files(transition, &files).or_else(|| order::by_sensitive_code(transition, &files));
    Ok(widened.map_or(Choice::Files(marks), Choice::Everything))
}
