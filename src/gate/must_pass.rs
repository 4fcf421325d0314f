//! `--must-pass`: the tests that a candidate has to make pass.

use super::test_run::{Outcome, Test, TestRun, full_name};
use crate::base::path;

/// Those of `wanted` that are not met. A name is met if some test has it, and every test that has it passed in each of
/// `runs`. None that had it in `before` may be gone, so a namesake elsewhere cannot stand in.
pub fn unmet(wanted: &[String], project: &str, runs: &[&TestRun], before: Option<&TestRun>) -> Vec<String> {
    let is_met = |name: &str| {
        let named = |run: &'_ TestRun| -> Vec<Test> {
            run.tests.iter().filter(|test| is_named(test, name, project)).cloned().collect()
        };
        let old = before.map(named).unwrap_or_default();
        let holds_in = |run: &&TestRun| {
            let tests = named(run);
            let is_kept = |old: &Test| tests.iter().any(|test| test.file == old.file && test.titles == old.titles);
            !tests.is_empty() && tests.iter().all(|test| test.outcome == Outcome::Passed) && old.iter().all(is_kept)
        };
        !runs.is_empty() && runs.iter().all(holds_in)
    };
    wanted.iter().filter(|name| !is_met(name)).cloned().collect()
}

/// A title may hold `::` too, so both readings count.
fn is_named(test: &Test, name: &str, project: &str) -> bool {
    let in_its_file = |(file, title): (&str, &str)| path::resolve(project, file) == test.file && has_title(test, title);
    has_title(test, name) || name.split_once("::").is_some_and(in_its_file)
}

/// Its own title, or that with its suites as we or as Jest and Mocha join them.
fn has_title(test: &Test, name: &str) -> bool {
    let Some(own) = test.titles.last().filter(|own| name.ends_with(*own)) else { return false };
    own == name || full_name(&test.titles) == name || test.titles.join(" ") == name
}
