//! Runs one test script under the probe, and says what that shows by itself.

use std::path::Path;

use super::invocation::Invocation;
use super::package::Package;
use super::probe::Probe;
use super::process::{self, Cancel, Limits, Run};
use super::report;
use super::test_run::{Outcome, TestRun};
use crate::base::error::Result;
use crate::base::path;
use crate::typescript::scripts::ScriptCommand;

/// What a shell exits with for a program that is missing or cannot be started. The last is that of Windows.
const NOT_STARTED: [i32; 3] = [126, 127, 9009];

pub struct ScriptRun {
    pub process: Run,
    /// `None` where no known runner has started.
    pub tests: Option<TestRun>,
    /// The script's text shows a known runner.
    pub names_runner: bool,
}

/// How a script is run, wherever that is.
pub struct Runner<'a> {
    pub probe: Probe,
    pub limits: Limits,
    pub cancel: &'a Cancel,
    /// Respells the paths of a scratch copy.
    pub in_tree: &'a dyn Fn(&str) -> String,
}

impl Runner<'_> {
    /// `probe_dir` is a new folder.
    pub fn run_tests(&self, mut invocation: Invocation, package: &Package, probe_dir: &Path) -> Result<ScriptRun> {
        let names_runner = package.commands(&invocation.script).iter().any(ScriptCommand::is_test_runner);
        let records = self.probe.attach(&mut invocation.command, probe_dir)?;
        let mut run = self.run(invocation)?;
        run.tests = TestRun::read(&records, self.in_tree)?;
        Ok(ScriptRun { names_runner, ..run })
    }

    pub fn run(&self, invocation: Invocation) -> Result<ScriptRun> {
        let mut process = process::run(invocation, self.limits, self.cancel)?;
        process.tail = (self.in_tree)(&process.tail);
        Ok(ScriptRun { process, tests: None, names_runner: false })
    }
}

impl ScriptRun {
    pub fn succeeded(&self) -> bool {
        self.process.exit_code == Some(0)
    }

    /// Whether it failed before a single test had a result.
    pub fn could_not_run(&self) -> bool {
        if self.process.cut_short.is_some() {
            return true;
        }
        match &self.tests {
            Some(run) if run.has(Outcome::Passed) || run.has(Outcome::Failed) => false,
            Some(run) => !run.faults.is_empty() || (!run.finished && !self.succeeded()),
            None if self.succeeded() => false,
            None => {
                let was_not_started = self.process.exit_code.is_none_or(|code| NOT_STARTED.contains(&code));
                was_not_started || (self.names_runner && self.process.output.tests_passed().is_none())
            }
        }
    }

    /// Whether it passed a test, or is an unknown runner that does not say otherwise.
    fn passed_a_test(&self) -> bool {
        let printed = self.process.output.tests_passed();
        match &self.tests {
            // The count of node:test includes files that have no test.
            Some(run) if self.names_runner => run.has(Outcome::Passed),
            Some(run) => run.has(Outcome::Passed) || printed.is_some_and(|count| count > 0) && !run.selected,
            None => printed != Some(0),
        }
    }

    fn doubt(&self, cwd: &str) -> Option<String> {
        let Some(run) = &self.tests else {
            let is_silent = self.names_runner && self.process.output.tests_passed().is_none();
            return is_silent.then(|| "ended without a word from its runner".to_owned());
        };
        if !run.finished {
            return Some("ended before its runner had finished".to_owned());
        }
        let files: Vec<String> = run.cut_short.iter().map(|file| path::relative(cwd, file)).collect();
        (!files.is_empty()).then(|| format!("was cut short by process.exit in {}", report::some_of(&files)))
    }
}

/// Why these test scripts prove nothing, even if each has exited with 0.
pub fn doubt(scripts: &[ScriptRun], cwd: &str) -> Option<String> {
    if let Some(doubt) = scripts.iter().find_map(|script| script.doubt(cwd)) {
        return Some(doubt);
    }
    if scripts.iter().any(ScriptRun::passed_a_test) {
        return None;
    }
    let any_failed = scripts.iter().filter_map(|script| script.tests.as_ref()).any(TestRun::has_failures);
    Some(if any_failed { "passed no test" } else { report::ZERO_TESTS }.to_owned())
}

/// The doubt about a script such as `jest || true`, where no failure is forgiven.
pub fn ignored_failures(scripts: &[ScriptRun]) -> Option<String> {
    let mut runs = scripts.iter().filter_map(|script| script.tests.as_ref());
    runs.any(TestRun::has_failures).then(|| "exited with 0 although its runner reported failures".to_owned())
}
