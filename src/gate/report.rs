//! From what the gates did to a verdict, and one line that says no more than was shown.

use super::process::Run;
use crate::protocol::{GateCheck, GateName, GateStatus, VerifyReport};

pub const ZERO_TESTS: &str = "ran zero tests";

pub fn skipped(name: GateName, reason: String) -> GateCheck {
    let (command, exit_code, duration_ms, output, degraded_reason, timed_out) = Default::default();
    GateCheck {
        name,
        status: GateStatus::Skipped,
        skipped_reason: Some(reason),
        command,
        exit_code,
        duration_ms,
        output,
        degraded_reason,
        timed_out,
    }
}

/// A gate that was decided without a process of its own.
pub fn decided(name: GateName, passed: bool, output: String) -> GateCheck {
    let status = if passed { GateStatus::Pass } else { GateStatus::Fail };
    GateCheck { status, output, skipped_reason: None, ..skipped(name, String::new()) }
}

/// `doubt` says why a pass would prove nothing.
pub fn ran(name: GateName, run: &Run, doubt: Option<String>) -> GateCheck {
    let passed = run.exit_code == Some(0);
    GateCheck {
        command: Some(run.command.clone()),
        exit_code: run.exit_code,
        duration_ms: run.duration.as_millis() as u32,
        degraded_reason: if passed { doubt } else { run.cut_short.clone() },
        timed_out: run.cut_short.is_some().then_some(true),
        ..decided(name, passed, run.tail.clone())
    }
}

fn proves(check: &GateCheck) -> bool {
    check.status == GateStatus::Pass && check.degraded_reason.is_none()
}

fn phrase(check: &GateCheck) -> String {
    let (subject, script) = if check.name == GateName::Test {
        ("tests", "the test script")
    } else {
        ("type-check", "the type-check script")
    };
    match (check.status, &check.degraded_reason, check.exit_code) {
        (GateStatus::Skipped, ..) => check.skipped_reason.clone().unwrap_or_default(),
        (GateStatus::Pass, Some(doubt), _) => format!("{script} {doubt}"),
        (GateStatus::Pass, ..) => format!("{subject} passed"),
        (_, Some(why), _) => format!("{subject} {why}"),
        (_, _, Some(code)) => format!("{subject} failed (exit {code})"),
        _ => format!("{subject} failed"),
    }
}

/// `checks` are the type gate and the test gate. `notes` qualify the summary.
pub fn report(checks: Vec<GateCheck>, notes: &[String]) -> VerifyReport {
    let (types, tests) = (&checks[0], &checks[1]);
    let ran = || checks.iter().filter(|check| check.status != GateStatus::Skipped);
    let ok = ran().count() > 0 && ran().all(|check| check.status == GateStatus::Pass);
    let joint = if proves(types) == proves(tests) { " and " } else { ", but " };
    let conclusion = match (proves(types), proves(tests)) {
        (true, true) => "types and behaviour verified",
        (true, false) => "behaviour NOT verified",
        (false, true) => "types NOT verified",
        (false, false) => "types and behaviour NOT verified",
    };
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    VerifyReport {
        ok,
        behavior_verified: proves(tests),
        degraded: checks.iter().any(|check| check.status != GateStatus::Fail && !proves(check)),
        summary: format!("{}{joint}{}{notes} — {conclusion}", phrase(types), phrase(tests)),
        checks,
    }
}
