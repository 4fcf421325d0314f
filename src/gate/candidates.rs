//! The gate on candidates: those that passed the warm type check are tested, each in a scratch copy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::invocation::Invocation;
use super::layout::Layout;
use super::package::Package;
use super::process::{self, Cancel};
use super::runner::{Runner, Selection};
use super::scratch::Scratch;
use super::test_report::{self, Outcome, Tests};
use super::{Options, report, test_files};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::patch::{self, Roots};
use crate::protocol::*;
use crate::render;
use crate::vfs::{Disk, Overlay, Vfs};

/// The files that a change can reach through imports, and those that it cannot.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reach {
    pub reached: Vec<FilePath>,
    pub unreached: Vec<FilePath>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CandidatesRequest {
    items: Vec<Item>,
    roots: Roots,
    workers: usize,
    test_baseline: bool,
    affected: bool,
    max_file_bytes: Option<usize>,
}

#[derive(Deserialize)]
struct Item {
    candidate: Candidate,
    check: CandidateResult,
    /// `None` where it cannot be known.
    reach: Option<Reach>,
}

/// What all runs share.
struct Lab {
    options: Options,
    package: Package,
    /// The folder that is copied.
    root: String,
    layout: Layout,
    per_test: bool,
    affected: bool,
    turns: Semaphore,
    free: Mutex<Vec<Scratch>>,
    cancel: Cancel,
}

struct Tested {
    check: GateCheck,
    tests: Option<Tests>,
    /// The files that were left out on purpose.
    left_out: BTreeSet<FilePath>,
    notes: Vec<String>,
}

impl From<GateCheck> for Tested {
    fn from(check: GateCheck) -> Self {
        Self { check, tests: None, left_out: BTreeSet::new(), notes: Vec::new() }
    }
}

fn joined<T>(task: Result<Result<T>, tokio::task::JoinError>) -> Result<T> {
    task.map_err(|cause| Error::Io(format!("the gate failed: {cause}")))?
}

pub async fn verify(
    options: Options,
    package: Package,
    mut request: CandidatesRequest,
    cancel: Cancel,
) -> Result<VerifyResponse> {
    let root = path::common(&request.roots.workspace, &options.cwd).to_owned();
    let (mut prepared, mut overlays) = (Vec::new(), BTreeMap::new());
    for (index, item) in std::mem::take(&mut request.items).into_iter().enumerate() {
        let vfs = Vfs::new(Disk);
        let applied = patch::apply(
            &item.candidate,
            &vfs,
            &request.roots,
            request.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES),
        );
        let overlay = applied.as_ref().map(|applied| applied.overlay.clone()).unwrap_or_default();
        let changes = vfs.changes_of(&overlay);
        let alters = |file: &&FilePath| {
            test_files::alters_tests(
                &path::relative(&root, file),
                vfs.peek_text(file).as_ref(),
                overlay[*file].as_ref(),
            )
        };
        let modified: BTreeSet<String> = changes.paths().filter(alters).map(|file| file.to_string()).collect();
        let types = type_gate(&options, &item.check);
        let reason = options
            .skips(GateName::Test)
            .or_else(|| (types.status == GateStatus::Fail).then(|| "the tests were not run".to_owned()));
        let settled = match (reason, applied) {
            (Some(reason), _) => Some(report::skipped(GateName::Test, reason)),
            (None, Err(error)) => Some(report::decided(GateName::Test, false, error.to_string())),
            (None, Ok(applied)) if !applied.unreadable.is_empty() => Some(report::decided(
                GateName::Test,
                false,
                format!("the patch changes {}, which is no text and cannot be applied", applied.unreadable[0]),
            )),
            (None, Ok(_)) => overlays.insert(index, (overlay, item.reach)).and(None),
        };
        prepared.push((item.check, types, modified, settled));
    }

    let (mut before, mut tested) = (None, BTreeMap::new());
    if !overlays.is_empty() {
        let (layout, turns, free) =
            (Layout::of(&root)?, Semaphore::new(request.workers.clamp(1, 1024)), Mutex::default());
        let lab = Arc::new(Lab {
            options,
            package,
            root,
            layout,
            per_test: request.test_baseline,
            affected: request.affected,
            turns,
            free,
            cancel,
        });
        let readable = request.test_baseline && Runner::of(&lab.package, lab.options.script(GateName::Test)).is_some();
        let baseline = readable.then(|| tokio::spawn(lab.clone().test(Overlay::new(), None)));
        let tasks: Vec<_> = overlays
            .into_iter()
            .map(|(index, (overlay, reach))| (index, tokio::spawn(lab.clone().test(overlay, reach))))
            .collect();
        // Every task is awaited before any failure is passed on, so that none is left holding a process.
        let baseline = match baseline {
            Some(task) => Some(joined(task.await)),
            None => None,
        };
        for (index, task) in tasks {
            tested.insert(index, joined(task.await));
        }
        before = baseline.transpose()?.and_then(|baseline| baseline.tests);
    }

    let mut results = Vec::new();
    for (index, (check, types, modified, settled)) in prepared.into_iter().enumerate() {
        let mut run =
            settled.map_or_else(|| tested.remove(&index).expect("it was tested"), |settled| Ok(settled.into()))?;
        let tests = (request.test_baseline && run.check.command.is_some())
            .then(|| forgive(&mut run, before.as_ref()))
            .flatten();
        run.notes.extend((!modified.is_empty()).then(|| "it changes the tests themselves".to_owned()));
        let report = report::report(vec![types, run.check], &run.notes);
        results.push(VerifiedCandidate {
            id: check.id.clone(),
            report,
            check,
            tests_modified: modified.into_iter().collect(),
            tests,
        });
    }
    Ok(VerifyResponse { protocol_version: PROTOCOL_VERSION, results })
}

fn type_gate(options: &Options, check: &CandidateResult) -> GateCheck {
    if let Some(reason) = options.skips(GateName::Typecheck).filter(|_| check.error.is_none()) {
        return report::skipped(GateName::Typecheck, reason);
    }
    let passed = check.verdict == Verdict::Pass;
    GateCheck {
        command: Some("veredicto check".into()),
        exit_code: Some(if passed { 0 } else { 2 }),
        duration_ms: check.summary.checked_ms as u32,
        timed_out: check.error.as_ref().filter(|error| error.code == FailureCode::Timeout).map(|_| true),
        ..report::decided(
            GateName::Typecheck,
            passed,
            render::compact(check, &render::Style { base: options.cwd.clone(), ..Default::default() }),
        )
    }
}

/// Judges a run by its tests instead of its exit code: only those that newly fail count.
fn forgive(run: &mut Tested, before: Option<&Tests>) -> Option<TestDelta> {
    let (before, after) = (before?, run.tests.as_ref()?);
    let mut delta = TestDelta::default();
    for (id, outcome) in after {
        match (before.get(id), outcome) {
            (Some(Outcome::Failed), Outcome::Failed) => delta.already_failing.push(id.clone()),
            (_, Outcome::Failed) => delta.new_failures.push(id.clone()),
            (Some(Outcome::Failed), Outcome::Passed) => delta.fixed.push(id.clone()),
            _ => {}
        }
    }
    let loads_now = |id: &TestId| id.name == test_report::WHOLE_FILE && after.keys().any(|other| other.file == id.file);
    for (id, _) in before.iter().filter(|(id, was)| **was != Outcome::Skipped && !run.left_out.contains(&*id.file)) {
        if after.get(id).is_none_or(|is| *is == Outcome::Skipped) {
            (if loads_now(id) { &mut delta.fixed } else { &mut delta.removed }).push(id.clone());
        }
    }
    // A failing exit that no test explains, such as an unhandled error, is not forgiven.
    let explained = run.check.exit_code == Some(0) || !delta.already_failing.is_empty();
    let passed = delta.new_failures.is_empty() && explained;
    run.check.status = if passed { GateStatus::Pass } else { GateStatus::Fail };
    run.check.degraded_reason =
        (passed && !after.values().any(|it| *it == Outcome::Passed)).then(|| "passed no test".to_owned());
    let counts = [
        (&delta.new_failures, "newly failing"),
        (&delta.already_failing, "already failing"),
        (&delta.fixed, "fixed"),
        (&delta.removed, "removed"),
    ];
    run.notes.extend(
        counts.iter().filter(|(list, _)| !list.is_empty()).map(|(list, what)| format!("{} {what}", list.len())),
    );
    Some(delta)
}

impl Lab {
    async fn test(self: Arc<Self>, overlay: Overlay, reach: Option<Reach>) -> Result<Tested> {
        let _turn = self.turns.acquire().await;
        if *self.cancel.borrow() {
            return Err(Error::Cancelled);
        }
        let lab = self.clone();
        let prepare = move || {
            let free = lab.free.lock().unwrap_or_else(PoisonError::into_inner).pop();
            let mut scratch = free.map_or_else(|| Scratch::new(&lab.layout), Ok)?;
            scratch.reset(&lab.layout, &lab.root, &overlay).map(|()| scratch)
        };
        let scratch = joined(tokio::task::spawn_blocking(prepare).await)?;
        let tested = self.run_in(&scratch, reach).await;
        self.free.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        tested
    }

    async fn run_in(&self, scratch: &Scratch, reach: Option<Reach>) -> Result<Tested> {
        let (copy, name) = (path::from_native(&scratch.root), self.options.script(GateName::Test));
        let inside = |file: &str| format!("{copy}{}", &file[self.root.len().min(file.len())..]);
        let original = |text: &str| text.replace(&copy, &self.root);
        let failed = |why: String| Ok(report::decided(GateName::Test, false, original(&why)).into());
        let package = match self.package.copy_in(&inside(&self.options.cwd)) {
            Ok(package) => package,
            Err(error) => return failed(error.to_string()),
        };
        match (package.script(name), self.package.script(name)) {
            (Err(_), Ok(_)) => return failed(format!("the candidate removes the \"{name}\" script")),
            (Err(reason), _) => return Ok(report::skipped(GateName::Test, reason).into()),
            _ => {}
        }
        let runner = Runner::of(&package, name).filter(|_| self.per_test || self.affected);
        let in_copy = |files: &[FilePath]| files.iter().map(|file| inside(file)).collect();
        let selection = reach
            .as_ref()
            .map(|reach| Selection { reached: in_copy(&reach.reached), unreached: in_copy(&reach.unreached) });
        let selection =
            selection.filter(|selection| runner.as_ref().is_some_and(|runner| runner.can_select(selection)));
        if selection.as_ref().is_some_and(|selection| selection.reached.is_empty()) {
            return Ok(report::skipped(GateName::Test, "no test file is affected by the change".into()).into());
        }
        let runner = runner.filter(|_| self.per_test || selection.is_some());
        let mut invocation = match &runner {
            Some(runner) => runner.invocation(&package, name, &scratch.reports, selection.as_ref())?,
            None => Invocation::of(&package, name, &[])?,
        };
        if package.manager == "pnpm" {
            // It would take the copy for an outdated install, and install through its links.
            invocation
                .command
                .env("npm_config_verify_deps_before_run", "false")
                .env("pnpm_config_verify_deps_before_run", "false");
        }
        let run = process::run(invocation, self.options.limits(), &self.cancel).await?;
        let tests = runner
            .as_ref()
            .filter(|_| run.cut_short.is_none())
            .and_then(|runner| Some(test_report::identify(runner.read_report(&scratch.reports).ok()?, original)));
        let nothing_passed = tests
            .as_ref()
            .map_or_else(|| run.output.ran_no_tests(), |tests| !tests.values().any(|it| *it == Outcome::Passed));
        let mut check = report::ran(GateName::Test, &run, nothing_passed.then(|| report::ZERO_TESTS.to_owned()));
        check.output = original(&check.output);
        let mut notes = Vec::new();
        if self.affected {
            notes.push(
                if selection.is_some() {
                    "only the affected test files ran"
                } else {
                    "all test files ran, since the affected ones cannot be singled out"
                }
                .to_owned(),
            );
        }
        if self.per_test && runner.is_none() {
            notes.push("the runner is unknown, so its exit code decided".to_owned());
        } else if self.per_test && tests.is_none() && run.cut_short.is_none() {
            notes.push("the runner's report could not be read".to_owned());
            (check.status, check.degraded_reason) = (GateStatus::Fail, None);
        }
        let left_out = reach
            .filter(|_| selection.is_some())
            .map(|reach| reach.unreached.into_iter().collect())
            .unwrap_or_default();
        Ok(Tested { check, tests, left_out, notes })
    }
}
