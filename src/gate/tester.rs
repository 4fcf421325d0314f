//! Runs the test script in scratch copies, a limited number at a time.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::invocation::Invocation;
use super::layout::Layout;
use super::options::Options;
use super::package::Package;
use super::process::{self, Cancel, Run};
use super::report;
use super::request::CandidateSettings;
use super::runner::{Runner, Selection};
use super::scratch::Scratch;
use super::test_gate::TestGate;
use super::test_report::{self, any_passed};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::language::Reach;
use crate::protocol::{GateName, GateStatus};
use crate::vfs::Overlay;

const MOST_WORKERS: usize = 1024;

/// One run of the tests.
#[derive(Default)]
pub struct TestJob {
    pub overlay: Overlay,
    pub reach: Option<Reach>,
}

/// What all runs share.
pub struct Tester {
    options: Options,
    settings: CandidateSettings,
    package: Package,
    /// The folder that is copied.
    root: String,
    layout: Layout,
    turns: Semaphore,
    idle_copies: Mutex<Vec<Scratch>>,
    cancel: Cancel,
}

/// Waits for a task. One that panicked is an error like any other.
pub async fn finished<T>(task: JoinHandle<Result<T>>) -> Result<T> {
    task.await.map_err(|cause| Error::Io(format!("the gate failed: {cause}")))?
}

impl Tester {
    pub fn new(
        options: Options,
        settings: CandidateSettings,
        package: Package,
        root: String,
        cancel: Cancel,
    ) -> Result<Arc<Self>> {
        let layout = Layout::of(&root)?;
        let turns = Semaphore::new(settings.workers.clamp(1, MOST_WORKERS));
        Ok(Arc::new(Self { options, settings, package, root, layout, turns, idle_copies: Mutex::default(), cancel }))
    }

    /// A run without a candidate is of use only if it tells which tests fail.
    pub fn needs_baseline(&self) -> bool {
        self.settings.test_baseline && Runner::of(&self.package, self.script_name()).is_some()
    }

    pub fn start(self: &Arc<Self>, job: TestJob) -> JoinHandle<Result<TestGate>> {
        tokio::spawn(self.clone().test(job))
    }

    fn script_name(&self) -> &str {
        self.options.script(GateName::Test)
    }

    async fn test(self: Arc<Self>, TestJob { overlay, reach }: TestJob) -> Result<TestGate> {
        let _turn = self.turns.acquire().await;
        if *self.cancel.borrow() {
            return Err(Error::Cancelled);
        }
        let tester = self.clone();
        let scratch = finished(tokio::task::spawn_blocking(move || tester.copy_with(&overlay))).await?;
        let gate = self.run_in(&scratch, reach).await;
        let omissions = scratch.omissions.clone();
        self.idle_copies.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        Ok(TestGate { omissions, ..gate? })
    }

    fn copy_with(&self, overlay: &Overlay) -> Result<Scratch> {
        let idle = self.idle_copies.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut scratch = match idle {
            Some(scratch) => scratch,
            None => Scratch::new(&self.layout)?,
        };
        scratch.reset(&self.layout, &self.root, overlay)?;
        Ok(scratch)
    }

    async fn run_in(&self, scratch: &Scratch, reach: Option<Reach>) -> Result<TestGate> {
        let name = self.script_name();
        let paths = Paths { tree: &self.root, copy: path::from_native(&scratch.root) };
        let package = match self.package.copy_in(&paths.in_copy(&self.options.cwd)) {
            Ok(package) => package,
            Err(error) => return Ok(report::failed(GateName::Test, paths.in_tree(&error.to_string())).into()),
        };
        if let Err(reason) = package.script(name) {
            if self.package.script(name).is_ok() {
                return Ok(
                    report::failed(GateName::Test, format!("the candidate removes the \"{name}\" script")).into()
                );
            }
            return Ok(report::skipped(GateName::Test, &reason).into());
        }

        let runner = Runner::of(&package, name);
        let selection = match (&runner, &reach) {
            (Some(runner), Some(reach)) => select(runner, reach, &paths),
            _ => None,
        };
        if selection.as_ref().is_some_and(|selection| selection.reached.is_empty()) {
            return Ok(report::skipped(GateName::Test, "no test file is affected by the change").into());
        }
        // Where nothing is needed of the runner, the script runs exactly as it is written.
        let runner = if self.settings.test_baseline || selection.is_some() { runner } else { None };
        let mut invocation = match &runner {
            Some(runner) => runner.invocation(&package, name, &scratch.reports, selection.as_ref())?,
            None => Invocation::of(&package, name, &[])?,
        };
        if package.manager == "pnpm" {
            // It would take the copy for an outdated install, and install through its links.
            invocation.command.env("npm_config_verify_deps_before_run", "false");
            invocation.command.env("pnpm_config_verify_deps_before_run", "false");
        }
        let run = process::run(invocation, self.options.limits(), &self.cancel).await?;

        let mut gate = self.gate_of(&run, runner.as_ref(), scratch, &paths);
        if let (Some(_), Some(reach)) = (selection, reach) {
            gate.unselected = reach.unreached.into_iter().collect();
            gate.notes.insert(0, "only the affected test files ran".to_owned());
        } else if self.settings.affected {
            gate.notes.insert(0, "all test files ran, since the affected ones cannot be singled out".to_owned());
        }
        Ok(gate)
    }

    /// What a run shows by itself. `runner` is the one that was asked for a report.
    fn gate_of(&self, run: &Run, runner: Option<&Runner>, scratch: &Scratch, paths: &Paths) -> TestGate {
        let mut tests = None;
        let mut report_error = None;
        if let Some(runner) = runner
            && run.cut_short.is_none()
        {
            match runner.read_report(&scratch.reports) {
                Ok(reported) => tests = Some(test_report::identify(reported, |file| paths.in_tree(file))),
                Err(error) => report_error = Some(error),
            }
        }
        let passed_nothing = match &tests {
            Some(tests) => !any_passed(tests),
            None => run.output.ran_no_tests(),
        };
        let doubt = if passed_nothing { Some(report::ZERO_TESTS.to_owned()) } else { None };
        let mut gate = TestGate { tests, ..report::ran(GateName::Test, run, doubt).into() };
        gate.check.output = paths.in_tree(&gate.check.output);

        if self.settings.test_baseline && runner.is_none() {
            gate.notes.push("the runner is unknown, so its exit code decided".to_owned());
        }
        if self.settings.test_baseline
            && let Some(error) = report_error
        {
            gate.notes.push(format!("the runner's report could not be read: {error}"));
            gate.check.status = GateStatus::Fail;
            gate.check.degraded_reason = None;
        }
        gate
    }
}

/// The reached files as the runner would be given them, if it can run those alone.
fn select(runner: &Runner, reach: &Reach, paths: &Paths) -> Option<Selection> {
    let in_copy = |files: &[FilePath]| files.iter().map(|file| paths.in_copy(file)).collect();
    let selection = Selection { reached: in_copy(&reach.reached), unreached: in_copy(&reach.unreached) };
    if runner.can_select(&selection) { Some(selection) } else { None }
}

/// The top of the user's tree, and of one copy of it.
struct Paths<'a> {
    tree: &'a str,
    copy: String,
}

impl Paths<'_> {
    fn in_copy(&self, file: &str) -> String {
        match file.strip_prefix(self.tree) {
            Some(rest) => format!("{}{rest}", self.copy),
            None => file.to_owned(),
        }
    }

    /// The text, with each path of the copy spelt as the user knows it.
    fn in_tree(&self, text: &str) -> String {
        text.replace(&self.copy, self.tree)
    }
}
