//! `--must-pass`: the tests that a candidate has to make pass.

use std::collections::BTreeSet;

use super::test_run::{Outcome, Test, TestRun, full_name};
use crate::base::path::{self, FilePath};

pub struct MustPass<'a> {
    /// The folder that the file of a `FILE::NAME` is relative to.
    pub project: &'a str,
    /// The baseline's run, where there was one.
    pub before: Option<&'a TestRun>,
    /// The files that `--test-patch` writes.
    pub hidden: BTreeSet<FilePath>,
    /// The files whose tests do not count.
    pub disregarded: BTreeSet<FilePath>,
}

impl MustPass<'_> {
    pub fn unmet(&self, wanted: &[String], runs: &[&TestRun]) -> Vec<String> {
        let is_met = |name: &str| !runs.is_empty() && runs.iter().all(|run| self.holds_in(run, name));
        wanted.iter().filter(|name| !is_met(name)).cloned().collect()
    }

    /// Some test has the name, and each that has it passed. No namesake can stand in for one that did not report.
    fn holds_in(&self, run: &TestRun, name: &str) -> bool {
        let tests = self.named(run, name);
        let is_kept = |old: &&Test| tests.iter().any(|test| test.file == old.file && test.titles == old.titles);
        let is_the_one_meant = |test: &&Test| self.hidden.contains(&*test.file) || self.is_named_with_file(test, name);
        !tests.is_empty()
            && tests.iter().all(|test| test.outcome == Outcome::Passed)
            && self.before.is_none_or(|before| self.named(before, name).iter().all(is_kept))
            && (!self.may_lack_hidden_tests(run) || tests.iter().any(is_the_one_meant))
    }

    fn may_lack_hidden_tests(&self, run: &TestRun) -> bool {
        let mut broken = run.faults.iter().map(|fault| &fault.file).chain(&run.cut_short);
        broken.any(|file| self.hidden.contains(&**file))
    }

    /// A title may hold `::` too, so both readings count.
    fn named<'r>(&self, run: &'r TestRun, name: &str) -> Vec<&'r Test> {
        let counted = run.tests.iter().filter(|test| !self.disregarded.contains(&*test.file));
        counted.filter(|test| has_title(test, name) || self.is_named_with_file(test, name)).collect()
    }

    fn is_named_with_file(&self, test: &Test, name: &str) -> bool {
        let Some((file, title)) = name.split_once("::") else { return false };
        path::resolve(self.project, file) == test.file && has_title(test, title)
    }
}

/// Its own title, or that with its suites as we or as Jest and Mocha join them.
fn has_title(test: &Test, name: &str) -> bool {
    let Some(own) = test.titles.last().filter(|own| name.ends_with(*own)) else { return false };
    own == name || full_name(&test.titles) == name || test.titles.join(" ") == name
}
