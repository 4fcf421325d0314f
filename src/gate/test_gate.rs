//! A candidate's test gate: what its run showed, and how that compares with a run without the candidate.

use std::collections::BTreeSet;
use std::path::Path;

use super::omissions::Omissions;
use super::report;
use super::test_report::{Outcome, Tests, WHOLE_FILE, any_passed};
use crate::base::path::{self, FilePath};
use crate::protocol::{GateCheck, GateStatus, TestDelta, TestId};

pub struct TestGate {
    pub check: GateCheck,
    /// Where the runner's report was asked for, and could be read.
    pub tests: Option<Tests>,
    /// The files that `--affected` did not run.
    pub unselected: BTreeSet<FilePath>,
    /// What its scratch copy lacked.
    pub omissions: Omissions,
    /// For the summary.
    pub notes: Vec<String>,
}

impl From<GateCheck> for TestGate {
    fn from(check: GateCheck) -> Self {
        Self { check, tests: None, unselected: BTreeSet::new(), omissions: Omissions::default(), notes: Vec::new() }
    }
}

impl TestGate {
    /// Judges the run by its tests instead of its exit code: only those that newly fail count.
    pub fn forgive_old_failures(&mut self, before: &Tests) -> Option<TestDelta> {
        let after = self.tests.as_ref()?;
        let delta = compare(before, after, &self.unselected);
        // A failing exit that no test explains, such as an unhandled error, is not forgiven.
        let exit_is_explained = self.check.exit_code == Some(0) || !delta.already_failing.is_empty();
        let passed = delta.new_failures.is_empty() && exit_is_explained;
        self.check.status = if passed { GateStatus::Pass } else { GateStatus::Fail };
        self.check.degraded_reason =
            if passed && !any_passed(after) { Some("passed no test".to_owned()) } else { None };
        for (tests, label) in [
            (&delta.new_failures, "newly failing"),
            (&delta.already_failing, "already failing"),
            (&delta.fixed, "fixed"),
            (&delta.removed, "removed"),
        ] {
            if !tests.is_empty() {
                self.notes.push(format!("{} {label}", tests.len()));
            }
        }
        Some(delta)
    }

    /// Says what the copy lacked. A pass without something unreadable proves nothing, since that may have been a test.
    pub fn admit_omissions(&mut self, cwd: &str) {
        let name = |file: &Path| path::relative(cwd, &path::from_native(file));
        let Omissions { unreadable, special } = &self.omissions;
        if !unreadable.is_empty() {
            let names: Vec<String> =
                unreadable.iter().map(|(file, cause)| format!("{} ({cause})", name(file))).collect();
            let lacking = format!("{}, which could not be read", report::some_of(&names));
            if report::proves(&self.check) {
                self.check.degraded_reason = Some(format!("ran without {lacking}"));
            } else {
                self.notes.push(format!("the scratch copy lacks {lacking}"));
            }
        }
        if !special.is_empty() {
            let names: Vec<String> = special.iter().map(|file| name(file)).collect();
            self.notes.push(format!("sockets, pipes and devices are not copied: {}", report::some_of(&names)));
        }
    }
}

fn compare(before: &Tests, after: &Tests, unselected: &BTreeSet<FilePath>) -> TestDelta {
    let mut delta = TestDelta::default();
    for (id, outcome) in after {
        match (before.get(id), outcome) {
            (Some(Outcome::Failed), Outcome::Failed) => delta.already_failing.push(id.clone()),
            (_, Outcome::Failed) => delta.new_failures.push(id.clone()),
            (Some(Outcome::Failed), Outcome::Passed) => delta.fixed.push(id.clone()),
            _ => {}
        }
    }
    for id in before.keys() {
        let stopped_running = ran(before, id) && !ran(after, id) && !unselected.contains(&*id.file);
        if !stopped_running {
            continue;
        }
        // A file that failed to load stood in for its tests. It is mended if they report now.
        let loads_now = id.name == WHOLE_FILE && after.keys().any(|other| other.file == id.file);
        if loads_now {
            delta.fixed.push(id.clone());
        } else {
            delta.removed.push(id.clone());
        }
    }
    delta
}

fn ran(tests: &Tests, id: &TestId) -> bool {
    matches!(tests.get(id), Some(Outcome::Passed | Outcome::Failed))
}
