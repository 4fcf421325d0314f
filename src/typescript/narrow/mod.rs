//! Decides what to re-check, and whether a narrow check's result can be believed. `docs/NARROWING.md` states the rules.
//!
//! Each rule may over-approximate, never under, and what no rule understands widens the check.

mod jobs;
mod notes;
mod review;
mod slice;
mod transition;
mod widen;

use rustc_hash::{FxHashMap, FxHashSet};

pub use jobs::whole_job;
pub use review::review;
pub use transition::Transition;

use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Job, ProjectErrors, Reasons, Stage};
use crate::typescript::graph::{Cause, Marked, Module, Planner, Scope};
use crate::typescript::program::Linking;

/// The checks that the new program needs, and the old errors as they stand in it.
#[tracing::instrument(name = "narrow", skip_all, fields(project = %transition.new.config()))]
pub fn plan(transition: &Transition, reasons: Reasons) -> Result<(Option<Job>, ProjectErrors)> {
    let program = transition.new;
    let mut carried = transition.errors.clone();
    if program.linking == Linking::Patched && program.graph.patched().is_empty() {
        return Ok((None, carried));
    }
    let mut marked = match select(transition)? {
        Scope::Files(marked) => marked,
        Scope::Everything(why) => return Ok((Some(whole_job(program, why)), carried)),
    };
    for left in program.graph.patched().into_iter().filter(|file| program.graph.get(file).is_none()) {
        carried.by_file.remove(left);
    }
    for file in notes::follow(transition, &mut carried) {
        mark_for_errors(&mut marked, file);
    }
    Ok((Some(jobs::narrow_job(transition, &marked, reasons)), carried))
}

fn select(transition: &Transition) -> Result<Scope> {
    if let Some(why) = widen::by_configuration(transition) {
        return Ok(Scope::Everything(why));
    }
    let Transition { old, new, errors, .. } = transition;
    let has_errors = |module: &Module| errors.by_file.contains_key(&module.path);
    let mut print = |file: &FilePath| {
        let [before, after] = [old, new].map(|program| program.view.declarations(vec![file.clone()]));
        let texts = before?.pop().zip(after?.pop()).map(|(before, after)| [before.text, after.text]);
        Ok(texts.filter(|_| !new.project.flag("stripInternal")))
    };
    let mut marked = match Planner::new(&old.graph, &new.graph, &has_errors).plan(&mut print)? {
        Scope::Files(marked) => marked,
        everything => return Ok(everything),
    };
    mark_errors_that_can_be_reworded(transition, &mut marked);
    let files = jobs::in_program_order(new, &marked);
    Ok(widen::by_checked_files(transition, &files).map_or(Scope::Files(marked), Scope::Everything))
}

fn mark_for_errors(marked: &mut FxHashMap<FilePath, Marked>, file: FilePath) {
    marked.entry(file).or_insert(Marked { cause: Cause::HasErrors, units: None }).units = None;
}

/// The checker looks at the disk to word a failed import, and at every export to name a type in a declaration file.
fn mark_errors_that_can_be_reworded(transition: &Transition, marked: &mut FxHashMap<FilePath, Marked>) {
    let Transition { old, new, difference, errors, .. } = transition;
    let aliases = |module: &Module| {
        module.facts.aliases.iter().map(|alias| (alias.to, alias.signature)).collect::<FxHashSet<_>>()
    };
    let aliases_differ = |file: &FilePath| old.graph.get(file).map(aliases) != new.graph.get(file).map(aliases);
    if errors.by_file.is_empty()
        || (new.linking == Linking::Patched && !new.graph.patched().into_iter().any(aliases_differ))
    {
        return;
    }
    for (file, findings) in &errors.by_file {
        let Some(module) = new.graph.get(file) else { continue };
        let has_failed_import =
            module.targets.iter().any(|files| files.iter().all(|file| new.graph.get(file).is_none()));
        let cannot_be_declared = findings.iter().any(|finding| finding.stage == Stage::Declaration);
        if cannot_be_declared || (has_failed_import && difference.is_structural()) {
            mark_for_errors(marked, file.clone());
        }
    }
}
