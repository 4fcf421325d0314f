//! The gate on candidates: those that passed the warm type check are tested, each in a scratch copy.

use std::sync::Arc;

use super::change::Change;
use super::options::Options;
use super::package::Package;
use super::process::Cancel;
use super::report;
use super::request::{CandidateSettings, CandidatesRequest, CheckedCandidate};
use super::test_gate::TestGate;
use super::test_report::Tests;
use super::tester::{TestJob, Tester, finished};
use super::type_gate::{TypeGate, type_gate};
use crate::base::error::Result;
use crate::base::path;
use crate::protocol::{
    CandidateResult, GateCheck, GateName, GateStatus, PROTOCOL_VERSION, VerifiedCandidate, VerifyResponse,
};

/// All that is known of a candidate before its tests run.
struct Untested {
    check: CandidateResult,
    types: TypeGate,
    tests_modified: Vec<String>,
}

enum TestPlan {
    /// The test gate is skipped, or has failed, without a run.
    Settled(GateCheck),
    Run(TestJob),
}

pub async fn verify(
    options: Options,
    package: Package,
    CandidatesRequest { items, settings }: CandidatesRequest,
    cancel: Cancel,
) -> Result<VerifyResponse> {
    let cwd = options.cwd.clone();
    let root = path::common(&settings.roots.workspace, &cwd).to_owned();
    let mut candidates = Vec::new();
    let mut jobs = Vec::new();
    for item in items {
        match prepare(item, &options, &settings, &root) {
            (candidate, TestPlan::Settled(check)) => candidates.push((candidate, Some(check))),
            (candidate, TestPlan::Run(job)) => {
                candidates.push((candidate, None));
                jobs.push(job);
            }
        }
    }

    // A tester starts by listing the whole tree, which is spared where nothing is to be run.
    let runs = if jobs.is_empty() {
        Runs::default()
    } else {
        run_all(&Tester::new(options, settings, package, root, cancel)?, jobs).await?
    };

    let mut gates = runs.gates.into_iter();
    let mut results = Vec::new();
    for (candidate, settled) in candidates {
        let tests = match settled {
            Some(check) => check.into(),
            None => gates.next().expect("each job has a gate"),
        };
        results.push(conclude(candidate, tests, runs.baseline.as_ref(), &cwd));
    }
    Ok(VerifyResponse { protocol_version: PROTOCOL_VERSION, results })
}

fn prepare(
    item: CheckedCandidate,
    options: &Options,
    settings: &CandidateSettings,
    root: &str,
) -> (Untested, TestPlan) {
    let Change { overlay, tests_modified } = Change::of(&item.candidate, settings, root);
    let types = type_gate(&item.check, options, settings);
    let plan = if let Some(reason) = options.skip_reason(GateName::Test) {
        TestPlan::Settled(report::skipped(GateName::Test, reason))
    } else if types.check.status == GateStatus::Fail {
        TestPlan::Settled(report::skipped(GateName::Test, "the tests were not run"))
    } else {
        match overlay {
            Ok(overlay) => TestPlan::Run(TestJob { overlay, reach: item.reach }),
            Err(cause) => TestPlan::Settled(report::failed(GateName::Test, cause)),
        }
    };
    (Untested { check: item.check, types, tests_modified }, plan)
}

#[derive(Default)]
struct Runs {
    /// The tests without a candidate, under `--test-baseline`.
    baseline: Option<Tests>,
    /// In the order of the jobs.
    gates: Vec<TestGate>,
}

async fn run_all(tester: &Arc<Tester>, jobs: Vec<TestJob>) -> Result<Runs> {
    let baseline_task = if tester.needs_baseline() { Some(tester.start(TestJob::default())) } else { None };
    let tasks: Vec<_> = jobs.into_iter().map(|job| tester.start(job)).collect();
    // Every task is awaited before any failure is passed on, so that none is left holding a process.
    let baseline = match baseline_task {
        Some(task) => finished(task).await.map(|gate| gate.tests),
        None => Ok(None),
    };
    let mut gates = Vec::new();
    for task in tasks {
        gates.push(finished(task).await);
    }
    Ok(Runs { baseline: baseline?, gates: gates.into_iter().collect::<Result<_>>()? })
}

fn conclude(candidate: Untested, mut tests: TestGate, baseline: Option<&Tests>, cwd: &str) -> VerifiedCandidate {
    let Untested { check, types, tests_modified } = candidate;
    let delta = match baseline {
        Some(before) => tests.forgive_old_failures(before),
        None => None,
    };
    tests.admit_omissions(cwd);
    let mut notes: Vec<String> = types.note.into_iter().chain(tests.notes).collect();
    if !tests_modified.is_empty() {
        notes.push("it changes the tests themselves".to_owned());
    }
    let report = report::report(types.check, tests.check, &notes);
    VerifiedCandidate { id: check.id.clone(), report, check, tests_modified, tests: delta }
}
