//! What a change to a workspace reaches beyond the projects that are loaded.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::program::Program;
use super::solution::{Loaded, Solution};
use super::workspace::{Build, Change, Survey};
use crate::base::path::{self, FilePath};
use crate::language::Texts;
use crate::protocol::{Gap, GapReason};

/// The configs of `old` whose errors, or whose output, can be otherwise in `new`.
pub fn by_types([old, new]: [&Solution; 2], surveys: [&Survey; 2]) -> BTreeSet<FilePath> {
    let snapshots = [&old.snapshot, &new.snapshot];
    let mut rebuilt: Vec<&Build> = Vec::new();
    for config in surveys.iter().flat_map(|survey| survey.builders()) {
        let builds = surveys.map(|survey| survey.build_of(config));
        let programs = old.program_or_printer(config).zip(new.program_or_printer(config));
        if builds[0] != builds[1] || programs.is_some_and(|(was, is)| prints_otherwise(was, is)) {
            rebuilt.extend(builds.into_iter().flatten().map(|build| &**build));
        }
    }
    let mut reached = surveys[0].reached(snapshots, &rebuilt);
    if !std::ptr::eq(surveys[0], surveys[1]) {
        reached.extend(surveys[1].reached(snapshots, &rebuilt));
        reached.extend(surveys[0].projects().filter(|config| !surveys[1].is_project(config)).cloned());
    }
    reached
}

fn prints_otherwise(was: &Program, is: &Program) -> bool {
    match (&was.output, &is.output) {
        // Where the compiler cannot print, the sources stand in.
        (Some(_), Some(_)) if !is.project.release.has_full_api() => !is.graph.patched().is_empty(),
        (Some(was), Some(is)) => !Rc::ptr_eq(&was.layer, &is.layer),
        _ => false,
    }
}

/// The `changed` files of a package whose output its importers see as the disk has it, or only in part.
pub fn stale_outputs(solution: &Solution, loaded: &Loaded, changed: &Texts) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (file, (before, after)) in changed {
        let untold =
            loaded.survey.untold_output_of(file).map(|dir| (dir, "how it is made from the sources cannot be told"));
        if let Some((dir, cause)) = untold.or_else(|| unprinted_output_of(solution, loaded, file)) {
            let shown = path::relative(solution.home(), dir);
            let message = format!("other packages read {shown}, and {cause}: build this package, and check those");
            gaps.push(Gap::new(file, GapReason::StaleOutput, message));
        } else {
            gaps.extend(loaded.survey.unfollowed_step(&Change { file, texts: [before.as_ref(), after.as_ref()] }));
        }
    }
    gaps
}

fn unprinted_output_of<'l>(solution: &Solution, loaded: &'l Loaded, file: &str) -> Option<(&'l str, &'static str)> {
    loaded.steps.iter().find_map(|step| {
        let dir = step.build.as_ref()?.folders.first()?;
        let program = solution.program_or_printer(&step.config.path).filter(|it| it.module_at(file).is_some())?;
        let cause = match program.output.as_ref().map(|output| &output.bundle) {
            None => "its compiler cannot print declarations",
            Some(Some(bundle)) if bundle.printed.values().any(Option::is_none) => "its declarations have errors",
            _ if step.is_read_too_early => "they import each other, so that no clean build exists",
            _ => return None,
        };
        Some((&**dir, cause))
    })
}
