//! A candidate's test gate: the rule that turns runs into a pass, a pass that proves nothing, or a failure.

use std::path::Path;

use super::comparison::Comparison;
use super::omissions::Omissions;
use super::report;
use super::runs::Runs;
use super::script_run::{self, ScriptRun};
use super::test_run::TestRun;
use crate::base::path;
use crate::protocol::{GateCheck, GateName, GateStatus, TestDelta};

pub struct TestGate {
    pub check: GateCheck,
    /// Where a known runner has reported.
    pub tests: Option<TestDelta>,
    /// False where the result says nothing about the candidate.
    pub judged: bool,
    /// The candidate changes how the tests run, so that even a failure is no full answer.
    pub is_steered: bool,
    /// For the summary.
    pub notes: Vec<String>,
}

impl From<GateCheck> for TestGate {
    fn from(check: GateCheck) -> Self {
        Self { check, tests: None, judged: true, is_steered: false, notes: Vec::new() }
    }
}

impl TestGate {
    /// The gate as the exit codes have it, with the doubts that the runs raise by themselves.
    pub fn of(runs: &Runs, cwd: &str) -> Self {
        let mut gate = Self::from(runs.as_gate());
        if let Some(doubt) = script_run::doubt(&runs.scripts, cwd).filter(|_| gate.passes()) {
            gate.doubt(doubt);
        }
        if runs.builds.last().is_some_and(|build| !build.succeeded()) {
            gate.notes.push("a build failed, so no test ran".to_owned());
        }
        gate
    }

    /// `why` follows "tests".
    pub fn unjudged(check: GateCheck, why: &str) -> Self {
        let check = GateCheck { status: GateStatus::Fail, degraded_reason: Some(why.to_owned()), ..check };
        Self { judged: false, ..check.into() }
    }

    pub fn machinery_failed(cause: String) -> Self {
        Self::unjudged(report::failed(GateName::Test, cause), "could not be run")
    }

    pub fn passes(&self) -> bool {
        self.check.status == GateStatus::Pass
    }

    /// Keeps a pass from counting as proof. `why` follows "the test script".
    pub fn doubt(&mut self, why: String) {
        if report::proves(&self.check) {
            self.check.degraded_reason = Some(why);
        } else {
            self.notes.push(format!("the test script {why}"));
        }
    }

    pub fn fail(&mut self) {
        if self.check.status != GateStatus::Fail {
            let doubt = self.check.degraded_reason.take().map(|doubt| format!("the test script {doubt}"));
            self.notes.extend(doubt.or(self.check.skipped_reason.take()));
            self.check.status = GateStatus::Fail;
        }
    }

    /// The gate under `--test-baseline`. The runners' own failures have not ended these scripts, so each failing exit
    /// has a cause that no runner has reported.
    pub fn forgiving(runs: &Runs, baseline: &Runs, comparison: &Comparison, cwd: &str) -> Self {
        let mut gate = Self::of(runs, cwd);
        let failed: Vec<&ScriptRun> = runs.all().filter(|run| !run.succeeded()).collect();
        let stopped_before = |run: &&ScriptRun| {
            let before = baseline.scripts.iter().find(|old| old.process.command == run.process.command);
            fails_after_failures(run) && before.is_some_and(fails_after_failures)
        };
        if !failed.is_empty() && failed.iter().all(stopped_before) {
            // As written, the script stops at its old failures, on both sides.
            gate.check.status = GateStatus::Pass;
            gate.doubt("has a later step that fails with the candidate and without it".to_owned());
        } else if failed.iter().any(|run| run.tests.as_ref().is_some_and(|tests| tests.finished)) {
            gate.notes.push("the script failed outside its runner's tests".to_owned());
        }
        if failed.is_empty() {
            gate.check.exit_code = runs.tests.as_ref().and_then(|tests| tests.exit_code).or(gate.check.exit_code);
        }
        if runs.scripts.iter().any(|script| script.tests.is_none()) {
            gate.notes.push("the runner is unknown, so its exit code decided".to_owned());
        }
        if !comparison.delta.new_failures.is_empty() {
            gate.fail();
        }
        gate
    }

    /// Takes in each test's fate.
    pub fn add_fates(&mut self, Comparison { delta, unproven }: Comparison) {
        if self.passes() && !unproven.is_empty() {
            self.doubt(format!("left out {} that passed without the candidate", count(unproven.len())));
        }
        if self.passes() && !delta.flaky.is_empty() {
            self.doubt(format!("had {} that did not end the same way twice", count(delta.flaky.len())));
        }
        for (tests, label) in [
            (&delta.new_failures, "newly failing"),
            (&delta.already_failing, "already failing"),
            (&delta.flaky, "flaky"),
            (&delta.fixed, "fixed"),
            (&delta.removed, "removed"),
        ] {
            if !tests.is_empty() {
                self.notes.push(format!("{} {label}", tests.len()));
            }
        }
        self.tests = Some(delta);
    }

    /// Fails the gate for the names of `--must-pass` that are not met.
    pub fn require(&mut self, unmet: Vec<String>) {
        if !unmet.is_empty() {
            self.fail();
            self.notes.push(format!("must pass, and did not: {}", report::some_of(&unmet)));
            self.tests.get_or_insert_default().unmet = unmet;
        }
    }

    /// Says what the copy lacked. A pass without something unreadable proves nothing, since that may have been a test.
    pub fn admit(&mut self, Omissions { unreadable, special }: &Omissions, cwd: &str) {
        let name = |file: &Path| path::relative(cwd, &path::from_native(file));
        if !unreadable.is_empty() {
            let names: Vec<String> =
                unreadable.iter().map(|(file, cause)| format!("{} ({cause})", name(file))).collect();
            self.doubt(format!("ran without {}, which could not be read", report::some_of(&names)));
        }
        if !special.is_empty() {
            let names: Vec<String> = special.iter().map(|file| name(file)).collect();
            self.notes.push(format!("sockets, pipes and devices are not copied: {}", report::some_of(&names)));
        }
    }
}

fn fails_after_failures(run: &ScriptRun) -> bool {
    let went_on = |tests: &TestRun| tests.finished && tests.has_failures();
    !run.succeeded() && run.process.cut_short.is_none() && run.tests.as_ref().is_some_and(went_on)
}

fn count(tests: usize) -> String {
    if tests == 1 { "1 test".to_owned() } else { format!("{tests} tests") }
}
